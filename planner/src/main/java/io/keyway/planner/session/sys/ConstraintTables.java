package io.keyway.planner.session.sys;

import static io.keyway.planner.session.sys.InformationSchema.CATALOG;
import static io.keyway.planner.session.sys.InformationSchema.named;
import static io.keyway.planner.session.sys.InformationSchema.yesIf;

import io.keyway.engine.model.ColumnType.Kind;
import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.Table;
import io.keyway.planner.run.operator.SystemTable;
import io.keyway.planner.sql.ast.Name;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of {@code information_schema} that describe constraints. */
final class ConstraintTables {
  private static final String NO_ACTION = "NO ACTION";

  private record KeyColumn(Constraint key, int position) {}

  /** A foreign key, and the key that it refers to, if that is one. */
  private record Reference(Constraint.ForeignKey key, @Nullable Constraint target) {}

  private ConstraintTables() {}

  static SystemTable tableConstraints() {
    return named(ConstraintTables.<Constraint>layout())
        .text("constraint_type", ConstraintTables::type)
        .text("is_deferrable", constraint -> yesIf(false))
        .text("initially_deferred", constraint -> yesIf(false))
        .text("enforced", constraint -> yesIf(!(constraint instanceof Constraint.ForeignKey)))
        .overEach(Owner::constraints, owner -> all(owner, Constraint.class));
  }

  static SystemTable keyColumnUsage() {
    return named(ConstraintTables.<KeyColumn>layout())
        .text("column_name", c -> c.key().columns().get(c.position()))
        .add("ordinal_position", Kind.INTEGER, c -> c.position() + 1L)
        .add(
            "position_in_unique_constraint",
            Kind.INTEGER,
            c -> c.key() instanceof Constraint.ForeignKey ? c.position() + 1L : null)
        .overEach(
            Owner::constraints,
            owner ->
                all(owner, Constraint.class)
                    .filter(constraint -> !(constraint instanceof Constraint.Check))
                    .flatMap(
                        key ->
                            IntStream.range(0, key.columns().size())
                                .mapToObj(i -> new KeyColumn(key, i))));
  }

  static SystemTable referentialConstraints() {
    return ConstraintTables.<Reference>layout()
        .text("unique_constraint_catalog", r -> CATALOG)
        .text("unique_constraint_schema", r -> Name.PUBLIC)
        .text("unique_constraint_name", r -> r.target() == null ? null : r.target().name())
        .text("match_option", r -> "NONE")
        .text("update_rule", r -> NO_ACTION)
        .text("delete_rule", r -> NO_ACTION)
        .overEach(
            Owner::constraints,
            owner -> all(owner, Constraint.ForeignKey.class).map(key -> reference(owner, key)));
  }

  static SystemTable checkConstraints() {
    return ConstraintTables.<Constraint.Check>layout()
        .text("check_clause", Constraint.Check::sql)
        .overEach(Owner::constraints, owner -> all(owner, Constraint.Check.class));
  }

  private static <T> Layout<T> layout() {
    return new Layout<T>()
        .naming("constraint_catalog", owner -> CATALOG)
        .naming("constraint_schema", Owner::schema)
        .naming("constraint_name", Owner::constraint);
  }

  /** As in PostgreSQL, a unique index is no constraint here. */
  private static <T extends Constraint> Stream<T> all(Owner owner, Class<T> kind) {
    return owner
        .table()
        .flatMap(table -> table.constraints().stream())
        .filter(
            each ->
                kind.isInstance(each)
                    && each.name().equals(owner.constraint())
                    && !(each instanceof Constraint.Unique unique && unique.isIndex()))
        .map(kind::cast);
  }

  private static Reference reference(Owner owner, Constraint.ForeignKey key) {
    Table parent = owner.execution().snapshot().catalog().find(key.table());
    return new Reference(key, parent == null ? null : parent.keyOn(key.referenced()));
  }

  private static String type(Constraint constraint) {
    if (constraint instanceof Constraint.PrimaryKey) {
      return "PRIMARY KEY";
    } else if (constraint instanceof Constraint.ForeignKey) {
      return "FOREIGN KEY";
    }
    return constraint instanceof Constraint.Unique ? "UNIQUE" : "CHECK";
  }
}
