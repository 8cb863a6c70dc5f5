/**
 * An ordered, versioned, durable map of byte strings: log, memtables, MapDB segments, compaction.
 * Knows nothing of items; takes only its exceptions and Bytes from the model.
 */
@NullMarked
package io.keyway.engine.lsm;

import org.jspecify.annotations.NullMarked;
