package io.keyway.engine.model;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The oldest format version that can hold a definition, in a folder or in DynamoDB's catalog table.
 * An earlier Keyway can open a database for as long as it uses nothing newer.
 */
public final class StoredFormat {
  public static final int FIRST = 1;
  public static final int KEYS_TOGETHER = 2;

  /** Adds a table's details, sequences, and the types UUID and TIMESTAMPTZ. */
  public static final int DETAILS = 3;

  public static final int NEWEST = DETAILS;

  private StoredFormat() {}

  public static int of(Catalog catalog) {
    return Streams.concat(
            IntStream.of(catalog.sequences().isEmpty() ? FIRST : DETAILS),
            catalog.tables().values().stream()
                .mapToInt(
                    table ->
                        of(
                            table.columns(),
                            table.indexes().stream().anyMatch(Index::keysTogether),
                            table.details())),
            catalog.views().values().stream().mapToInt(StoredFormat::of))
        .max()
        .orElseThrow();
  }

  public static int of(View view) {
    return of(view.columns(), false, TableDetails.NONE);
  }

  public static int of(List<Column> columns, boolean keysTogether, TableDetails details) {
    if (!details.equals(TableDetails.NONE)
        || columns.stream().anyMatch(column -> column.type().subtype() != null)) {
      return DETAILS;
    }
    return keysTogether ? KEYS_TOGETHER : FIRST;
  }
}
