package io.keyway.engine.dynamo;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableDetails;
import io.keyway.engine.store.UnindexedItems;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What Keyway's DDL declared about a table and DynamoDB has no place to store.
 *
 * @param identity the table's id, so that a new table of the same name does not inherit this
 * @param open whether the table was made elsewhere, so that it may have more than these columns
 * @param indexOrder the indexes in the order that CREATE TABLE listed them
 * @param skipped by index, the items that its backfill left out for an unusable key
 * @param standardDates by date column, whether Keyway knows all its text to be in the standard
 *     spelling. An earlier Keyway leaves this empty, and empties it whenever it edits the item
 * @param keysTogether by index, the key for which keys_together was declared, so that another index
 *     of the same name does not inherit it
 */
record Declaration(
    String identity,
    boolean open,
    List<Column> columns,
    List<String> indexOrder,
    Map<String, List<UnindexedItems>> skipped,
    Map<String, Boolean> standardDates,
    Map<String, List<String>> keysTogether,
    TableDetails details) {

  static Declaration none(String identity) {
    return new Declaration(
        identity, true, List.of(), List.of(), Map.of(), Map.of(), Map.of(), TableDetails.NONE);
  }

  /** For a table that Keyway has just created, and so is empty. */
  static Declaration created(String identity, Table table) {
    Map<String, Boolean> dates = new TreeMap<>();
    table.columns().stream()
        .filter(c -> c.type().holdsDates())
        .forEach(c -> dates.put(c.name(), true));
    List<String> order = table.indexes().stream().map(Index::name).toList();
    Map<String, List<String>> together = new TreeMap<>();
    table.indexes().stream()
        .filter(Index::keysTogether)
        .forEach(i -> together.put(i.name(), i.key()));
    return new Declaration(
        identity, false, table.columns(), order, Map.of(), dates, together, table.details());
  }

  /** A copy with the named column replaced by {@code column}, or removed if that is null. */
  Declaration with(String name, @Nullable Column column) {
    List<Column> changed = new ArrayList<>(columns);
    changed.removeIf(old -> old.name().equals(name));
    if (column != null) {
      changed.add(column);
    }
    // Items may have held the attribute before it was declared.
    Map<String, Boolean> dates = new TreeMap<>(standardDates);
    dates.remove(name);
    if (column != null && column.type().holdsDates()) {
      dates.put(name, false);
    }
    return new Declaration(
        identity, open, changed, indexOrder, skipped, dates, keysTogether, details);
  }

  /** A copy in which a column has changed, keeping its place. No item's value has changed. */
  Declaration altering(Column from, Column to) {
    int place = Lists.transform(columns, Column::name).indexOf(from.name());
    if (place < 0) {
      return with(to.name(), to);
    }
    List<Column> changed = new ArrayList<>(columns);
    changed.set(place, to);
    Map<String, Boolean> dates =
        from.name().equals(to.name()) && from.type().equals(to.type())
            ? standardDates
            : with(from.name(), null).with(to.name(), to).standardDates;
    return new Declaration(
        identity, open, changed, indexOrder, skipped, dates, keysTogether, details);
  }

  Declaration withSkipped(String index, List<UnindexedItems> unindexed) {
    Map<String, List<UnindexedItems>> changed = new TreeMap<>(skipped);
    changed.compute(index, (name, old) -> unindexed.isEmpty() ? null : unindexed);
    return new Declaration(
        identity, open, columns, indexOrder, changed, standardDates, keysTogether, details);
  }

  Declaration withStandardDates(Map<String, Boolean> found) {
    Map<String, Boolean> dates = new TreeMap<>(standardDates);
    dates.putAll(found);
    return new Declaration(
        identity, open, columns, indexOrder, skipped, dates, keysTogether, details);
  }

  /** A copy that says of the index what its own {@link Index#keysTogether} does. */
  Declaration withKeysTogether(Index index) {
    Map<String, List<String>> changed = new TreeMap<>(keysTogether);
    changed.compute(index.name(), (name, old) -> index.keysTogether() ? index.key() : null);
    return new Declaration(
        identity, open, columns, indexOrder, skipped, standardDates, changed, details);
  }

  /** A copy that says nothing of the index of this name. */
  Declaration withoutIndex(String index) {
    return new Declaration(
        identity,
        open,
        columns,
        indexOrder,
        Maps.filterKeys(skipped, name -> !name.equals(index)),
        standardDates,
        Maps.filterKeys(keysTogether, name -> !name.equals(index)),
        details);
  }

  Declaration withDetails(TableDetails changed) {
    return new Declaration(
        identity, open, columns, indexOrder, skipped, standardDates, keysTogether, changed);
  }

  /** An index that the service described, with what was declared about it. */
  Index applyTo(Index index) {
    return index.withKeysTogether(
        index.kind() != Index.Kind.TABLE && index.key().equals(keysTogether.get(index.name())));
  }
}
