package io.keyway.planner.session.ddl;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.Identity;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableDetails;
import io.keyway.engine.model.TableStep;
import io.keyway.engine.model.Wording;
import io.keyway.planner.sql.ast.Detail;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.CatalogLookup;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the names in constraints, identities and comments, and names a constraint that has none.
 */
record DetailDefinitions(Catalog catalog, RowValues values, Consumer<String> warnings) {
  /** A new table with these details. */
  Table addAll(Table bare, List<Detail> details) {
    Table table = bare;
    // Named ones go first, so that a generated name cannot take theirs.
    for (Detail detail :
        details.stream().sorted(Comparator.comparing(each -> each.name() == null)).toList()) {
      if (!repeatsKey(table, detail)) {
        table = table.withDetails(addition(table, detail).edit().apply(table.details()));
      }
    }
    return table;
  }

  private static boolean repeatsKey(Table table, Detail detail) {
    return detail instanceof Detail.Unique unique
        && unique.name() == null
        && columns(table, unique.columns()).equals(table.primary().key());
  }

  /** The step that adds a detail to a table's own. */
  TableStep.EditDetails addition(Table table, Detail detail) {
    if (detail instanceof Detail.Comment comment) {
      Name column = comment.column();
      String about =
          column == null ? TableDetails.WHOLE_TABLE : CatalogLookup.column(table, column).name();
      return new TableStep.EditDetails(
          old -> old.withComment(about, Strings.emptyToNull(comment.text())));
    }
    if (detail instanceof Detail.Identity typed) {
      String column = CatalogLookup.column(table, typed.column()).name();
      Identity identity = identity(table, column, typed);
      return new TableStep.EditDetails(
          old -> old.withIdentity(column, identity),
          item -> values.sequences().pass(identity.sequence(), item.get(column)));
    }
    Constraint constraint = constraint(table, detail);
    if (constraint instanceof Constraint.PrimaryKey
        && constraint.name().equals(Wording.primaryKey(table.name()))) {
      return new TableStep.EditDetails(UnaryOperator.identity());
    }
    return new TableStep.EditDetails(
        old ->
            old.withConstraints(
                Stream.concat(old.constraints().stream(), Stream.of(constraint))
                    .distinct()
                    .toList()),
        constraint instanceof Constraint.Check check ? values.validator(table, check) : null);
  }

  static Identity identity(Table table, String column, Detail.Identity typed) {
    if (table.details().identities().containsKey(column)) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "Column %s of %s is an identity already.".formatted(column, table.name()));
    }
    return new Identity(
        SequenceDefinitions.define(
            GeneratedNames.of(table.name(), List.of(column), "seq", List.of()), typed.options()),
        typed.always());
  }

  /** The step that removes a constraint. */
  static TableStep removal(String name) {
    return new TableStep.EditDetails(
        old ->
            old.withConstraints(
                old.constraints().stream().filter(each -> !each.name().equals(name)).toList()));
  }

  /** The constraint of this name, which may be the primary key. */
  static @Nullable Constraint find(Table table, Name name) {
    List<Constraint> all = table.constraints();
    List<String> names = Lists.transform(all, Constraint::name);
    String exact = name.among(names);
    return exact == null ? null : all.get(names.indexOf(exact));
  }

  private Constraint constraint(Table table, Detail detail) {
    if (detail instanceof Detail.PrimaryKey key) {
      String usual = Wording.primaryKey(table.name());
      Name name = requireNonNullElse(key.name(), new Name(usual, true));
      return new Constraint.PrimaryKey(
          name.matches(usual) ? usual : free(table, name), table.primary().key());
    }
    if (detail instanceof Detail.Unique unique) {
      List<String> columns = columns(table, unique.columns());

      return new Constraint.Unique(
          name(table, detail, columns, unique.isIndex() ? "idx" : "key"),
          columns,
          unique.isIndex());
    }
    if (detail instanceof Detail.Check check) {
      List<String> columns = values.columnsIn(table, check.sql());
      return new Constraint.Check(
          name(table, detail, columns.size() == 1 ? columns : List.of(), "check"),
          columns,
          check.sql());
    }
    return foreignKey(table, (Detail.ForeignKey) detail);
  }

  private Constraint foreignKey(Table table, Detail.ForeignKey key) {
    Table parent =
        key.table().matches(table.name()) ? table : CatalogLookup.table(catalog, key.table());
    List<String> columns = columns(table, key.columns());
    Constraint primary = parent.primaryKey();
    List<String> referenced =
        !key.referenced().isEmpty()
            ? columns(parent, key.referenced())
            : primary == null ? List.of() : primary.columns();
    if (referenced.size() != columns.size()) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "The foreign key (%s) of %s must refer to as many columns of %s. List them after its name."
              .formatted(String.join(", ", columns), table.name(), parent.name()));
    }
    String name = name(table, key, columns, "fkey");
    warnings.accept(
        "Foreign key %s of %s is recorded, and not enforced: a row may refer to one that %s lacks."
            .formatted(name, table.name(), parent.name()));
    return new Constraint.ForeignKey(name, columns, parent.name(), referenced);
  }

  private static String name(Table table, Detail detail, List<String> columns, String suffix) {
    Name given = detail.name();
    return given == null
        ? GeneratedNames.of(table.name(), columns, suffix, GeneratedNames.takenIn(table))
        : free(table, given);
  }

  private static String free(Table table, Name name) {
    if (find(table, name) != null) {
      throw new KeywayException(
          SqlState.CONSTRAINT_EXISTS,
          "Table %s already has a constraint %s. Drop it first, or choose another name."
              .formatted(table.name(), name));
    }
    return name.text();
  }

  private static List<String> columns(Table table, List<Name> names) {
    return names.stream().map(name -> CatalogLookup.column(table, name).name()).toList();
  }
}
