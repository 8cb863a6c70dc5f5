package io.keyway.planner.run.spill;

import io.keyway.engine.model.AttributeType;
import io.keyway.engine.model.Bytes;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Value;
import io.keyway.planner.sql.value.Attributes;
import io.keyway.planner.sql.value.Document;
import io.keyway.planner.sql.value.Interval;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a row so that each cell comes back of the same class, and a decimal with its scale. */
final class RowCodec {
  /** A char takes up to three of the 65,535 bytes that writeUTF allows. */
  private static final int TEXT_PIECE = 20_000;

  private enum Tag {
    NULL,
    LONG,
    DOUBLE,
    DECIMAL,
    TEXT,
    BOOLEAN,
    BYTES,
    DATE,
    TIME,
    TIMESTAMP,
    INTERVAL,
    LIST,
    DOCUMENT
  }

  private static final Tag[] TAGS = Tag.values();
  private static final AttributeType[] TYPES = AttributeType.values();

  private RowCodec() {}

  /** A joined row is mostly empty, so only its other cells are written, each after its position. */
  static void write(DataOutput out, @Nullable Object[] row) throws IOException {
    out.writeInt(row.length);
    for (int i = 0; i < row.length; i++) {
      if (row[i] != null) {
        out.writeInt(i);
        writeCell(out, row[i]);
      }
    }
    out.writeInt(row.length);
  }

  static @Nullable Object[] read(DataInput in) throws IOException {
    @Nullable Object[] row = new Object[in.readInt()];
    for (int i = in.readInt(); i < row.length; i = in.readInt()) {
      row[i] = readCell(in);
    }
    return row;
  }

  @SuppressWarnings("EnumOrdinal") // The file does not outlive the process.
  private static DataOutput tagged(DataOutput out, Enum<?> tag) throws IOException {
    out.writeByte(tag.ordinal());
    return out;
  }

  private static void writeCell(DataOutput out, @Nullable Object cell) throws IOException {
    if (cell == null) {
      tagged(out, Tag.NULL);
    } else if (cell instanceof Long whole) {
      tagged(out, Tag.LONG).writeLong(whole);
    } else if (cell instanceof String text) {
      writeText(tagged(out, Tag.TEXT), text);
    } else if (cell instanceof BigDecimal number) {
      tagged(out, Tag.DECIMAL).writeInt(number.scale());
      writeBytes(out, number.unscaledValue().toByteArray());
    } else if (cell instanceof Double real) {
      tagged(out, Tag.DOUBLE).writeDouble(real);
    } else if (cell instanceof Boolean truth) {
      tagged(out, Tag.BOOLEAN).writeBoolean(truth);
    } else if (cell instanceof Bytes bytes) {
      writeBytes(tagged(out, Tag.BYTES), bytes.toArray());
    } else if (cell instanceof LocalDate date) {
      tagged(out, Tag.DATE).writeLong(date.toEpochDay());
    } else if (cell instanceof LocalTime time) {
      tagged(out, Tag.TIME).writeLong(time.toNanoOfDay());
    } else if (cell instanceof LocalDateTime stamp) {
      tagged(out, Tag.TIMESTAMP).writeLong(stamp.toLocalDate().toEpochDay());
      out.writeLong(stamp.toLocalTime().toNanoOfDay());
    } else if (cell instanceof Interval interval) {
      tagged(out, Tag.INTERVAL).writeInt(interval.months());
      out.writeInt(interval.days());
      out.writeLong(interval.time().toSeconds());
      out.writeInt(interval.time().toNanosPart());
    } else if (cell instanceof List<?> list) {
      tagged(out, Tag.LIST).writeInt(list.size());
      for (Object element : list) {
        writeCell(out, element);
      }
    } else if (cell instanceof Document document) {
      writeValue(tagged(out, Tag.DOCUMENT), document.value());
    } else {
      throw new KeywayException(
          SqlState.OUT_OF_MEMORY,
          "The statement was stopped, since the rows that it changes or locks do not fit in memory. Write in parts, or raise -Xmx.");
    }
  }

  private static @Nullable Object readCell(DataInput in) throws IOException {
    return switch (TAGS[in.readByte()]) {
      case NULL -> null;
      case LONG -> in.readLong();
      case DOUBLE -> in.readDouble();
      case DECIMAL -> readDecimal(in.readInt(), readBytes(in));
      case TEXT -> readText(in);
      case BOOLEAN -> in.readBoolean();
      case BYTES -> Bytes.copyOf(readBytes(in));
      case DATE -> LocalDate.ofEpochDay(in.readLong());
      case TIME -> LocalTime.ofNanoOfDay(in.readLong());
      case TIMESTAMP ->
          LocalDate.ofEpochDay(in.readLong()).atTime(LocalTime.ofNanoOfDay(in.readLong()));
      case INTERVAL ->
          new Interval(in.readInt(), in.readInt(), Duration.ofSeconds(in.readLong(), in.readInt()));
      case LIST -> {
        @Nullable Object[] elements = new Object[in.readInt()];
        for (int i = 0; i < elements.length; i++) {
          elements[i] = readCell(in);
        }
        yield Arrays.asList(elements);
      }
      case DOCUMENT -> new Document(readValue(in));
    };
  }

  private static BigDecimal readDecimal(int scale, byte[] unscaled) {
    BigInteger digits = new BigInteger(unscaled);
    return unscaled.length <= Long.BYTES
        ? BigDecimal.valueOf(digits.longValue(), scale)
        : new BigDecimal(digits, scale);
  }

  private static void writeValue(DataOutput out, Value value) throws IOException {
    tagged(out, value.type());
    switch (value.type()) {
      case S, N, B, BOOL, NULL -> writeCell(out, Document.cell(value));
      case L, SS, NS, BS -> {
        Collection<? extends Value> members = Document.members(value);
        out.writeInt(members.size());
        for (Value member : members) {
          writeValue(out, member);
        }
      }
      case M -> {
        Map<String, Value> members = ((Value.M) value).values();
        out.writeInt(members.size());
        for (Map.Entry<String, Value> member : members.entrySet()) {
          writeText(out, member.getKey());
          writeValue(out, member.getValue());
        }
      }
    }
  }

  private static Value readValue(DataInput in) throws IOException {
    return switch (TYPES[in.readByte()]) {
      case S, N, B, BOOL, NULL -> {
        Object cell = readCell(in);
        yield cell == null ? new Value.Null() : Attributes.verbatim(cell);
      }
      case L -> new Value.L(readMembers(in, Value.class));
      case SS -> new Value.SS(new LinkedHashSet<>(readMembers(in, Value.S.class)));
      case NS -> new Value.NS(new LinkedHashSet<>(readMembers(in, Value.N.class)));
      case BS -> new Value.BS(new LinkedHashSet<>(readMembers(in, Value.B.class)));
      case M -> {
        Map<String, Value> members = new LinkedHashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
          members.put(readText(in), readValue(in));
        }
        yield new Value.M(members);
      }
    };
  }

  private static <T extends Value> List<T> readMembers(DataInput in, Class<T> type)
      throws IOException {
    List<T> members = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      members.add(type.cast(readValue(in)));
    }
    return members;
  }

  /**
   * Unlike UTF-8, Java's own encoding keeps half of a surrogate pair. A short piece is the last.
   */
  private static void writeText(DataOutput out, String text) throws IOException {
    for (int start = 0; start <= text.length(); start += TEXT_PIECE) {
      out.writeUTF(text.substring(start, Math.min(text.length(), start + TEXT_PIECE)));
    }
  }

  private static String readText(DataInput in) throws IOException {
    String piece = in.readUTF();
    if (piece.length() < TEXT_PIECE) {
      return piece;
    }
    StringBuilder text = new StringBuilder(piece);
    while (piece.length() == TEXT_PIECE) {
      piece = in.readUTF();
      text.append(piece);
    }
    return text.toString();
  }

  private static void writeBytes(DataOutput out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static byte[] readBytes(DataInput in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return bytes;
  }
}
