package io.keyway.sqltests.benchmark;

import static io.keyway.sqltests.benchmark.Client.Columns.NARROW;
import static io.keyway.sqltests.benchmark.Client.Columns.WIDE;

import com.google.errorprone.annotations.Immutable;
import java.sql.SQLException;

/**
 * The reads by key, of rows drawn evenly from the whole table. A narrow one selects two columns.
 */
enum Read {
  GET("get, narrow", (client, row) -> client.get(row, NARROW)),
  GET_WIDE("get, wide", (client, row) -> client.get(row, WIDE)),
  LITERAL("get as literal SQL, narrow", (client, row) -> client.getLiteral(row, NARROW)),
  LITERAL_WIDE("get as literal SQL, wide", (client, row) -> client.getLiteral(row, WIDE)),
  RANGE("20-row range, narrow", (client, row) -> client.forward(start(row), 20, NARROW)),
  RANGE_WIDE("20-row range, wide", (client, row) -> client.forward(start(row), 20, WIDE)),
  REVERSE(
      "20-row range in reverse, narrow",
      (client, row) -> client.backward(start(row) + 20, 20, NARROW)),
  LSI("LSI top ten, covered", Client::topTen),
  GSI("GSI lookup, covered", Client::byEmail),
  GSI_FETCH("GSI lookup with a fetch, narrow", (client, row) -> client.byEmail(row, NARROW)),
  GSI_FETCH_WIDE("GSI lookup with a fetch, wide", (client, row) -> client.byEmail(row, WIDE));

  @Immutable
  private interface Request {
    long make(Client client, int row) throws SQLException;
  }

  final String title;
  private final Request request;

  Read(String title, Request request) {
    this.title = title;
    this.request = request;
  }

  Timing.Operation of(Client client, int rows) {
    return () -> request.make(client, Events.any(rows));
  }

  /** A row of the same partition that has 20 after it. */
  private static int start(int row) {
    return row - row % Events.PER_PARTITION + row % Events.PER_PARTITION % 25;
  }
}
