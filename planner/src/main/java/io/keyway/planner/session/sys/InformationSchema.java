package io.keyway.planner.session.sys;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import io.keyway.engine.model.AttributeType;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.ColumnType.Kind;
import io.keyway.engine.model.Identity;
import io.keyway.engine.model.Limits;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.View;
import io.keyway.planner.run.operator.SystemTable;
import io.keyway.planner.sql.ast.Name;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SQL standard's description of the schemas, with its columns in its order. */
final class InformationSchema {
  static final Map<String, Supplier<SystemTable>> TABLES =
      ImmutableMap.<String, Supplier<SystemTable>>builder()
          .put("schemata", InformationSchema::schemata)
          .put("tables", InformationSchema::tables)
          .put("columns", InformationSchema::columns)
          .put("views", InformationSchema::views)
          .put("table_constraints", ConstraintTables::tableConstraints)
          .put("key_column_usage", ConstraintTables::keyColumnUsage)
          .put("referential_constraints", ConstraintTables::referentialConstraints)
          .put("check_constraints", ConstraintTables::checkConstraints)
          .put("sequences", InformationSchema::sequences)
          .put("routines", InformationSchema::routines)
          .put("triggers", InformationSchema::triggers)
          .put("system_synonyms", InformationSchema::synonyms)
          .buildOrThrow();

  /** As CURRENT_CATALOG gives it. It is not NULL, since tools join these tables on it. */
  static final String CATALOG = "";

  private static final int NANO_DIGITS = 9;

  /** A column, and its position from 1 in its table. */
  private record Placed(Owner owner, Column column, long position) {
    static Stream<Placed> all(Owner owner, List<Column> columns) {
      return IntStream.range(0, columns.size())
          .mapToObj(i -> new Placed(owner, columns.get(i), i + 1L));
    }

    Kind kind() {
      return column.type().kind();
    }

    @Nullable Identity identity() {
      return isStored(owner)
          ? owner
              .table()
              .flatMap(table -> Stream.ofNullable(table.details().identities().get(column.name())))
              .findFirst()
              .orElse(null)
          : null;
    }

    /** A figure of its identity's sequence; null for any other column. */
    @Nullable String numbering(Function<Sequence, Object> figure) {
      Identity identity = identity();
      return identity == null ? null : figure.apply(identity.sequence()).toString();
    }

    /** The precision that its type declares, if any. */
    @Nullable Long declared() {
      int precision = column.type().precision();
      return precision == ColumnType.UNSPECIFIED ? null : (long) precision;
    }
  }

  private InformationSchema() {}

  private static SystemTable schemata() {
    return new Layout<String>()
        .text("catalog_name", schema -> CATALOG)
        .text("schema_name", schema -> schema)
        .nulls(
            Kind.VARCHAR,
            "schema_owner default_character_set_catalog default_character_set_schema default_character_set_name sql_path")
        .over(execution -> Stream.of(Name.INFORMATION_SCHEMA, Name.PUBLIC, Name.SYS));
  }

  private static SystemTable tables() {
    return named(new Layout<Owner>())
        .naming(
            "table_type", o -> o.isSystem() ? "SYSTEM VIEW" : isStored(o) ? "BASE TABLE" : "VIEW")
        .nulls(
            Kind.VARCHAR,
            "self_referencing_column_name reference_generation user_defined_type_catalog user_defined_type_schema user_defined_type_name")
        .text("is_insertable_into", owner -> yesIf(isStored(owner)))
        .text("is_typed", owner -> yesIf(false))
        .nulls(Kind.VARCHAR, "commit_action")
        .overEach(Owner::all, Stream::of);
  }

  private static SystemTable columns() {
    return named(new Layout<Placed>())
        .text("column_name", c -> c.column().name())
        .add("ordinal_position", Kind.INTEGER, Placed::position)
        .text("column_default", c -> c.column().defaultSql())
        .text("is_nullable", c -> yesIf(c.column().nullable()))
        .text("data_type", c -> c.column().type().standardName())
        .add("character_maximum_length", Kind.INTEGER, InformationSchema::length)
        .add("character_octet_length", Kind.INTEGER, InformationSchema::octets)
        .add("numeric_precision", Kind.INTEGER, InformationSchema::precision)
        .add(
            "numeric_precision_radix",
            Kind.INTEGER,
            c -> c.kind().attributeType() == AttributeType.N ? 10L : null)
        .add("numeric_scale", Kind.INTEGER, InformationSchema::scale)
        .add("datetime_precision", Kind.INTEGER, InformationSchema::secondsPrecision)
        .nulls(Kind.VARCHAR, "interval_type")
        .nulls(Kind.INTEGER, "interval_precision")
        .nulls(Kind.VARCHAR, qualified("character_set", "collation", "domain", "udt", "scope"))
        .nulls(Kind.INTEGER, "maximum_cardinality")
        .nulls(Kind.VARCHAR, "dtd_identifier")
        .text("is_self_referencing", c -> yesIf(false))
        .text("is_identity", c -> yesIf(c.identity() != null))
        .text(
            "identity_generation",
            c ->
                c.identity() == null
                    ? null
                    : requireNonNull(c.identity()).always() ? "ALWAYS" : "BY DEFAULT")
        .text("identity_start", c -> c.numbering(Sequence::start))
        .text("identity_increment", c -> c.numbering(Sequence::increment))
        .text("identity_maximum", c -> c.numbering(Sequence::maximum))
        .text("identity_minimum", c -> c.numbering(Sequence::minimum))
        .text("identity_cycle", c -> c.numbering(sequence -> yesIf(sequence.cycles())))
        .text("is_generated", c -> "NEVER")
        .nulls(Kind.VARCHAR, "generation_expression")
        .text("is_updatable", c -> yesIf(isStored(c.owner())))
        .overEach(Owner::all, owner -> Placed.all(owner, owner.columns()));
  }

  private static SystemTable views() {
    return named(new Layout<View>())
        .text("view_definition", View::sql)
        .text("check_option", view -> "NONE")
        .text("is_updatable", view -> yesIf(false))
        .text("is_insertable_into", view -> yesIf(false))
        .overEach(Owner::views, owner -> Stream.ofNullable(owner.view()));
  }

  private static SystemTable sequences() {
    return new Layout<Sequence>()
        .text("sequence_catalog", sequence -> CATALOG)
        .text("sequence_schema", sequence -> Name.PUBLIC)
        .text("sequence_name", Sequence::name)
        .text("data_type", sequence -> Kind.BIGINT.name())
        .add("numeric_precision", Kind.INTEGER, sequence -> (long) Kind.BIGINT.decimalDigits())
        .add("numeric_precision_radix", Kind.INTEGER, sequence -> 10L)
        .add("numeric_scale", Kind.INTEGER, sequence -> 0L)
        .text("start_value", sequence -> Long.toString(sequence.start()))
        .text("minimum_value", sequence -> Long.toString(sequence.minimum()))
        .text("maximum_value", sequence -> Long.toString(sequence.maximum()))
        .text("increment", sequence -> Long.toString(sequence.increment()))
        .text("cycle_option", sequence -> yesIf(sequence.cycles()))
        .over(
            execution ->
                new TreeMap<>(execution.snapshot().catalog().sequences()).values().stream());
  }

  private static SystemTable routines() {
    return empty(
        qualified("specific", "routine")
            + " routine_type data_type routine_body routine_definition external_name external_language is_deterministic sql_data_access");
  }

  private static SystemTable triggers() {
    return empty(
        qualified("trigger")
            + " event_manipulation event_object_catalog event_object_schema event_object_table action_order action_condition action_statement action_orientation action_timing action_reference_old_table action_reference_new_table action_reference_old_row action_reference_new_row created");
  }

  /** Not the standard's but HSQLDB's, which DBeaver reads when it borrows that Explain button. */
  private static SystemTable synonyms() {
    return empty(qualified("synonym", "object") + " object_type");
  }

  private static SystemTable empty(String columns) {
    return new Layout<Object>().nulls(Kind.VARCHAR, columns).over(execution -> Stream.empty());
  }

  static <T> Layout<T> named(Layout<T> layout) {
    return layout
        .naming("table_catalog", owner -> CATALOG)
        .naming("table_schema", Owner::schema)
        .naming("table_name", Owner::name);
  }

  /** The three columns that name each of these kinds of object. */
  private static String qualified(String... objects) {
    return Stream.of(objects)
        .map("%1$s_catalog %1$s_schema %1$s_name"::formatted)
        .collect(joining(" "));
  }

  private static boolean isStored(Owner owner) {
    return !owner.isSystem() && owner.view() == null;
  }

  private static @Nullable Long length(Placed c) {
    return c.kind() == Kind.VARCHAR || c.kind() == Kind.VARBINARY ? c.declared() : null;
  }

  private static @Nullable Long octets(Placed c) {
    Long length = length(c);
    // A character takes up to four bytes of UTF-8.
    return length == null
        ? null
        : Math.min(Limits.ITEM_BYTES, length * (c.kind() == Kind.VARCHAR ? 4 : 1));
  }

  private static @Nullable Long precision(Placed c) {
    int digits = c.kind().decimalDigits();
    return digits == 0 ? null : c.kind() == Kind.DECIMAL ? c.declared() : Long.valueOf(digits);
  }

  private static @Nullable Long scale(Placed c) {
    int scale = c.column().type().scale();
    return switch (c.kind()) {
      case TINYINT, SMALLINT, INTEGER, BIGINT -> 0L;
      case DECIMAL -> scale == ColumnType.UNSPECIFIED ? null : (long) scale;
      default -> null;
    };
  }

  private static @Nullable Long secondsPrecision(Placed c) {
    return switch (c.kind()) {
      case DATE -> 0L;
      case TIME, TIMESTAMP -> requireNonNullElse(c.declared(), (long) NANO_DIGITS);
      default -> null;
    };
  }

  static String yesIf(boolean truth) {
    return truth ? "YES" : "NO";
  }
}
