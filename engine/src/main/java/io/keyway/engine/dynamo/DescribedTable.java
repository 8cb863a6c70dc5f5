package io.keyway.engine.dynamo;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.ForwardingList;
import io.keyway.engine.model.AttributeType;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Table;
import io.keyway.engine.store.IndexStatus;
import io.keyway.engine.store.ItemSample;
import io.keyway.engine.store.Statistics;
import io.keyway.engine.store.UnindexedItems;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** One table as the service described it, with its declaration or else a sample. */
final class DescribedTable {
  /** What a partition key is taken to hold, since the service does not say. */
  private static final int ENTRIES_PER_KEY = 10;

  private record Size(long items, long bytes) {
    static Size of(@Nullable Long items, @Nullable Long bytes) {
      return new Size(requireNonNullElse(items, 0L), requireNonNullElse(bytes, 0L));
    }
  }

  private final Declaration declaration;
  private final Table keys;
  private final Table table;
  private final Map<String, Size> indexSizes = new HashMap<>();
  private final Size size;
  private final Supplier<TableSample> sample;

  /**
   * {@code sampler} is given the table with its key columns alone, when columns are first needed.
   */
  DescribedTable(
      TableDescription description,
      List<Index> indexes,
      @Nullable String ttl,
      Declaration declaration,
      Function<Table, TableSample> sampler) {
    this.declaration = declaration;
    this.size = Size.of(description.itemCount(), description.tableSizeBytes());
    description
        .localSecondaryIndexes()
        .forEach(i -> indexSizes.put(i.indexName(), Size.of(i.itemCount(), i.indexSizeBytes())));
    description
        .globalSecondaryIndexes()
        .forEach(i -> indexSizes.put(i.indexName(), Size.of(i.itemCount(), i.indexSizeBytes())));
    List<String> order = declaration.indexOrder();
    List<Index> secondary =
        indexes.stream()
            .skip(1)
            .sorted(
                Comparator.comparingInt(
                        (Index i) ->
                            order.contains(i.name()) ? order.indexOf(i.name()) : order.size())
                    .thenComparing(Index::kind)
                    .thenComparing(Index::name))
            .toList();
    Table keysOnly = new Table(keyColumns(description, indexes), indexes.get(0), secondary, ttl);
    this.keys = keysOnly;
    this.sample =
        declaration.open()
            ? Suppliers.memoize(() -> sampler.apply(keysOnly))
            : () -> TableSample.NONE;
    Supplier<List<Column>> columns = Suppliers.memoize(this::columns);
    // Listing tables and indexes asks for no column, and so reads no item.
    List<Column> lazy =
        new ForwardingList<>() {
          @Override
          protected List<Column> delegate() {
            return columns.get();
          }
        };
    this.table =
        new Table(
            declaration.open() ? lazy : columns.get(),
            keys.primary(),
            secondary,
            ttl,
            declaration.details());
  }

  Table table() {
    return table;
  }

  Declaration declaration() {
    return declaration;
  }

  @Nullable Set<String> sampledColumns() {
    if (!declaration.open()) {
      return null;
    }
    Set<String> names =
        table.columns().stream().map(Column::name).collect(Collectors.toCollection(HashSet::new));
    declaration.columns().forEach(column -> names.remove(column.name()));
    return names;
  }

  List<UnindexedItems> knownUnindexedItems(Index index) {
    List<UnindexedItems> unindexed = new ArrayList<>(skipped(index));
    unindexed.addAll(sample.get().unindexed().getOrDefault(index.id(), List.of()));
    return unindexed;
  }

  /** The service's counts are hours old, so a whole small table's own may be better. */
  Statistics statistics(Index index) {
    Size said = size(index);
    Statistics seen = sample.get().whole().get(index.id());
    if (seen != null && seen.items() >= said.items()) {
      return seen;
    }
    boolean unique = index.kind() == Index.Kind.TABLE && index.sortKey().isEmpty();
    long partitionKeys = unique ? said.items() : Math.max(1, said.items() / ENTRIES_PER_KEY);
    return new Statistics(said.items(), said.bytes(), partitionKeys, Map.of());
  }

  ItemSample sampledItems() {
    return sample.get().items();
  }

  IndexStatus status(Index index) {
    Size said = size(index);
    return new IndexStatus(
        said.items(),
        said.bytes(),
        index.state() == Index.State.ACTIVE
            ? 100
            : Math.min(99, 100.0 * (double) said.items() / (double) Math.max(1, size.items())),
        skipped(index).stream()
            .filter(gap -> gap.absent() == 0)
            .mapToLong(UnindexedItems::items)
            .sum(),
        Duration.ZERO);
  }

  private Size size(Index index) {
    return index.kind() == Index.Kind.TABLE
        ? size
        : indexSizes.getOrDefault(index.name(), new Size(0, 0));
  }

  private List<UnindexedItems> skipped(Index index) {
    return index.kind() == Index.Kind.GSI
        ? declaration.skipped().getOrDefault(index.name(), List.of())
        : List.of();
  }

  private List<Column> columns() {
    Map<String, Column> all = new LinkedHashMap<>();
    if (declaration.open()) {
      keys.columns().forEach(column -> all.put(column.name(), column));
      sample
          .get()
          .types()
          .forEach(
              (name, types) -> all.putIfAbsent(name, Column.of(name, ColumnType.fitting(types))));
      for (Index index : keys.indexes()) {
        index
            .projection()
            .included()
            .forEach(name -> all.putIfAbsent(name, Column.of(name, ColumnType.fitting(Set.of()))));
      }
      String ttl = keys.ttl();
      if (ttl != null) {
        all.putIfAbsent(ttl, Column.of(ttl, ColumnType.of(ColumnType.Kind.DECIMAL)));
      }
    }
    declaration.columns().forEach(column -> all.put(column.name(), column));
    for (Column key : keys.columns()) {
      // An index that was added elsewhere may give an attribute another type than was declared.
      all.merge(
          key.name(),
          key,
          (declared, given) ->
              declared.type().kind().attributeType() != given.type().kind().attributeType()
                  ? given
                  : given.nullable() ? declared : declared.notNull());
    }
    return List.copyOf(all.values());
  }

  private static List<Column> keyColumns(TableDescription description, List<Index> indexes) {
    Map<String, AttributeType> types = new HashMap<>();
    description
        .attributeDefinitions()
        .forEach(
            d -> types.put(d.attributeName(), AttributeType.valueOf(d.attributeTypeAsString())));
    return indexes.stream()
        .flatMap(index -> index.key().stream())
        .distinct()
        .map(
            name ->
                Column.of(
                    name, ColumnType.fitting(Set.of(types.getOrDefault(name, AttributeType.S)))))
        .map(column -> indexes.get(0).isKey(column.name()) ? column.notNull() : column)
        .toList();
  }
}
