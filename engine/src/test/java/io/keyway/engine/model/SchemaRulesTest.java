package io.keyway.engine.model;

import static io.keyway.engine.model.Examples.assertRefused;
import static io.keyway.engine.model.Examples.column;
import static io.keyway.engine.model.Examples.gsi;
import static io.keyway.engine.model.Examples.lsi;
import static io.keyway.engine.model.Examples.orders;
import static io.keyway.engine.model.Examples.table;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchemaRulesTest {
  private static final String COLUMNS =
      "p VARCHAR, s VARCHAR, a VARCHAR, b VARCHAR, c VARCHAR, flag BOOLEAN";

  private Catalog catalog =
      SchemaRules.apply(Catalog.EMPTY, new SchemaChange.CreateTable(orders()));

  private void apply(SchemaChange change) {
    catalog = SchemaRules.apply(catalog, change);
  }

  private static Table define(String key, Index... indexes) {
    return SchemaRules.apply(
            Catalog.EMPTY, new SchemaChange.CreateTable(table("things", COLUMNS, key, indexes)))
        .tables()
        .get("things");
  }

  private static Index[] many(int count, Function<String, Index> named) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(i -> named.apply("index" + i))
        .toArray(Index[]::new);
  }

  @Test
  void aTableHasFiveLocalAndTwentyGlobalIndexes() {
    assertThat(define("p / s", many(5, name -> lsi(name, "p / a", Projection.ALL))).indexes())
        .hasSize(5);
    assertThat(define("p", many(20, name -> gsi(name, "a", Projection.ALL))).indexes()).hasSize(20);
    assertRefused(
        SqlState.LIMIT_EXCEEDED,
        () -> define("p / s", many(6, name -> lsi(name, "p / a", Projection.ALL))),
        "index6",
        "5 local");
    assertRefused(
        SqlState.LIMIT_EXCEEDED,
        () -> define("p", many(21, name -> gsi(name, "a", Projection.ALL))),
        "index21",
        "20 global");
  }

  @Test
  void includeListsAreLimitedPerIndexAndPerTable() {
    IntFunction<Projection> including =
        count -> Projection.include(IntStream.range(0, count).mapToObj(i -> "x" + i).toList());
    define("p", many(5, name -> gsi(name, "a", including.apply(20))));
    assertRefused(
        SqlState.LIMIT_EXCEEDED,
        () -> define("p", gsi("wide", "a", including.apply(21))),
        "wide",
        "20");
    assertRefused(
        SqlState.LIMIT_EXCEEDED,
        () -> define("p", many(6, name -> gsi(name, "a", including.apply(17)))),
        "102",
        "100");
  }

  @Test
  void keysHaveDynamoDbsShapes() {
    define("p", gsi("wide", "p s a b / c", Projection.ALL));
    assertRefused(
        SqlState.LIMIT_EXCEEDED,
        () -> define("p", gsi("wide", "p s a b c", Projection.ALL)),
        "too many key columns");
    assertRefused(SqlState.LIMIT_EXCEEDED, () -> define("p / s a"), "too many key columns");
    assertRefused(SqlState.INVALID_STATEMENT, () -> define("flag"), "VARCHAR or INTEGER");
    assertRefused(SqlState.INVALID_STATEMENT, () -> define("p / p"), "twice");
    assertRefused(SqlState.UNKNOWN_COLUMN, () -> define("nope"), "nope");
    assertRefused(
        SqlState.INVALID_STATEMENT,
        () -> define("p", lsi("local", "p / a", Projection.ALL)),
        "table with a sort key");
    assertRefused(
        SqlState.INVALID_STATEMENT,
        () -> define("p / s", lsi("local", "a / b", Projection.ALL)),
        "CREATE INDEX local ON things (a, b)");
  }

  @Test
  void aLocalIndexComesAndGoesWithItsTable() {
    assertRefused(
        SqlState.INVALID_STATEMENT,
        () ->
            apply(
                new SchemaChange.CreateIndex(
                    "orders", lsi("by_note", "customer / note", Projection.ALL))),
        "CREATE INDEX by_note ON orders (customer, note)");
    assertRefused(
        SqlState.INVALID_STATEMENT,
        () -> apply(new SchemaChange.DropIndex("orders", "by_day")),
        "(customer, day) PROJECTION KEYS_ONLY");
  }

  @Test
  void whatIsInUseCannotBeDropped() {
    assertRefused(
        SqlState.STILL_USED,
        () -> apply(new SchemaChange.AlterTable("orders", new TableStep.DropColumn("id"))),
        "primary key");
    assertRefused(
        SqlState.STILL_USED,
        () -> apply(new SchemaChange.AlterTable("orders", new TableStep.DropColumn("status"))),
        "by_status");
    apply(
        new SchemaChange.CreateView(
            new View(
                "notes",
                List.of(column("note VARCHAR")),
                "SELECT note FROM orders",
                List.of("orders")),
            false));
    assertRefused(
        SqlState.STILL_USED,
        () -> apply(new SchemaChange.AlterTable("orders", new TableStep.DropColumn("note"))),
        "view notes");
    assertRefused(
        SqlState.STILL_USED, () -> apply(new SchemaChange.DropTable("orders", false)), "CASCADE");
    apply(new SchemaChange.DropTable("orders", true));
    assertThat(catalog.views()).isEmpty();
  }

  @Test
  void globalIndexesAreBilledAsTheirTableIs() {
    Throughput throughput = new Throughput(10, 5);
    assertRefused(
        SqlState.INVALID_STATEMENT,
        () -> apply(new SchemaChange.SetThroughput("orders", "by_status", throughput)),
        "on-demand");
    apply(new SchemaChange.SetThroughput("orders", null, throughput));
    assertThat(catalog.tables().get("orders").indexes())
        .extracting(Index::throughput)
        .containsExactly(null, null, throughput, throughput);
    apply(new SchemaChange.SetThroughput("orders", null, null));
    assertThat(catalog.tables().get("orders").allIndexes())
        .extracting(Index::throughput)
        .containsOnlyNulls();
  }

  @Test
  void aTtlColumnHoldsNumbers() {
    assertRefused(
        SqlState.INVALID_STATEMENT,
        () -> apply(new SchemaChange.SetTtl("orders", "note")),
        "epoch seconds");
  }
}
