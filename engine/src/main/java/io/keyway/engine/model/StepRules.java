package io.keyway.engine.model;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What each step of an ALTER TABLE does to the table's definition, and when it is refused.
 *
 * @param readers the views that read the table
 */
record StepRules(Table table, List<View> readers) {
  Table after(TableStep step) {
    if (step instanceof TableStep.AddColumn add) {
      return table.withColumns(
          Stream.concat(table.columns().stream(), Stream.of(add.column())).toList());
    } else if (step instanceof TableStep.DropColumn drop) {
      return without(drop.column());
    } else if (step instanceof TableStep.AlterColumn alter) {
      return altered(alter);
    }
    return table.withDetails(((TableStep.EditDetails) step).edit().apply(table.details()));
  }

  private Table without(String name) {
    if (table.column(name) == null) {
      throw new KeywayException(
          SqlState.UNKNOWN_COLUMN, "Table " + table.name() + " has no column " + name + ".");
    }
    refuse("drop", name, obstacleToDropping(name));
    return table.withColumns(table.columns().stream().filter(c -> !c.name().equals(name)).toList());
  }

  private Table altered(TableStep.AlterColumn alter) {
    Column from = alter.from();
    String name = from.name();
    if (!from.equals(table.column(name))) {
      throw new KeywayException(
          SqlState.CONFLICT,
          "Column %s of %s was changed meanwhile. Run the statement again."
              .formatted(name, table.name()));
    }
    if (alter.renames() || !from.type().equals(alter.to().type())) {
      refuse(alter.renames() ? "rename" : "change the type of", name, readingView(name));
    }
    if (alter.to().nullable() && table.primary().isKey(name)) {
      refuse("allow NULL in", name, "it is part of the primary key.");
    }
    Table changed =
        table.withColumns(
            table.columns().stream().map(c -> c.equals(from) ? alter.to() : c).toList());
    String to = alter.to().name();
    return !alter.renames()
        ? changed
        : new Table(
            changed.columns(),
            table.primary().renaming(name, to),
            table.indexes().stream().map(index -> index.renaming(name, to)).toList(),
            name.equals(table.ttl()) ? to : table.ttl(),
            table.details().renaming(name, to));
  }

  private void refuse(String verb, String column, @Nullable String obstacle) {
    if (obstacle != null) {
      throw new KeywayException(
          SqlState.STILL_USED,
          "Cannot %s column %s of %s: %s".formatted(verb, column, table.name(), obstacle));
    }
  }

  private @Nullable String obstacleToDropping(String column) {
    if (table.primary().isKey(column)) {
      return "it is part of the primary key. Copy the rows to a table with another key.";
    }
    for (Index index : table.indexes()) {
      if (index.isKey(column) || index.projection().included().contains(column)) {
        return "index "
            + index.name()
            + (index.kind() == Index.Kind.GSI
                ? " uses it. Drop the index first."
                : " uses it, and a local index lasts as long as its table.");
      }
    }
    if (column.equals(table.ttl())) {
      return "it is the table's TTL attribute. Turn TTL off first.";
    }
    return readingView(column);
  }

  /** A view records the tables that it reads but not their columns, so its SQL is searched. */
  private @Nullable String readingView(String column) {
    Pattern mention =
        Pattern.compile(
            "(?iu)(?<!\\w)"
                + Pattern.quote(column.replace("\"", "\"\""))
                + "(?!\\w)|(select|distinct|all|[,.])\\s*\\*");
    for (View view : readers) {
      if (mention.matcher(view.sql()).find()) {
        return "view " + view.name() + " reads it. Drop the view first.";
      }
    }
    return null;
  }
}
