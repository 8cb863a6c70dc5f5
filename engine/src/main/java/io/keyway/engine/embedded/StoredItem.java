package io.keyway.engine.embedded;

import io.keyway.engine.lsm.ByteReader;
import io.keyway.engine.lsm.ByteWriter;
import io.keyway.engine.lsm.ReadView;
import io.keyway.engine.model.IndexShape;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.Picker;
import io.keyway.engine.model.Value;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An item or index entry that decodes attributes lazily. Its bytes are its DynamoDB size, then for
 * each attribute its number, its name if it has no number, and its value. A key attribute's value
 * is not repeated: it is read from the entry's key.
 */
final class StoredItem implements Item {
  private final AttributeNames names;
  private final IndexShape shape;
  private byte[] key;
  private byte[] data;
  private int size;
  private int start;
  private int end;

  /**
   * Where the next search starts: just after the attribute last found, since columns tend to be
   * read in stored order. Races are harmless, as any attribute's start will do.
   */
  private int resumeAt;

  /** All attributes, once decoded. The unmodifiable wrapper's final field publishes it safely. */
  private @Nullable Map<String, Value> decoded;

  /** The view in which a get found this item; null if it was read another way. */
  private @Nullable ReadView source;

  StoredItem(AttributeNames names, IndexShape shape, byte[] key, ByteReader value) {
    this.shape = shape;
    this.key = key;
    this.names = names;
    data = value.array();
    size = value.readVarint();
    start = value.position();
    end = value.end();
  }

  /** Makes it another entry of its index. Only for an item that a cursor lends. */
  void moveTo(byte[] otherKey, ByteReader value) {
    key = otherKey;
    data = value.array();
    size = value.readVarint();
    start = value.position();
    end = value.end();
    resumeAt = 0;
    decoded = null;
  }

  static byte[] encode(AttributeNames names, Item item, IndexShape shape) {
    ByteWriter out = new ByteWriter(item.size() + 16);
    out.writeVarint(item.size());
    item.attributes()
        .forEach(
            (name, value) -> {
              int number = names.numberOf(name);
              out.writeVarint(number);
              if (number == AttributeNames.UNDECLARED) {
                out.writeString(name);
              }
              if (shape.positionInEntryKey(name) >= 0) {
                ValueCodec.writeInKey(out);
              } else {
                ValueCodec.write(out, value);
              }
            });
    return out.toArray();
  }

  StoredItem foundIn(ReadView view) {
    source = view;
    return this;
  }

  /** The item's table key, if a get found it in this very view. */
  static byte @Nullable [] keyIn(ReadView view, Item item) {
    return item instanceof StoredItem stored && view.equals(stored.source) ? stored.key : null;
  }

  @Override
  public @Nullable Value get(String name) {
    Map<String, Value> all = decoded;
    if (all != null) {
      return all.get(name);
    }
    int number = names.numberOf(name);
    int middle = Math.max(start, resumeAt);
    int at = find(name, number, middle, end);
    at = at < 0 ? find(name, number, start, middle) : at;
    if (at < 0) {
      return null;
    }
    ByteReader in = new ByteReader(data, at, end - at);
    Value value = read(name, in);
    resumeAt = in.position();
    return value;
  }

  @Override
  public Picker picker(List<String> wanted, int[] cells) {
    StoredPicker picker = new StoredPicker(names, shape, wanted, cells);
    AttributeNames numbering = names;
    IndexShape keyed = shape;
    return (item, row) -> {
      if (item instanceof StoredItem other && other.names == numbering && other.shape == keyed) {
        picker.pickKey(other.key, row);
        picker.pickOthers(other.data, other.start, other.end, row);
        return true;
      }
      return false;
    };
  }

  @Override
  public Predicate<Item> testForOnly(Set<String> allowed) {
    AttributeNames numbering = names;
    boolean[] allowedNumbers = new boolean[numbering.all().size() + 1];
    for (int number = 1; number < allowedNumbers.length; number++) {
      allowedNumbers[number] = allowed.contains(numbering.nameOf(number));
    }
    return item ->
        (item instanceof StoredItem other && other.names == numbering)
            ? other.hasOnly(allowedNumbers, allowed)
            : allowed.containsAll(item.attributes().keySet());
  }

  private boolean hasOnly(boolean[] numbers, Set<String> spelled) {
    for (ByteReader in = new ByteReader(data, start, end - start);
        in.hasMore();
        ValueCodec.skip(in)) {
      int number = in.readVarint();
      if (number == AttributeNames.UNDECLARED
          ? !spelled.contains(in.readString())
          : !numbers[number]) {
        return false;
      }
    }
    return true;
  }

  /** Where the attribute's value starts, or -1. */
  private int find(String name, int number, int from, int to) {
    ByteReader in = new ByteReader(data, from, to - from);
    while (in.hasMore()) {
      int found = in.readVarint();
      // An item written before its column was declared spells the name out.
      if (found == AttributeNames.UNDECLARED ? in.readString().equals(name) : found == number) {
        return in.position();
      }
      ValueCodec.skip(in);
    }
    return -1;
  }

  private Value read(String name, ByteReader in) {
    return ValueCodec.skipInKey(in)
        ? KeyReader.read(key, shape.entryKeyTypes(), shape.positionInEntryKey(name))
        : ValueCodec.read(in);
  }

  @Override
  public Map<String, Value> attributes() {
    Map<String, Value> all = decoded;
    if (all == null) {
      Map<String, Value> attributes = new LinkedHashMap<>();
      ByteReader in = new ByteReader(data, start, end - start);
      while (in.hasMore()) {
        int number = in.readVarint();
        String name = number == AttributeNames.UNDECLARED ? in.readString() : names.nameOf(number);
        attributes.put(name, read(name, in));
      }
      all = Collections.unmodifiableMap(attributes);
      decoded = all;
    }
    return all;
  }

  @Override
  public int size() {
    return size;
  }

  /** Reads the DynamoDB size with which a stored item starts. */
  static int sizeOf(ByteReader value) {
    return value.readVarint();
  }

  @Override
  public String toString() {
    return attributes().toString();
  }
}
