package io.keyway.engine.embedded;

import io.keyway.engine.lsm.ByteReader;
import io.keyway.engine.store.Filter;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Filters entries by their stored bytes, so that a scan does not decode those that fail. It passes
 * any entry that it is unsure of. The reader tests each item again.
 */
final class EncodedRowFilter {
  /** By attribute number. */
  private final @Nullable AllowedValues[] allowed;

  private final boolean[] tested;
  private int count;

  private EncodedRowFilter(TableLayout layout) {
    allowed = new AllowedValues[layout.names().all().size() + 1];
    tested = new boolean[allowed.length];
  }

  /** Returns null if no part of the filter can be tested on bytes. */
  static @Nullable EncodedRowFilter of(Filter filter, TableLayout layout) {
    if (filter instanceof Filter.Junction junction && junction.parts().isEmpty()) {
      return null;
    }
    EncodedRowFilter encoded = new EncodedRowFilter(layout);
    for (String attribute : attributes(filter).distinct().toList()) {
      int number = layout.names().numberOf(attribute);
      AllowedValues values =
          number == AttributeNames.UNDECLARED ? null : AllowedValues.of(filter, attribute);
      encoded.allowed[number] = values;
      encoded.tested[number] = values != null;
      encoded.count += values == null ? 0 : 1;
    }
    return encoded.count == 0 ? null : encoded;
  }

  private static Stream<String> attributes(Filter filter) {
    return filter instanceof Filter.Junction junction
        ? junction.parts().stream().flatMap(EncodedRowFilter::attributes)
        : Stream.of(((Filter.Term) filter).attribute());
  }

  /** Whether an entry fails. {@code in} is at its first attribute; see {@link StoredItem}. */
  boolean rulesOut(ByteReader in) {
    for (int left = count; left > 0; ) {
      ValueCodec.skipUnwanted(in, tested);
      if (!in.hasMore()) {
        break;
      }
      int number = in.readVarint();
      if (number == AttributeNames.UNDECLARED) {
        in.take(in.readVarint());
      }
      AllowedValues values = allowed[number];
      if (values == null) {
        ValueCodec.skip(in);
      } else if (ValueCodec.isOutside(in, values)) {
        return true;
      } else {
        left--;
      }
    }
    return false;
  }
}
