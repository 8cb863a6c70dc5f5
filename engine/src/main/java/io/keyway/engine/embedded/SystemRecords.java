package io.keyway.engine.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import io.keyway.engine.lsm.Batch;
import io.keyway.engine.lsm.ByteReader;
import io.keyway.engine.lsm.ByteWriter;
import io.keyway.engine.lsm.Cursor;
import io.keyway.engine.lsm.Keys;
import io.keyway.engine.lsm.Lane;
import io.keyway.engine.lsm.ReadView;
import io.keyway.engine.lsm.Tree;
import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.DetailsCodec;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.View;
import io.keyway.engine.store.UnindexedItems;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Stores the {@link CommitState} in the tree's first space, so that it is committed and recovered
 * with the items that it describes. A key is the space, a kind of record, and an id or a name.
 */
final class SystemRecords {
  private static final int CATALOG = 1;
  private static final int TABLE = 2;
  private static final int VIEW = 3;
  private static final int COUNTS = 4;
  static final int USAGE = 5;
  static final int MEMO = 6;
  private static final int SEQUENCE = 7;
  private static final int COUNTER = 8;

  private SystemRecords() {}

  /** Loads the state, and passes each table that it had to recount to {@code recounted}. */
  static CommitState load(ReadView view, long sequence, Consumer<TableLayout> recounted) {
    List<TableLayout> layouts = new ArrayList<>();
    List<TableCounts> allCounts = new ArrayList<>();
    Map<String, Table> tables = new TreeMap<>();
    for (Cursor records = all(view, TABLE); records.next(); ) {
      TableLayout layout = DefinitionCodec.decodeTable(records.value());
      layouts.add(layout);
      allCounts.add(loadCounts(view, layout, recounted));
      tables.put(layout.table().name(), layout.table());
    }
    Map<String, View> views = new TreeMap<>();
    for (Cursor records = all(view, VIEW); records.next(); ) {
      View definition = DefinitionCodec.decodeView(records.value());
      views.put(definition.name(), definition);
    }
    Map<String, Sequence> sequences = new TreeMap<>();
    for (Cursor records = all(view, SEQUENCE); records.next(); ) {
      Sequence definition = DetailsCodec.sequence(ValueCodec.read(records.value()));
      sequences.put(definition.name(), definition);
    }
    ByteReader header = view.get(key(CATALOG, new byte[0]));
    Schema schema = new Schema(Catalog.EMPTY, Schema.SYSTEM_SPACE + 1, List.of());
    if (header != null) {
      Catalog catalog =
          new Catalog(
              header.readVarlong(),
              header.readVarint(),
              Collections.unmodifiableMap(tables),
              Collections.unmodifiableMap(views),
              Collections.unmodifiableMap(sequences));
      schema = new Schema(catalog, header.readVarint(), layouts);
    }
    return new CommitState(sequence, Tree.RECOVERED, schema, allCounts);
  }

  /** Adds to the batch the records that differ between two schemas, except for counts. */
  static void putSchema(Batch batch, Schema old, Schema next) {
    ByteWriter header = new ByteWriter(16);
    header.writeVarint(next.catalog().version());
    header.writeVarint(next.catalog().nextId());
    header.writeVarint(next.nextSpace());
    batch.put(Lane.DIRECT, key(CATALOG, new byte[0]), header.toArray());
    for (TableLayout layout : old.layouts()) {
      if (next.withId(layout.id()) == null) {
        batch.put(Lane.DIRECT, key(TABLE, layout), null);
        batch.put(Lane.DIRECT, key(COUNTS, layout), null);
      }
    }
    for (TableLayout layout : next.layouts()) {
      if (!layout.equals(old.find(layout.table()))) {
        batch.put(Lane.DIRECT, key(TABLE, layout), DefinitionCodec.encode(layout));
      }
    }
    putChanged(batch, VIEW, old.catalog().views(), next.catalog().views(), DefinitionCodec::encode);
    putChanged(
        batch,
        SEQUENCE,
        old.catalog().sequences(),
        next.catalog().sequences(),
        DefinitionCodec::encode);
    for (Sequence gone :
        Sets.difference(old.catalog().allSequences(), next.catalog().allSequences())) {
      batch.put(Lane.DIRECT, counterKey(gone), null);
    }
  }

  private static <T> void putChanged(
      Batch batch, int kind, Map<String, T> old, Map<String, T> next, Function<T, byte[]> encode) {
    for (String name : Sets.union(old.keySet(), next.keySet())) {
      T definition = next.get(name);
      if (!Objects.equals(definition, old.get(name))) {
        batch.put(
            Lane.DIRECT,
            key(kind, name.getBytes(UTF_8)),
            definition == null ? null : encode.apply(definition));
      }
    }
  }

  static byte[] counterKey(Sequence sequence) {
    return key(COUNTER, sequence.counter().getBytes(UTF_8));
  }

  static void putCounts(Batch batch, TableLayout layout, TableCounts counts) {
    ByteWriter out = new ByteWriter(64);
    out.writeVarint(counts.indexes().size());
    for (IndexCounts count : counts.indexes()) {
      out.writeVarint(count.items());
      out.writeVarint(count.bytes());
      out.writeVarint(count.writes());
      out.writeVarint(count.unindexedKinds().size());
      for (UnindexedItems unindexed : count.unindexedKinds()) {
        out.writeByte(unindexed.absent());
        out.writeByte(unindexed.unusable());
        out.writeVarint(unindexed.items());
      }
    }
    out.writeList(
        counts.backfills().entrySet(),
        backfill -> {
          out.writeVarint(backfill.getKey());
          out.writeSized(backfill.getValue().toArray());
        });
    for (IndexCounts count : counts.indexes()) {
      Map<String, Long> dates = count.nonstandardDates();
      out.writeVarint(dates.size());
      if (!dates.isEmpty()) {
        dates.forEach(
            (column, entries) -> {
              out.writeString(column);
              out.writeVarint(entries);
            });
      }
    }
    batch.put(Lane.DIRECT, key(COUNTS, layout), out.toArray());
  }

  /**
   * Loads a table's counts. Those of nonstandard dates end the record and are optional: a Keyway
   * that does not keep them drops them when it writes to the table, so they are never stale.
   */
  private static TableCounts loadCounts(
      ReadView view, TableLayout layout, Consumer<TableLayout> recounted) {
    ByteReader in = requireNonNull(view.get(key(COUNTS, layout)));
    TableCounts counts = decodeCounts(in);
    if (in.hasMore()) {
      List<IndexCounts> indexes = new ArrayList<>();
      for (IndexCounts count : counts.indexes()) {
        Map<String, Long> dates = new TreeMap<>();
        for (int left = in.readVarint(); left > 0; left--) {
          dates.put(in.readString(), in.readVarlong());
        }
        indexes.add(count.withNonstandardDates(Map.copyOf(dates)));
      }
      return new TableCounts(indexes, counts.backfills());
    }
    if (layout.table().dateKeys().isEmpty()) {
      return counts;
    }
    recounted.accept(layout);
    return DateRecount.of(counts, layout, view);
  }

  private static TableCounts decodeCounts(ByteReader in) {
    List<IndexCounts> indexes =
        in.readList(
            () ->
                new IndexCounts(
                    in.readVarlong(),
                    in.readVarlong(),
                    in.readVarlong(),
                    in.readList(
                        () -> new UnindexedItems(in.readByte(), in.readByte(), in.readVarlong())),
                    Map.of()));
    Map<Integer, Bytes> backfills = new HashMap<>();
    for (int left = in.readVarint(); left > 0; left--) {
      backfills.put(in.readVarint(), Bytes.copyOf(in.readSized()));
    }
    return new TableCounts(indexes, backfills);
  }

  private static Cursor all(ReadView view, int kind) {
    return view.range(
        Keys.start(Schema.SYSTEM_SPACE, kind), Keys.start(Schema.SYSTEM_SPACE, kind + 1L), false);
  }

  private static byte[] key(int kind, TableLayout layout) {
    return key(kind, Ints.toByteArray(layout.id()));
  }

  static byte[] key(int kind, byte[] name) {
    byte[] key =
        Arrays.copyOf(Keys.start(Schema.SYSTEM_SPACE, kind), Keys.GROUP_BYTES + name.length);
    System.arraycopy(name, 0, key, Keys.GROUP_BYTES, name.length);
    return key;
  }
}
