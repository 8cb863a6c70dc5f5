package io.keyway.planner.session;

import io.keyway.engine.store.Snapshot;
import io.keyway.planner.api.RowCursor;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.sql.value.Document;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A query's rows. It holds their snapshot until they end, fail or are closed. */
final class ResultCursor implements RowCursor {
  private final RowCursor rows;
  private final Execution execution;
  private final long start;
  private final boolean keepsDocuments;
  private long given;
  private boolean closed;

  /** A client gets documents as JSON text. EXPORT keeps them, since text has no sets. */
  ResultCursor(RowCursor rows, Execution execution, long start, boolean keepsDocuments) {
    this.rows = rows;
    this.execution = execution;
    this.start = start;
    this.keepsDocuments = keepsDocuments;
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    @Nullable Object[] row = null;
    try {
      row = closed ? null : rows.next();
      given += row == null ? 0 : 1;
      return row == null || keepsDocuments ? row : withJsonText(row);
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError | AssertionError e) {
      throw StatementErrors.of(e);
    } finally {
      if (row == null) {
        close();
      }
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      execution.accounting().ended(given, start);
      Snapshot snapshot = execution.snapshot();
      try (snapshot) {
        rows.close();
      } finally {
        execution.release();
      }
    }
  }

  /** Operators may share their rows, so one that holds a document is copied. */
  private static @Nullable Object[] withJsonText(@Nullable Object[] row) {
    for (Object cell : row) {
      if (cell instanceof Document) {
        return Arrays.stream(row)
            .map(each -> each instanceof Document ? each.toString() : each)
            .toArray();
      }
    }
    return row;
  }
}
