package io.keyway.planner.run.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Identity;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.Value;
import io.keyway.planner.run.explain.StandIn;
import io.keyway.planner.run.expression.Expression;
import io.keyway.planner.sql.ast.Command;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.ast.PartiQl;
import io.keyway.planner.sql.bind.CatalogLookup;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.value.Attributes;
import io.keyway.planner.sql.value.Document;
import io.keyway.planner.sql.value.DocumentEdits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.jspecify.annotations.Nullable;

/**
 * Where a write puts one of its values: a column, or a path within one.
 *
 * @param verbatim whether a string is itself the value, as one from a document is, and not JSON
 *     text
 */
record AssignmentTarget(Column column, List<DocumentEdits.Step> path, boolean verbatim) {
  static AssignmentTarget of(Column column) {
    return new AssignmentTarget(column, List.of(), false);
  }

  /**
   * The left side of an assignment, or what is to be removed. It may start with the table's name,
   * and {@code _item.x} is attribute x.
   */
  static AssignmentTarget of(Command.Path written, Table table, Name alias) {
    SqlIdentifier id = withoutSchema(written.column(), alias);
    int first = id.names.size() > 1 && Name.of(id, 0).matches(alias.text()) ? 1 : 0;
    List<DocumentEdits.Step> path = new ArrayList<>();
    for (int part = first + 1; part < id.names.size(); part++) {
      path.add(step(Name.of(id, part)));
    }
    for (SqlNode step : written.steps()) {
      if (step instanceof SqlNumericLiteral position) {
        path.add(new DocumentEdits.Step(position.intValue(true), false));
      } else {
        path.add(
            step(
                step instanceof SqlIdentifier name
                    ? Name.last(name)
                    : new Name(((SqlLiteral) step).getValueAs(String.class), true)));
      }
    }
    Name name = Name.of(id, first);
    String item = Relation.ITEM_JSON.name();
    if (name.matches(item)
        && table.column(item) == null
        && !path.isEmpty()
        && path.get(0).key() instanceof String attribute) {
      String declared =
          new Name(attribute, !path.remove(0).anyCase())
              .among(Lists.transform(table.columns(), Column::name));
      Column column =
          declared == null
              ? Column.of(attribute, Relation.ITEM_JSON.type())
              : requireNonNull(table.column(declared));
      return new AssignmentTarget(column, path, true);
    }
    return new AssignmentTarget(CatalogLookup.column(table, name), path, !path.isEmpty());
  }

  /**
   * The same place as PartiQL sets it: a value is stored with its own type, unless the column's is
   * declared.
   */
  AssignmentTarget asGiven(Set<String> sampled) {
    return sampled.contains(column.name())
        ? new AssignmentTarget(Column.of(column.name(), Relation.ITEM_JSON.type()), path, true)
        : new AssignmentTarget(column, path, true);
  }

  /** The same place, for a value of this type. */
  AssignmentTarget from(@Nullable ColumnType type) {
    return new AssignmentTarget(column, path, verbatim || isJson(type));
  }

  /**
   * Does for one value what {@link #from} does for all, since the rows of a VALUES can differ in
   * type: a string that is already a JSON value is kept from being read as JSON text.
   */
  static Expression typed(Expression value, @Nullable ColumnType type, Column column) {
    if (!isJson(type) || !isJson(column.type())) {
      return value;
    }
    return (row, execution) -> {
      Object cell = value.eval(row, execution);
      return cell instanceof String text ? new Document(new Value.S(text)) : cell;
    };
  }

  private static boolean isJson(@Nullable ColumnType type) {
    return type == null || type.kind() == ColumnType.Kind.JSON;
  }

  /**
   * A hidden JSON column is an attribute that a sample missed, and is set as {@code _item.x} is.
   */
  void assign(Map<String, Value> attributes, @Nullable Object cell) {
    Value value = null;
    if (cell instanceof StandIn unknown) {
      value = unknown.value();
    } else if (cell != null) {
      value =
          (verbatim || column.hidden()) && column.type().kind() == ColumnType.Kind.JSON
              ? Attributes.verbatim(cell)
              : Attributes.assign(cell, column, attributes.get(column.name()));
    }
    value = path.isEmpty() ? value : DocumentEdits.set(attributes.get(column.name()), path, value);
    if (value == null) {
      attributes.remove(column.name());
    } else {
      attributes.put(column.name(), value);
    }
  }

  private static DocumentEdits.Step step(Name name) {
    return new DocumentEdits.Step(name.text(), !name.quoted());
  }

  /** Whether one of two places is the other, or lies within it. */
  boolean overlaps(AssignmentTarget other) {
    return column.name().equals(other.column.name())
        && Streams.zip(path.stream(), other.path.stream(), (a, b) -> a.key().equals(b.key()))
            .allMatch(Boolean::booleanValue);
  }

  /** Refuses a PartiQL list, map or set for a column that would hold only its text. */
  static void requireFits(SqlNode value, Column column) {
    if (PartiQl.makesDocument(value) && !isJson(column.type())) {
      throw holdsNoDocument(column);
    }
  }

  /** Refuses any value but DEFAULT for a column that is GENERATED ALWAYS. */
  static void requireAssignable(SqlNode value, Column column, Table table) {
    Identity identity = table.details().identities().get(column.name());
    if (identity != null && identity.always() && value.getKind() != SqlKind.DEFAULT) {
      throw new KeywayException(
          SqlState.GENERATED_ALWAYS,
          "Column %s of %s is GENERATED ALWAYS. Leave it out, give it DEFAULT, or insert with OVERRIDING SYSTEM VALUE."
              .formatted(column.name(), table.name()));
    }
  }

  static KeywayException holdsNoDocument(Column column) {
    return new KeywayException(
        SqlState.BAD_CAST,
        "Column %s is a %s, and cannot hold a list, a map or a set. Use a JSON column, or CAST the value."
            .formatted(column.name(), column.type()));
  }

  static KeywayException givenTwice(SqlNode name) {
    return new KeywayException(
        SqlState.INVALID_STATEMENT, "Column " + name + " is given twice. Remove one.");
  }

  /** Refuses a path within a column that holds no documents. */
  AssignmentTarget checked() {
    if (!path.isEmpty() && column.type().kind() != ColumnType.Kind.JSON) {
      throw new KeywayException(
          SqlState.INVALID_STATEMENT,
          "Cannot set a path within %s, which is a %s and not JSON."
              .formatted(column.name(), column.type()));
    }
    return this;
  }

  /** {@code public.t.c} as {@code t.c}, where t is the table that is written. */
  static SqlIdentifier withoutSchema(SqlIdentifier id, Name alias) {
    return id.names.size() > 2
            && Name.of(id, 0).matches(Name.PUBLIC)
            && Name.of(id, 1).matches(alias.text())
        ? id.getComponent(1, id.names.size())
        : id;
  }
}
