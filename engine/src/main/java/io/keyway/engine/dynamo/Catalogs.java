package io.keyway.engine.dynamo;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.ForwardingMap;
import io.keyway.engine.model.Catalog;
import io.keyway.engine.model.Constraint;
import io.keyway.engine.model.GuardTable;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.LazyTables;
import io.keyway.engine.model.Sequence;
import io.keyway.engine.model.SqlState;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.TableDetails;
import io.keyway.engine.model.View;
import io.keyway.engine.request.ItemChange;
import io.keyway.engine.store.Meter;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.dynamodb.model.TableStatus;

/** The account's tables as a catalog: names at once, each definition when it is first asked for. */
final class Catalogs {
  /** No table or index gets an id from here on. Those are for designs that are only tried out. */
  static final int UNUSED_IDS = 1 << 30;

  private static final Duration LIFE = Duration.ofMinutes(1);
  private static final Duration LIFE_WHILE_BACKFILLING = Duration.ofSeconds(2);

  private final Service service;
  private final TableRequests tables;
  private final Declarations declarations;
  private final Reader reader;
  private final InstantSource clock;
  private final Map<List<Object>, Integer> ids = new ConcurrentHashMap<>();
  private final Map<Integer, String> owners = new ConcurrentHashMap<>();
  private final AtomicInteger nextId = new AtomicInteger(1);
  private final AtomicLong invalidations = new AtomicLong();
  private final AtomicLong uniqueKeyChanges = new AtomicLong();

  /** By the table's id. A sample outlasts the descriptions, since it costs capacity. */
  private final Map<Integer, TableSample> samples = new ConcurrentHashMap<>();

  /** Tables made here, which the service's list may lag behind. */
  private final Set<String> made = ConcurrentHashMap.newKeySet();

  private long version;
  private volatile @Nullable Listing listing;

  Catalogs(
      Service service,
      TableRequests tables,
      Declarations declarations,
      Reader reader,
      InstantSource clock) {
    this.service = service;
    this.tables = tables;
    this.declarations = declarations;
    this.reader = reader;
    this.clock = clock;
  }

  Catalog current() {
    return listing().catalog;
  }

  /** The table's description in the latest listing, however old that is. */
  DescribedTable described(String name) {
    Listing last = listing;
    return (last == null ? listing() : last).described(name);
  }

  DescribedTable latest(String name) {
    return listing().described(name);
  }

  /** The table that has this index, which came from a catalog of this store; null if it is gone. */
  @Nullable Table owner(Index index) {
    String name = owners.get(index.id());
    Table table = name == null ? null : current().tables().get(name);
    return table != null && table.indexes().stream().anyMatch(i -> i.id() == index.id())
        ? table
        : null;
  }

  /** Makes the catalog table, unless it is known to be there. */
  void prepareDeclarations(Meter meter) {
    if (!hasDeclarations()) {
      declarations.prepare(meter);
      noteMade(declarations.table());
    }
  }

  boolean hasDeclarations() {
    return listing().declared;
  }

  void invalidate() {
    invalidations.incrementAndGet();
  }

  /** Has every later statement of this process see a table's new unique keys. */
  void noteUniqueKeysChanged() {
    invalidate();
    uniqueKeyChanges.incrementAndGet();
  }

  long uniqueKeyChanges() {
    return uniqueKeyChanges.get();
  }

  void noteMade(String name) {
    made.add(name);
  }

  void noteDropped(String name) {
    made.remove(name);
  }

  void forgetSample(Table table) {
    samples.remove(table.primary().id());
  }

  /** Gives a sampled table a column for each attribute that is written to it. */
  void learn(List<ItemChange> steps) {
    for (ItemChange step : steps) {
      Item item = step.after();
      if (item != null) {
        learn(step.table(), item);
      }
    }
  }

  void learn(Table table, Item item) {
    int id = table.primary().id();
    TableSample sample = samples.get(id);
    if (sample != null && sample.lacksAttributeOf(item)) {
      samples.computeIfPresent(id, (same, old) -> old.plus(List.of(item)));
      invalidate();
    }
  }

  /** Runs requests. If one is refused as it would be after a change of schema, looks again. */
  <T> T watching(Supplier<T> requests) {
    try {
      return requests.get();
    } catch (KeywayException e) {
      if (e.state() == SqlState.UNKNOWN_TABLE
          || e.state() == SqlState.UNKNOWN_INDEX
          || Errors.is(e, "Validation")) {
        invalidate();
      }
      throw e;
    }
  }

  private Listing listing() {
    Listing last = listing;
    return last != null && last.isFresh() ? last : relist();
  }

  private synchronized Listing relist() {
    Listing last = listing;
    if (last == null || !last.isFresh()) {
      last = new Listing(++version);
      listing = last;
    }
    return last;
  }

  /** Null if there is no such table. */
  private @Nullable DescribedTable describe(String name, boolean declared) {
    TableDescription description = tables.find(name, Meter.NONE);
    if (description == null || description.tableStatus() == TableStatus.DELETING) {
      return null;
    }
    if (description.tableStatus() == TableStatus.CREATING) {
      // It cannot be read yet, and whoever is creating it may not have declared its columns.
      tables.awaitUsable(name, Meter.NONE);
    }
    String identity = TableDescriptions.identity(description);
    long itemCount = requireNonNullElse(description.itemCount(), 0L);
    List<Index> indexes =
        TableDescriptions.indexes(
            description,
            index -> ids.computeIfAbsent(List.of(name, identity, index), absent -> newId(name)));
    String ttl = tables.ttl(name);
    Declaration declaration =
        declared ? declarations.of(name, identity) : Declaration.none(identity);
    return new DescribedTable(
        description,
        indexes.stream().map(declaration::applyTo).toList(),
        ttl,
        declaration,
        keys -> sample(keys, itemCount));
  }

  private int newId(String table) {
    int id = nextId.getAndIncrement();
    owners.put(id, table);
    return id;
  }

  private TableSample sample(Table keys, long itemCount) {
    TableSample sample = samples.get(keys.primary().id());
    if (sample == null || sample.types().isEmpty()) {
      try {
        sample = TableSample.take(reader, keys, itemCount, service.options().sampleSize());
      } catch (KeywayException e) {
        if (e.state() != SqlState.NOT_ALLOWED) {
          throw e;
        }
        sample = TableSample.NONE;
      }
      samples.put(keys.primary().id(), sample);
    }
    return sample;
  }

  /**
   * The tables at one time. Going through all of them leaves out those that cannot be described.
   */
  private final class Listing extends LazyTables {
    private final long validity = invalidations.get();
    private final Set<String> names = new ConcurrentSkipListSet<>(made);
    private final Map<String, DescribedTable> fetched = new ConcurrentHashMap<>();
    private final boolean declared;
    private final Supplier<Map<String, TableDetails>> details =
        Suppliers.memoize(declarations::details);
    private final Catalog catalog;
    private final Instant madeAt = clock.instant();
    private volatile Duration life = LIFE;

    Listing(long version) {
      DynamoOptions options = service.options();
      boolean named = !options.tables().isEmpty();
      List<String> listed = named ? options.tables() : tables.names();
      names.addAll(listed);
      names.removeIf(GuardTable::isNameOfOne);
      // From now on the list speaks for these, and will show if another client drops one.
      listed.forEach(made::remove);
      Map<String, View> views =
          names.remove(options.catalogTable()) || named ? declarations.views() : null;
      declared = views != null;
      Supplier<Map<String, Sequence>> sequences =
          Suppliers.memoize(() -> declared ? declarations.sequences() : Map.of());
      // Few statements name a sequence, so they are read only when one does.
      Map<String, Sequence> lazy =
          new ForwardingMap<>() {
            @Override
            protected Map<String, Sequence> delegate() {
              return sequences.get();
            }
          };
      catalog = new Catalog(version, UNUSED_IDS, this, views == null ? Map.of() : views, lazy);
    }

    @Override
    public List<Constraint> declaredConstraints(String table) {
      return declared
          ? details.get().getOrDefault(table, TableDetails.NONE).constraints()
          : List.of();
    }

    boolean isFresh() {
      return validity == invalidations.get() && clock.instant().isBefore(madeAt.plus(life));
    }

    DescribedTable described(String name) {
      DescribedTable known = fetched.get(name);
      if (known != null) {
        return known;
      }
      DescribedTable found = describe(name, declared);
      if (found == null) {
        names.remove(name);
        made.remove(name);
        invalidate();
        throw TableRequests.gone(name);
      }
      if (found.table().indexes().stream().anyMatch(index -> index.state() != Index.State.ACTIVE)) {
        life = LIFE_WHILE_BACKFILLING;
      }
      return requireNonNullElse(fetched.putIfAbsent(name, found), found);
    }

    @Override
    public boolean isFetched(String table) {
      return fetched.containsKey(table);
    }

    @Override
    public @Nullable Table get(@Nullable Object name) {
      return name instanceof String exact && names.contains(exact)
          ? described(exact).table()
          : null;
    }

    @Override
    protected Set<String> names() {
      return names;
    }

    @Override
    protected Map<String, Table> all() {
      Map<String, Table> all = new TreeMap<>();
      service
          .workers()
          .map(List.copyOf(names), this::ifPossible)
          .forEach(found -> found.ifPresent(table -> all.put(table.name(), table)));
      return Collections.unmodifiableMap(all);
    }

    private Optional<Table> ifPossible(String name) {
      try {
        return Optional.of(described(name).table());
      } catch (KeywayException e) {
        if (e.state() == SqlState.UNKNOWN_TABLE || e.state() == SqlState.NOT_ALLOWED) {
          return Optional.empty();
        }
        throw e;
      }
    }
  }
}
