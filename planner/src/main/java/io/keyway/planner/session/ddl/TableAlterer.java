package io.keyway.planner.session.ddl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.Identity;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SchemaChange;
import io.keyway.engine.model.SchemaRules;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableDetails;
import io.keyway.engine.model.TableStep;
import io.keyway.engine.store.SchemaStore;
import io.keyway.planner.api.Suggestions;
import io.keyway.planner.sql.ast.Alteration;
import io.keyway.planner.sql.ast.Definition;
import io.keyway.planner.sql.ast.Detail;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.CatalogLookup;
import io.keyway.planner.sql.unparse.ColumnRenaming;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns an ALTER TABLE's actions into schema changes, and applies none. Each action is checked
 * against the table as those before it will leave it.
 */
final class TableAlterer {
  private final RowValues values;
  private final DetailDefinitions details;
  private final ForeignKeys foreignKeys;
  private final Consumer<String> warnings;
  private final List<TableStep> steps = new ArrayList<>();

  /** The changes to the foreign keys that refer to the table. */
  private final List<SchemaChange> followers = new ArrayList<>();

  /** The columns that are known only from a sample of the items. */
  private final Set<String> sampled;

  private final String name;
  private Catalog catalog;

  TableAlterer(
      SchemaStore store,
      Catalog catalog,
      Table table,
      RowValues values,
      Consumer<String> warnings) {
    this.values = values;
    this.details = new DetailDefinitions(catalog, values, warnings);
    this.foreignKeys = new ForeignKeys(store);
    this.warnings = warnings;
    this.name = table.name();
    // The store checks the views, since it knows which of them a file declares.
    this.catalog =
        new Catalog(
            catalog.version(),
            catalog.nextId(),
            Map.of(name, table),
            Map.of(),
            catalog.sequences());
    this.sampled = new HashSet<>(requireNonNullElse(store.sampledColumns(table), Set.of()));
  }

  List<SchemaChange> changes(List<Alteration> actions) {
    actions.forEach(this::add);
    return steps.isEmpty()
        ? List.of()
        : Lists.asList(
            new SchemaChange.AlterTable(name, steps), followers.toArray(SchemaChange[]::new));
  }

  private void add(Alteration action) {
    if (action instanceof Alteration.AddColumn add) {
      addColumn(add.column(), add.ifNotExists());
    } else if (action instanceof Alteration.DropColumn drop) {
      dropColumn(drop);
    } else if (action instanceof Alteration.AddDetail add) {
      Name given = add.detail().name();
      if (!add.ifNotExists() || given == null || DetailDefinitions.find(table(), given) == null) {
        addDetail(add.detail());
      }
    } else if (action instanceof Alteration.DropConstraint drop) {
      dropConstraint(drop);
    } else if (action instanceof Alteration.RenameColumn rename) {
      renameColumn(column(rename.column()), rename.to());
    } else if (action instanceof Alteration.SetType set) {
      setType(column(set.column()), set.type(), set.using());
    } else if (action instanceof Alteration.SetDefault set) {
      Column from = column(set.column());
      Column to = new Column(from.name(), from.type(), from.nullable(), set.sql(), from.hidden());
      values.fillFor(to);
      plan(new TableStep.AlterColumn(from, to, null));
    } else if (action instanceof Alteration.SetNullable set) {
      setNullable(column(set.column()), set.nullable());
    } else if (action instanceof Alteration.AlterIdentity alter) {
      alterIdentity(column(alter.column()).name(), alter);
    } else if (action instanceof Alteration.DropIdentity drop) {
      String column = column(drop.column()).name();
      if (!drop.ifExists()) {
        identity(column);
      }
      plan(new TableStep.EditDetails(old -> old.withIdentity(column, null)));
    } else {
      throw new KeywayException(
          SqlState.NOT_SUPPORTED,
          "RENAME TO, SET (...) and ADD INDEX each need an ALTER TABLE of their own. Split the statement.");
    }
  }

  private void addColumn(Definition.ColumnSpec spec, boolean ifNotExists) {
    // A column that is known only from a sample can be declared, under its exact name.
    boolean wasSampled = sampled.remove(spec.name().text());
    List<Column> others =
        table().columns().stream()
            .filter(c -> !(wasSampled && c.name().equals(spec.name().text())))
            .toList();
    if (ifNotExists && spec.name().among(Lists.transform(others, Column::name)) != null) {
      return;
    }
    Column column = TableDefinitions.column(spec, name, others);
    Detail.Identity typed =
        Iterables.getFirst(Iterables.filter(spec.details(), Detail.Identity.class), null);
    Identity identity =
        typed == null ? null : DetailDefinitions.identity(table(), column.name(), typed);
    TableStep step =
        new TableStep.AddColumn(
            column,
            identity == null
                ? values.fillFor(column)
                : values.numbering(column, identity.sequence()));
    if (wasSampled) {
      // Only the store knows the rules for such a column.
      steps.add(step);
      catalog =
          catalog.withTables(
              Map.of(
                  name,
                  table().withColumns(Stream.concat(others.stream(), Stream.of(column)).toList())));
    } else {
      plan(step);
    }
    if (identity != null) {
      plan(new TableStep.EditDetails(old -> old.withIdentity(column.name(), identity)));
    }
    spec.details().stream().filter(detail -> !detail.equals(typed)).forEach(this::addDetail);
  }

  /** The table's constraints on a column go with it, as in PostgreSQL. */
  private void dropColumn(Alteration.DropColumn drop) {
    if (drop.ifExists()
        && drop.column().among(Lists.transform(table().columns(), Column::name)) == null) {
      return;
    }
    String column = column(drop.column()).name();
    TableDetails now = table().details();
    UnaryOperator<TableDetails> without =
        old ->
            old.withComment(column, null)
                .withIdentity(column, null)
                .withConstraints(
                    old.constraints().stream()
                        .filter(each -> !each.columns().contains(column))
                        .toList());
    if (!without.apply(now).equals(now)) {
      plan(new TableStep.EditDetails(without));
    }
    plan(new TableStep.DropColumn(column));
    followers.addAll(foreignKeys.afterDropping(name, column, other -> drop.cascade()));
  }

  private void renameColumn(Column from, Name to) {
    Table before = table();
    TableDefinitions.requireFree(
        to, name, before.columns().stream().filter(other -> !other.equals(from)).toList());
    plan(
        new TableStep.AlterColumn(
            from,
            new Column(to.text(), from.type(), from.nullable(), from.defaultSql(), from.hidden()),
            null));
    Map<String, Constraint> reworded = new HashMap<>();
    for (Constraint.Check check : table().details().constraints(Constraint.Check.class)) {
      if (check.columns().contains(to.text())) {
        reworded.put(
            check.name(),
            new Constraint.Check(
                check.name(),
                check.columns(),
                ColumnRenaming.in(check.sql(), before, from.name(), to.text())));
      }
    }
    if (!reworded.isEmpty()) {
      plan(
          new TableStep.EditDetails(
              old ->
                  old.withConstraints(
                      old.constraints().stream()
                          .map(each -> reworded.getOrDefault(each.name(), each))
                          .toList())));
    }
    followers.addAll(foreignKeys.afterRenamingColumn(name, from.name(), to.text()));
  }

  private void setType(Column from, ColumnType type, @Nullable String using) {
    Column to = new Column(from.name(), type, from.nullable(), from.defaultSql(), from.hidden());
    values.fillFor(to);
    boolean keepsValues =
        using == null && !sampled.contains(from.name()) && type.holdsAllOf(from.type());
    plan(
        new TableStep.AlterColumn(
            from, to, keepsValues ? null : values.conversion(table(), from, to, using)));
    for (Constraint.Check check : table().details().constraints(Constraint.Check.class)) {
      if (!keepsValues && check.columns().contains(from.name())) {
        plan(new TableStep.EditDetails(UnaryOperator.identity(), values.validator(table(), check)));
      }
    }
    Identity identity = table().details().identities().get(from.name());
    if (identity != null && !keepsValues) {
      plan(
          new TableStep.EditDetails(
              UnaryOperator.identity(),
              item -> values.sequences().pass(identity.sequence(), item.get(from.name()))));
    }
  }

  private void setNullable(Column from, boolean nullable) {
    if (from.nullable() != nullable) {
      plan(
          new TableStep.AlterColumn(
              from,
              new Column(from.name(), from.type(), nullable, from.defaultSql(), from.hidden()),
              null));
    }
  }

  private void alterIdentity(String column, Alteration.AlterIdentity alter) {
    Identity old = identity(column);
    Identity changed =
        new Identity(
            alter.options().isEmpty()
                ? old.sequence()
                : SequenceDefinitions.alter(old.sequence(), alter.options(), values.sequences()),
            requireNonNullElse(alter.always(), old.always()));
    plan(new TableStep.EditDetails(all -> all.withIdentity(column, changed)));
  }

  private Identity identity(String column) {
    Identity identity = table().details().identities().get(column);
    if (identity == null) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "Column %s of %s is not an identity. Make it one with ADD GENERATED BY DEFAULT AS IDENTITY."
              .formatted(column, name));
    }
    return identity;
  }

  private void addDetail(Detail detail) {
    if (detail instanceof Detail.PrimaryKey key) {
      addPrimaryKey(key);
      return;
    }
    if (detail instanceof Detail.Identity identity) {
      setNullable(column(identity.column()), false);
    }
    plan(details.addition(table(), detail));
  }

  /**
   * Items are stored by the key that the table was created with, so a later one is only enforced.
   */
  private void addPrimaryKey(Detail.PrimaryKey key) {
    if (table().primaryKey() != null) {
      throw fixedKey();
    }
    key.columns().forEach(column -> setNullable(column(column), false));
    addDetail(new Detail.Unique(key.name(), key.columns(), false));
    warnings.accept(
        "Table %s keeps its generated key, so the new one is UNIQUE and NOT NULL. That costs more to write, and serves no read by its first column alone. Declare it in CREATE TABLE if you can."
            .formatted(name));
  }

  private void dropConstraint(Alteration.DropConstraint drop) {
    Name given = drop.name();
    Constraint found = given == null ? null : DetailDefinitions.find(table(), given);
    if (given == null || found instanceof Constraint.PrimaryKey) {
      throw fixedKey();
    }
    if (found != null) {
      plan(DetailDefinitions.removal(found.name()));
    } else if (!drop.ifExists()) {
      List<String> known = Lists.transform(table().constraints(), Constraint::name);
      throw new KeywayException(
          SqlState.UNKNOWN_CONSTRAINT,
          "Table %s has no constraint %s.%s"
              .formatted(name, given, Suggestions.suggest(given.text(), known)));
    }
  }

  private static KeywayException fixedKey() {
    return new KeywayException(
        SqlState.INVALID_STATEMENT,
        "A table's primary key is fixed at CREATE TABLE. Copy the rows to a new table.");
  }

  private void plan(TableStep step) {
    catalog = SchemaRules.apply(catalog, new SchemaChange.AlterTable(name, step));
    steps.add(step);
  }

  private Column column(Name column) {
    return CatalogLookup.column(table(), column);
  }

  private Table table() {
    return requireNonNull(catalog.tables().get(name));
  }
}
