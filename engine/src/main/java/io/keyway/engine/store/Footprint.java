package io.keyway.engine.store;

import com.google.common.collect.Sets;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The attributes that a statement's updates and deletes read and assign. A store without snapshots
 * writes only the assigned ones, on condition that those read are unchanged.
 *
 * @param read null for all attributes
 * @param assigned attributes to write even if their value is unchanged
 * @param merges whether the statement inserts an item only because it found none
 */
public record Footprint(@Nullable Set<String> read, Set<String> assigned, boolean merges) {
  public static final Footprint UNKNOWN = new Footprint(null, Set.of());

  public Footprint(@Nullable Set<String> read, Set<String> assigned) {
    this(read, assigned, false);
  }

  /** The same, with the assigned attributes counted as read. */
  public Footprint readingAssigned() {
    return new Footprint(read == null ? null : Sets.union(read, assigned), assigned, merges);
  }
}
