package io.keyway.engine.lsm;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.mapdb.DataInput2;
import org.mapdb.DataOutput2;
import org.mapdb.serializer.GroupSerializerObjectArray;

/**
 * How a segment's {@code SortedTableMap} stores its nodes. Each holds one pair: a block's last key,
 * and the block.
 */
abstract class NodeFormat<T> extends GroupSerializerObjectArray<T> {

  static final NodeFormat<byte[]> KEYS = new KeyFormat();
  static final NodeFormat<Supplier<ByteBuffer>> BLOCKS = new BlockFormat();

  @Override
  public final Object[] valueArrayDeserialize(DataInput2 in, int size) throws IOException {
    if (size != 1) {
      throw new IOException("a node claims " + size + " blocks");
    }
    return new Object[] {deserialize(in, -1)};
  }

  @Override
  public final T valueArrayBinaryGet(DataInput2 in, int size, int position) throws IOException {
    return deserialize(in, -1);
  }

  private static final class KeyFormat extends NodeFormat<byte[]> {
    @Override
    public void serialize(DataOutput2 out, byte[] key) throws IOException {
      out.writeShort(key.length);
      out.write(key);
    }

    @Override
    public byte[] deserialize(DataInput2 in, int available) throws IOException {
      DataInput2.ByteBuffer mapped = (DataInput2.ByteBuffer) in;
      byte[] key = new byte[in.readUnsignedShort()];
      mapped.buf.get(mapped.pos, key);
      return key;
    }

    @Override
    public int compare(byte[] a, byte[] b) {
      return Keys.compare(a, a.length, b, b.length);
    }
  }

  private static final class BlockFormat extends NodeFormat<Supplier<ByteBuffer>> {
    @Override
    public void serialize(DataOutput2 out, Supplier<ByteBuffer> block) throws IOException {
      byte[] bytes = block.get().array();
      out.writeInt(bytes.length);
      out.write(bytes);
    }

    /** Reads the block lazily, since MapDB's iterators also load the neighbouring nodes. */
    @Override
    public Supplier<ByteBuffer> deserialize(DataInput2 in, int available) {
      DataInput2.ByteBuffer mapped = (DataInput2.ByteBuffer) in;
      return () ->
          mapped.buf.slice(mapped.pos + Integer.BYTES, Nodes.blockLength(mapped.buf, mapped.pos));
    }
  }
}
