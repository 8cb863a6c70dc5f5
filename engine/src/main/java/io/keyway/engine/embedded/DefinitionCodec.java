package io.keyway.engine.embedded;

import io.keyway.engine.lsm.ByteReader;
import io.keyway.engine.lsm.ByteWriter;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.DetailsCodec;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Projection;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableDetails;
import io.keyway.engine.model.Throughput;
import io.keyway.engine.model.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes tables and views as bytes. Enums are stored by name, so constants can be added. */
final class DefinitionCodec {
  private DefinitionCodec() {}

  private static List<String> keysTogether(Table table) {
    return table.indexes().stream().filter(Index::keysTogether).map(Index::name).toList();
  }

  /**
   * Format 2 ends a table's record with the indexes that have keys_together, if there are any.
   * Format 3 follows those with its details, if it has any.
   */
  static byte[] encode(TableLayout layout) {
    ByteWriter out = new ByteWriter(256);
    Table table = layout.table();
    out.writeList(table.columns(), column -> writeColumn(out, column));
    writeIndex(out, table.primary());
    out.writeList(table.indexes(), index -> writeIndex(out, index));
    writeOptional(out, table.ttl());
    out.writeList(layout.names().all(), out::writeString);
    out.writeList(layout.spaces(), space -> out.writeVarint(space));
    boolean detailed = !table.details().equals(TableDetails.NONE);
    if (!keysTogether(table).isEmpty() || detailed) {
      out.writeList(keysTogether(table), out::writeString);
    }
    if (detailed) {
      ValueCodec.write(out, DetailsCodec.encode(table.details()));
    }
    return out.toArray();
  }

  static TableLayout decodeTable(ByteReader in) {
    List<Column> columns = in.readList(() -> readColumn(in));
    Index primary = readIndex(in);
    List<Index> indexes = in.readList(() -> readIndex(in));
    String ttl = readOptional(in);
    AttributeNames names = new AttributeNames(in.readList(in::readString));
    List<Integer> spaces = in.readList(in::readVarint);
    List<String> together = in.hasMore() ? in.readList(in::readString) : List.of();
    List<Index> declared =
        indexes.stream()
            .map(index -> index.withKeysTogether(together.contains(index.name())))
            .toList();
    TableDetails details =
        in.hasMore() ? DetailsCodec.decode(ValueCodec.read(in)) : TableDetails.NONE;
    return new TableLayout(new Table(columns, primary, declared, ttl, details), names, spaces);
  }

  static byte[] encode(View view) {
    ByteWriter out = new ByteWriter(256);
    out.writeString(view.name());
    out.writeList(view.columns(), column -> writeColumn(out, column));
    out.writeString(view.sql());
    out.writeList(view.uses(), out::writeString);
    return out.toArray();
  }

  static byte[] encode(Sequence sequence) {
    ByteWriter out = new ByteWriter(256);
    ValueCodec.write(out, DetailsCodec.encode(sequence));
    return out.toArray();
  }

  static View decodeView(ByteReader in) {
    return new View(
        in.readString(),
        in.readList(() -> readColumn(in)),
        in.readString(),
        in.readList(in::readString));
  }

  private static void writeColumn(ByteWriter out, Column column) {
    out.writeString(column.name());
    out.writeString(column.type().name());
    out.writeInt(column.type().precision());
    out.writeInt(column.type().scale());
    out.writeBoolean(column.nullable());
    writeOptional(out, column.defaultSql());
    out.writeBoolean(column.hidden());
  }

  private static Column readColumn(ByteReader in) {
    return new Column(
        in.readString(),
        ColumnType.named(in.readString(), in.readInt(), in.readInt()),
        in.readBoolean(),
        readOptional(in),
        in.readBoolean());
  }

  private static void writeIndex(ByteWriter out, Index index) {
    out.writeVarint(index.id());
    out.writeString(index.name());
    out.writeString(index.kind().name());
    out.writeList(index.partitionKey(), out::writeString);
    out.writeList(index.sortKey(), out::writeString);
    out.writeString(index.projection().type().name());
    out.writeList(index.projection().included(), out::writeString);
    Throughput throughput = index.throughput();
    out.writeBoolean(throughput != null);
    if (throughput != null) {
      out.writeVarint(throughput.readUnits());
      out.writeVarint(throughput.writeUnits());
    }
    out.writeString(index.state().name());
  }

  private static Index readIndex(ByteReader in) {
    return new Index(
        in.readVarint(),
        in.readString(),
        Index.Kind.valueOf(in.readString()),
        in.readList(in::readString),
        in.readList(in::readString),
        new Projection(Projection.Type.valueOf(in.readString()), in.readList(in::readString)),
        in.readBoolean() ? new Throughput(in.readVarlong(), in.readVarlong()) : null,
        Index.State.valueOf(in.readString()));
  }

  private static void writeOptional(ByteWriter out, @Nullable String text) {
    out.writeBoolean(text != null);
    if (text != null) {
      out.writeString(text);
    }
  }

  private static @Nullable String readOptional(ByteReader in) {
    return in.readBoolean() ? in.readString() : null;
  }
}
