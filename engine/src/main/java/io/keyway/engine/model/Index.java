package io.keyway.engine.model;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One ordering of a table's items: the table's own, an LSI's or a GSI's.
 *
 * @param id unique in its catalog and never reused; 0 until the catalog has assigned it
 * @param name the table's own name when the kind is TABLE
 * @param throughput null for on-demand billing, and for an LSI, which uses the table's
 * @param keysTogether whether an item that has the partition key is declared to have the whole key
 */
public record Index(
    int id,
    String name,
    Kind kind,
    List<String> partitionKey,
    List<String> sortKey,
    Projection projection,
    @Nullable Throughput throughput,
    State state,
    boolean keysTogether) {
  /** An index as DynamoDB describes one, with nothing declared about it. */
  public Index(
      int id,
      String name,
      Kind kind,
      List<String> partitionKey,
      List<String> sortKey,
      Projection projection,
      @Nullable Throughput throughput,
      State state) {
    this(id, name, kind, partitionKey, sortKey, projection, throughput, state, false);
  }

  public enum Kind {
    TABLE,
    LSI,
    GSI,
    /** One of {@link Table#uniqueKeys}. It finds an item by its whole key, and has no order. */
    UNIQUE
  }

  /** Writes maintain an index in every state; only an ACTIVE one may be read. */
  public enum State {
    BACKFILLING,
    ACTIVE
  }

  /** A definition to hand to a store, which assigns the id and the state. */
  public static Index define(
      String name,
      Kind kind,
      List<String> partitionKey,
      List<String> sortKey,
      Projection projection,
      @Nullable Throughput throughput) {
    return new Index(0, name, kind, partitionKey, sortKey, projection, throughput, State.ACTIVE);
  }

  /** The partition attributes, then the sort attributes. */
  public List<String> key() {
    List<String> key = new ArrayList<>(partitionKey);
    key.addAll(sortKey);
    return key;
  }

  Index with(int newId, State newState) {
    return new Index(
        newId, name, kind, partitionKey, sortKey, projection, throughput, newState, keysTogether);
  }

  Index with(@Nullable Throughput newThroughput) {
    return new Index(
        id, name, kind, partitionKey, sortKey, projection, newThroughput, state, keysTogether);
  }

  Index named(String newName) {
    return new Index(
        id, newName, kind, partitionKey, sortKey, projection, throughput, state, keysTogether);
  }

  /** The same index once an attribute has another name. */
  Index renaming(String attribute, String to) {
    UnaryOperator<List<String>> rename =
        names -> names.stream().map(each -> each.equals(attribute) ? to : each).toList();
    return new Index(
        id,
        name,
        kind,
        rename.apply(partitionKey),
        rename.apply(sortKey),
        new Projection(projection.type(), rename.apply(projection.included())),
        throughput,
        state,
        keysTogether);
  }

  public Index withKeysTogether(boolean together) {
    return new Index(
        id, name, kind, partitionKey, sortKey, projection, throughput, state, together);
  }

  /**
   * Whether an item without these key attributes has the partition key but not the whole key. Bit
   * {@code i} of the mask stands for attribute {@code i} of the key.
   */
  public boolean isSplitBy(int absent) {
    return absent != 0 && Integer.numberOfTrailingZeros(absent) >= partitionKey.size();
  }

  public boolean isKey(String attribute) {
    return partitionKey.contains(attribute) || sortKey.contains(attribute);
  }
}
