package io.keyway.engine.model;

/** DynamoDB's order of key values. Every sort in Keyway uses it, so indexes and sorts agree. */
public final class KeyOrder {
  private KeyOrder() {}

  /** Compares two strings, two numbers, two binaries or, for a unique key, two booleans. */
  public static int compare(Value a, Value b) {
    if (a instanceof Value.S x && b instanceof Value.S y) {
      return compare(x.value(), y.value());
    }
    if (a instanceof Value.N x && b instanceof Value.N y) {
      return x.value().compareTo(y.value());
    }
    if (a instanceof Value.B x && b instanceof Value.B y) {
      return x.value().compareTo(y.value());
    }
    if (a instanceof Value.Bool x && b instanceof Value.Bool y) {
      return Boolean.compare(x.value(), y.value());
    }
    throw new IllegalArgumentException(a.type() + " and " + b.type() + " have no key order");
  }

  /** Compares by UTF-8 bytes, which is code point order, without encoding either string. */
  public static int compare(String a, String b) {
    int shared = Math.min(a.length(), b.length());
    for (int i = 0; i < shared; i++) {
      char x = a.charAt(i);
      char y = b.charAt(i);
      if (x != y) {
        return rank(x) - rank(y);
      }
    }
    return a.length() - b.length();
  }

  /** Ranks surrogates above all other chars, as the code points that they encode are. */
  private static int rank(char c) {
    return Character.isSurrogate(c) ? c + Character.MIN_SUPPLEMENTARY_CODE_POINT : c;
  }
}
