package io.keyway.engine.dynamo;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.StoredFormat;
import io.keyway.engine.model.Value;
import io.keyway.engine.store.Counters;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Keeps each sequence's counter as an item of the catalog table. DDL creates and deletes it, so one
 * that is absent tells a process that its catalog is out of date.
 */
record DynamoCounters(Declarations declarations, Catalogs catalogs) implements Counters {
  private static final String KIND = "counter";
  private static final String RESERVED = "reserved";

  @Override
  public Reading read(Sequence sequence) {
    Map<String, AttributeValue> item = declarations.get(KIND, sequence.counter());
    if (item.isEmpty()) {
      catalogs.invalidate();
      throw Counters.gone(sequence);
    }
    return new Reading(
        Long.parseLong(requireNonNull(item.get(RESERVED)).n()),
        requireNonNull(item.get(Declarations.REVISION)).s());
  }

  /** If a reply is lost, the retry finds another revision, and the block becomes a gap. */
  @Override
  public @Nullable Reading replace(Sequence sequence, Reading old, long reserved) {
    String revision = put(sequence, old.revision(), reserved);
    return revision == null ? null : new Reading(reserved, revision);
  }

  /** Makes a counter, unless the sequence has one. */
  void create(Sequence sequence) {
    put(sequence, null, 0);
  }

  void drop(Sequence sequence) {
    declarations.remove(KIND, sequence.counter());
  }

  private @Nullable String put(Sequence sequence, @Nullable String revision, long reserved) {
    return declarations.putIfUnchanged(
        KIND,
        sequence.counter(),
        SdkValues.encode(
            Map.of("format", Value.of((long) StoredFormat.DETAILS), RESERVED, Value.of(reserved))),
        revision);
  }
}
