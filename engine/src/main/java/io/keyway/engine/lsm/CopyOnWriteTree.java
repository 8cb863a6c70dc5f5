package io.keyway.engine.lsm;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A B+tree of keys, which one thread writes while any number read. A leaf's keys never change: a
 * write that adds one replaces the leaf. A revision is immutable, and links to those before it, so
 * it is set in place. Either way, a reader sees at least every write that ended before its search
 * began.
 *
 * <p>A node keeps its keys' groups in an array, and a leaf their hashes, so that a search seldom
 * has to fetch a key. In a skip list each step missed the processor's cache three times.
 */
final class CopyOnWriteTree {
  private static final int LEAF_KEYS = 32;
  private static final int BRANCH_KEYS = 64;

  private abstract static class Node {
    final long[] groups;
    final byte[][] keys;

    Node(long[] groups, byte[][] keys) {
      this.groups = groups;
      this.keys = keys;
    }

    /** How many of its keys are below this one; with {@code orEqual}, at or below it. */
    final int rank(byte[] key, long group, boolean orEqual) {
      int low = 0;
      int high = groups.length;
      while (low < high) {
        int middle = (low + high) >>> 1;
        long other = groups[middle];
        boolean below =
            other == group
                ? Keys.compare(keys[middle], keys[middle].length, key, key.length)
                    < (orEqual ? 1 : 0)
                : other + Long.MIN_VALUE < group + Long.MIN_VALUE;
        if (below) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }
  }

  /**
   * The entries from {@code lower} up to {@code upper}, where the next leaf starts. Null is no
   * bound.
   */
  static final class Leaf extends Node {
    final Memtable.Revision[] values;
    final byte @Nullable [] lower;
    final byte @Nullable [] upper;
    private final int[] hashes;

    private Leaf(
        long[] groups,
        byte[][] keys,
        int[] hashes,
        Memtable.Revision[] values,
        byte @Nullable [] lower,
        byte @Nullable [] upper) {
      super(groups, keys);
      this.hashes = hashes;
      this.values = values;
      this.lower = lower;
      this.upper = upper;
    }

    int size() {
      return values.length;
    }

    byte[] key(int position) {
      return keys[position];
    }

    /** How many of its keys are below this one. */
    int countBelow(byte[] key) {
      return rank(key, Keys.group(key), false);
    }

    /**
     * Touches a group's keys in a tight loop, where the processor can wait for many at once, as a
     * search cannot.
     */
    int prefetch(long group) {
      int bytes = 0;
      for (int i = 0; i < groups.length; i++) {
        if (groups[i] == group) {
          bytes += keys[i].length;
        }
      }
      return bytes;
    }

    private int positionOf(byte[] key, int hash) {
      for (int i = 0; i < hashes.length; i++) {
        if (hashes[i] == hash && Arrays.equals(keys[i], key)) {
          return i;
        }
      }
      return -1;
    }

    /**
     * A copy that has {@code added} unset places at {@code at}, where {@code removed} entries were.
     */
    private Leaf spliced(int at, int removed, int added) {
      int size = size() - removed + added;
      Leaf copy =
          new Leaf(
              new long[size],
              new byte[size][],
              new int[size],
              new Memtable.Revision[size],
              lower,
              upper);
      copyTo(copy, 0, 0, at);
      copyTo(copy, at + removed, at + added, size - at - added);
      return copy;
    }

    private void copyTo(Leaf target, int from, int to, int count) {
      System.arraycopy(groups, from, target.groups, to, count);
      System.arraycopy(keys, from, target.keys, to, count);
      System.arraycopy(hashes, from, target.hashes, to, count);
      System.arraycopy(values, from, target.values, to, count);
    }

    /** Some of its entries. */
    private Leaf part(int from, int to, byte @Nullable [] least, byte @Nullable [] limit) {
      return new Leaf(
          Arrays.copyOfRange(groups, from, to),
          Arrays.copyOfRange(keys, from, to),
          Arrays.copyOfRange(hashes, from, to),
          Arrays.copyOfRange(values, from, to),
          least,
          limit);
    }

    /** The last step after a splice: final fields publish what is in the arrays by then. */
    private Leaf published() {
      return new Leaf(groups, keys, hashes, values, lower, upper);
    }
  }

  /** Each key is the least that the child after it may hold. */
  private static final class Branch extends Node {
    final Node[] children;

    Branch(long[] groups, byte[][] keys, Node[] children) {
      super(groups, keys);
      this.children = children;
    }

    Branch part(int from, int to) {
      return new Branch(
          Arrays.copyOfRange(groups, from, to),
          Arrays.copyOfRange(keys, from, to),
          Arrays.copyOfRange(children, from, to + 1));
    }
  }

  /** What a node has become that grew too large: two, with the key between them. */
  private static final class Split extends Node {
    final Node left;
    final Node right;

    Split(Node left, byte[] key, Node right) {
      super(new long[] {Keys.group(key)}, new byte[][] {key});
      this.left = left;
      this.right = right;
    }
  }

  private static final Leaf EMPTY =
      new Leaf(new long[0], new byte[0][], new int[0], new Memtable.Revision[0], null, null);

  /** Set after each write, changed or not, which orders the write before the writer's next read. */
  private volatile Node root = EMPTY;

  @SuppressWarnings("ReferenceEquality") // Every write replaces the first leaf.
  boolean isUntouched() {
    return root == EMPTY;
  }

  Memtable.@Nullable Revision get(byte[] key) {
    Leaf leaf = leafAt(key, true);
    int position = leaf.size() == 0 ? -1 : leaf.positionOf(key, hashOf(key));
    return position < 0 ? null : leaf.values[position];
  }

  /** The leaf that would hold a key; unless {@code inclusive}, the keys just below it. */
  Leaf leafAt(byte[] key, boolean inclusive) {
    long group = Keys.group(key);
    Node node = root;
    while (node instanceof Branch branch) {
      node = branch.children[branch.rank(key, group, inclusive)];
    }
    return (Leaf) node;
  }

  /** Replaces a key's value by a function of it. Null stands for no entry. */
  void update(byte[] key, UnaryOperator<Memtable.@Nullable Revision> change) {
    Node top = update(root, key, Keys.group(key), change);
    root =
        top instanceof Split split
            ? new Branch(split.groups, split.keys, new Node[] {split.left, split.right})
            : top;
  }

  private static Node update(
      Node node, byte[] key, long group, UnaryOperator<Memtable.@Nullable Revision> change) {
    if (!(node instanceof Branch branch)) {
      return updateLeaf((Leaf) node, key, group, change);
    }
    int at = branch.rank(key, group, true);
    Node child = update(branch.children[at], key, group, change);
    if (child instanceof Split split) {
      return grown(branch, at, split);
    }
    if (child != branch.children[at]) {
      branch.children[at] = child;
    }
    return branch;
  }

  private static Node grown(Branch old, int at, Split split) {
    int size = old.keys.length + 1;
    Branch wider = old.part(0, size);
    System.arraycopy(old.groups, at, wider.groups, at + 1, size - at - 1);
    System.arraycopy(old.keys, at, wider.keys, at + 1, size - at - 1);
    System.arraycopy(old.children, at + 1, wider.children, at + 2, size - at - 1);
    wider.groups[at] = split.groups[0];
    wider.keys[at] = split.keys[0];
    wider.children[at] = split.left;
    wider.children[at + 1] = split.right;
    return size <= BRANCH_KEYS
        ? new Branch(wider.groups, wider.keys, wider.children)
        : new Split(wider.part(0, size / 2), wider.keys[size / 2], wider.part(size / 2 + 1, size));
  }

  private static Node updateLeaf(
      Leaf leaf, byte[] key, long group, UnaryOperator<Memtable.@Nullable Revision> change) {
    int hash = hashOf(key);
    int found = leaf.positionOf(key, hash);
    Memtable.Revision value = change.apply(found < 0 ? null : leaf.values[found]);
    if (value == null) {
      Leaf fewer = found < 0 ? leaf : leaf.spliced(found, 1, 0);
      return fewer.published();
    }
    if (found >= 0) {
      leaf.values[found] = value;
      return leaf;
    }
    int at = leaf.rank(key, group, false);
    Leaf more = leaf.spliced(at, 0, 1);
    more.groups[at] = group;
    more.keys[at] = key;
    more.hashes[at] = hash;
    more.values[at] = value;
    if (more.size() <= LEAF_KEYS) {
      return more.published();
    }
    int half = more.size() / 2;
    byte[] middle = more.keys[half];
    return new Split(
        more.part(0, half, leaf.lower, middle),
        middle,
        more.part(half, more.size(), middle, leaf.upper));
  }

  /** The keys of a group mostly differ at their ends, and a collision costs only a comparison. */
  private static int hashOf(byte[] key) {
    return Long.hashCode(Keys.group(key) * 31 + Keys.tail(key));
  }
}
