package io.keyway.engine.model;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An attribute's value. Equal values are {@code equals}: numbers drop their trailing zeros. */
public sealed interface Value {
  AttributeType type();

  /** Wraps a <i>plain</i> value: a String, a Long or a BigDecimal, or already a Value. */
  static Value of(Object plain) {
    if (plain instanceof String text) {
      return new S(text);
    }
    if (plain instanceof BigDecimal number) {
      return new N(number);
    }
    return plain instanceof Long whole ? new N(BigDecimal.valueOf(whole)) : (Value) plain;
  }

  record S(String value) implements Value {
    @Override
    public AttributeType type() {
      return AttributeType.S;
    }
  }

  record N(BigDecimal value) implements Value {
    public N {
      value = value.stripTrailingZeros();
    }

    @Override
    public AttributeType type() {
      return AttributeType.N;
    }
  }

  record B(Bytes value) implements Value {
    @Override
    public AttributeType type() {
      return AttributeType.B;
    }
  }

  record Bool(boolean value) implements Value {
    @Override
    public AttributeType type() {
      return AttributeType.BOOL;
    }
  }

  record Null() implements Value {
    @Override
    public AttributeType type() {
      return AttributeType.NULL;
    }
  }

  record L(List<Value> values) implements Value {
    @Override
    public AttributeType type() {
      return AttributeType.L;
    }
  }

  record M(Map<String, Value> values) implements Value {
    @Override
    public AttributeType type() {
      return AttributeType.M;
    }
  }

  record SS(Set<S> values) implements Value {
    @Override
    public AttributeType type() {
      return AttributeType.SS;
    }
  }

  record NS(Set<N> values) implements Value {
    @Override
    public AttributeType type() {
      return AttributeType.NS;
    }
  }

  record BS(Set<B> values) implements Value {
    @Override
    public AttributeType type() {
      return AttributeType.BS;
    }
  }
}
