package io.keyway.engine.embedded;

import io.keyway.engine.lsm.Batch;
import io.keyway.engine.lsm.ByteReader;
import io.keyway.engine.lsm.ByteWriter;
import io.keyway.engine.lsm.Lane;
import io.keyway.engine.lsm.ReadView;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.store.Counters;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps the sequences' counters among the {@link SystemRecords}. DDL creates and deletes them. */
record EmbeddedCounters(Committer committer) implements Counters {
  /** Only this process writes them, so a count is its own revision. */
  private static final String REVISION = "";

  @Override
  public Reading read(Sequence sequence) {
    try (ReadView view = committer.tree().latest()) {
      ByteReader stored = view.get(SystemRecords.counterKey(sequence));
      if (stored == null) {
        throw Counters.gone(sequence);
      }
      return new Reading(stored.readVarlong(), REVISION);
    }
  }

  /** It waits for the disk whatever a connection's setting, since a value may be used elsewhere. */
  @Override
  public @Nullable Reading replace(Sequence sequence, Reading old, long reserved) {
    if (!read(sequence).equals(old)) {
      return null;
    }
    committer.publish(stage(sequence, reserved), true);
    return new Reading(reserved, REVISION);
  }

  /** Needs the commit lock. */
  CommitState stage(Sequence sequence, long reserved) {
    ByteWriter count = new ByteWriter(Long.BYTES);
    count.writeVarint(reserved);
    Batch batch = new Batch();
    batch.put(Lane.DIRECT, SystemRecords.counterKey(sequence), count.toArray());
    return committer.stage(batch, Map.of());
  }

  /** A statement may draw a value while it holds the commit lock, so that is always taken first. */
  @Override
  public long locked(LongSupplier work) {
    return committer.inTurn(work::getAsLong);
  }
}
