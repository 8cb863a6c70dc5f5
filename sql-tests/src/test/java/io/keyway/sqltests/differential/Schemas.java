package io.keyway.sqltests.differential;

import io.keyway.sqltests.differential.Table.Index;
import io.keyway.sqltests.differential.Table.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Makes random tables. */
final class Schemas {
  private final Dice dice;
  private final boolean plain;

  /** Another program would not keep the guards of a unique key. */
  private final boolean mayBeUnique;

  private final List<Column> columns = new ArrayList<>();

  /** With {@code manyDates}, about half of the columns are dates. */
  Schemas(Dice dice, Repertoire repertoire, boolean manyDates) {
    this.plain = repertoire == Repertoire.PLAIN;
    this.mayBeUnique = !plain && !manyDates;
    this.dice = dice;
    columns.add(new Column("c0", Type.VARCHAR));
    columns.add(new Column("c1", Type.INTEGER));
    for (int i = 2; i < 7; i++) {
      Type type = dice.percent(20) ? Type.VARCHAR : dice.pick(List.of(Type.values()));
      if (manyDates && dice.percent(60)) {
        type = dice.pick(List.of(Type.TIMESTAMP, Type.TIMESTAMP, Type.DATE, Type.TIME));
      }
      boolean barred = type == Type.VARBINARY && repertoire == Repertoire.NO_BINARIES;
      columns.add(new Column("c" + i, barred ? Type.VARCHAR : type));
    }
  }

  Table table(String name) {
    Key primary = key(1, dice.percent(80) ? 1 : 0);
    List<Index> indexes = new ArrayList<>();
    if (!primary.sort().isEmpty()) {
      for (Column sort : dice.some(outside(primary.columns()), dice.between(0, 2))) {
        Key key = new Key(primary.partition(), List.of(sort));
        indexes.add(index("lsi" + indexes.size(), Kind.LOCAL, key, primary));
      }
    }
    for (int left = dice.between(2, 4); left > 0; left--) {
      Key key =
          !plain && dice.percent(25) ? key(dice.between(1, 3), dice.between(1, 3)) : simpleKey();
      Kind kind = !plain && dice.percent(35) ? Kind.LATE : Kind.GLOBAL;
      indexes.add(index("gsi" + indexes.size(), kind, key, primary));
    }
    Set<Column> notNull = Set.copyOf(dice.some(columns, dice.between(0, 3)));
    return new Table(
        name,
        columns,
        notNull,
        primary,
        indexes,
        mayBeUnique && dice.percent(50) ? List.of(key(dice.between(2, 3), 0)) : List.of());
  }

  private Key simpleKey() {
    return key(1, dice.percent(70) ? 1 : 0);
  }

  private Key key(int partition, int sort) {
    List<Column> chosen = dice.some(columns, partition + sort);
    return new Key(chosen.subList(0, partition), chosen.subList(partition, chosen.size()));
  }

  private Index index(String name, Kind kind, Key key, Key primary) {
    List<Column> keyed = new ArrayList<>(key.columns());
    keyed.addAll(primary.columns());
    List<Column> included = dice.some(outside(keyed), dice.between(0, 2));
    String narrow =
        included.isEmpty() ? "PROJECTION KEYS_ONLY" : "INCLUDE (" + Column.names(included) + ")";
    return new Index(name, kind, key, dice.percent(35) ? "PROJECTION ALL" : narrow);
  }

  private List<Column> outside(List<Column> taken) {
    return columns.stream().filter(column -> !taken.contains(column)).toList();
  }
}
