package io.keyway.engine.embedded;

import io.keyway.engine.lsm.ByteReader;
import io.keyway.engine.lsm.Keys;
import io.keyway.engine.model.AttributeType;
import io.keyway.engine.model.IndexShape;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decodes chosen attributes of one index's entries into a row, in one pass over the key and one
 * over the value (see {@link StoredItem}). Attribute names are looked up only once.
 */
final class StoredPicker {
  private static final int UNWANTED = -1;

  /** The row cell for each key attribute, up to the last one that is wanted. */
  private final int[] cellByKeyPosition;

  private final AttributeType[] keyTypes;
  private final int[] cellByNumber;
  private final boolean[] isWanted;

  /** The wanted attributes that are no part of the key. */
  private final Map<String, Integer> cellByName = new HashMap<>();

  private final int others;

  StoredPicker(AttributeNames names, IndexShape shape, List<String> wanted, int[] cells) {
    keyTypes = shape.entryKeyTypes().toArray(new AttributeType[0]);
    cellByKeyPosition =
        new int[1 + wanted.stream().mapToInt(shape::positionInEntryKey).max().orElse(-1)];
    cellByNumber = new int[names.all().size() + 1];
    isWanted = new boolean[cellByNumber.length];
    Arrays.fill(cellByKeyPosition, UNWANTED);
    Arrays.fill(cellByNumber, UNWANTED);
    for (int i = 0; i < cells.length; i++) {
      String name = wanted.get(i);
      int position = shape.positionInEntryKey(name);
      if (position >= 0) {
        cellByKeyPosition[position] = cells[i];
      } else {
        cellByNumber[names.numberOf(name)] = cells[i];
        isWanted[names.numberOf(name)] = true;
        cellByName.put(name, cells[i]);
      }
    }
    others = cellByName.size();
  }

  void pickKey(byte[] key, @Nullable Object[] row) {
    int start = Keys.GROUP_BYTES;
    for (int i = 0; i < cellByKeyPosition.length; i++) {
      int end = KeyReader.end(key, start, keyTypes[i]);
      if (cellByKeyPosition[i] != UNWANTED) {
        row[cellByKeyPosition[i]] = KeyReader.readPlain(key, start, end, keyTypes[i]);
      }
      start = end;
    }
  }

  void pickOthers(byte[] data, int start, int end, @Nullable Object[] row) {
    ByteReader in = new ByteReader(data, start, end - start);
    for (int left = others; left > 0; ) {
      ValueCodec.skipUnwanted(in, isWanted);
      if (!in.hasMore()) {
        break;
      }
      int number = in.readVarint();
      int cell =
          number == AttributeNames.UNDECLARED
              ? cellByName.getOrDefault(in.readString(), UNWANTED)
              : cellByNumber[number];
      if (cell == UNWANTED) {
        ValueCodec.skip(in);
      } else {
        row[cell] = ValueCodec.readPlain(in);
        left--;
      }
    }
  }
}
