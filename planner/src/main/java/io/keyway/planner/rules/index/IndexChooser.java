package io.keyway.planner.rules.index;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Index;
import io.keyway.engine.store.Statistics;
import io.keyway.planner.api.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Index choice, as a pure function of a request, its values, the table's statistics and the
 * settings. The constructor does what depends only on the request, so a prepared statement does
 * that once; {@link #choose} does the rest, and remembers a winner that is certain to be the same
 * next time.
 */
public final class IndexChooser {

  private final ReadRequest request;
  private final List<Index> indexes;
  private final KeyedPaths keyed;
  private final List<AccessPath> scans;
  private final @Nullable AccessPath singleGet;

  /** For each OR whose sides need different indexes, the keyed paths of each side. */
  private final List<List<KeyedPaths>> unions = new ArrayList<>();

  /**
   * The winner of a choice that no value had a say in. It stands until the next commit, for the
   * same settings and limit.
   *
   * @param winner its position among the keyed candidates
   */
  private record Settled(
      long version, Settings settings, double limit, Statistics table, int winner) {}

  /** Threads may race to replace it, which is harmless. */
  private @Nullable Settled settled;

  public IndexChooser(ReadRequest request) {
    this.request = request;
    this.indexes =
        request.table().lookupKeys().stream()
            .sorted(comparing((Index i) -> i.kind() != Index.Kind.TABLE).thenComparing(Index::name))
            .toList();
    this.keyed = new KeyedPaths(request, indexes);
    this.scans =
        indexes.stream()
            .filter(index -> index.kind() != Index.Kind.UNIQUE)
            .map(index -> new AccessPath(request, index, null))
            .toList();
    this.singleGet = keyed.exact().stream().filter(this::isSingleGet).findFirst().orElse(null);
    request.unions().forEach(this::addUnion);
  }

  public ReadRequest request() {
    return request;
  }

  /** Every path that a choice can hold. */
  public List<AccessPath> paths() {
    Stream<KeyedPaths> all = Stream.concat(Stream.of(keyed), unions.stream().flatMap(List::stream));
    return Stream.concat(all.flatMap(KeyedPaths::all), scans.stream()).toList();
  }

  public boolean hasKeyedPath() {
    return !keyed.exact().isEmpty();
  }

  /**
   * The get of one item, if the request allows it. Nothing can beat that, so no rule need be asked.
   */
  public @Nullable AccessPath singleGet(TableStatistics statistics) {
    return singleGet != null && singleGet.firstMixedDate(statistics) == null ? singleGet : null;
  }

  public Choice choose(Bindings bindings, TableStatistics statistics, Settings settings) {
    long version = statistics.version();
    double limit = bindings.limit();
    Settled known = settled;
    boolean stands =
        known != null
            && known.version() == version
            && known.settings().equals(settings)
            && known.limit() == limit;
    Statistics table =
        known != null && stands ? known.table() : statistics.of(request.table().primary());
    Facts facts = new Facts(bindings, statistics, settings, table, limit);
    List<Candidate> candidates = keyed.candidates(facts);
    if (known != null && stands && areTypical(candidates)) {
      return new Choice(this, facts, candidates, List.of(candidates.get(known.winner())));
    }
    return singleGet(statistics) != null
        ? new Choice(this, facts, candidates, candidates.subList(0, 1))
        : askRules(candidates, facts, version);
  }

  private static boolean areTypical(List<Candidate> candidates) {
    for (int i = 0; i < candidates.size(); i++) {
      if (!candidates.get(i).isTypical()) {
        return false;
      }
    }
    return true;
  }

  private Choice askRules(List<Candidate> candidates, Facts facts, long version) {
    Candidate best = best(candidates);
    boolean settles = version >= 0 && unions.isEmpty();
    for (int i = 0; i < scans.size() && request.joinKeys().isEmpty(); i++) {
      Candidate scan = new Candidate(scans.get(i), facts);
      if (best == null || !best.path().isKeyed() || CostRule.mayPrefer(scan, best)) {
        best = better(best, scan);
      }
      settles &= scan.isTypical();
    }
    if (settles && best != null && best.path().isKeyed() && areTypical(candidates)) {
      settled =
          new Settled(
              version, facts.settings(), facts.limit(), facts.table(), candidates.indexOf(best));
    }
    Choice choice = new Choice(this, facts, candidates, best == null ? List.of() : List.of(best));
    for (List<KeyedPaths> sides : unions) {
      Choice union = new Choice(this, facts, candidates, readsOf(sides, facts));
      if (!union.isRefused() && CostRule.prefersUnion(union, choice, facts)) {
        choice = union;
      }
    }
    return choice;
  }

  /** A scan of the table and of each index. */
  List<Candidate> scans(Facts facts) {
    return scans.stream().map(scan -> new Candidate(scan, facts)).toList();
  }

  /** The keyed paths that serve just one side of an OR. */
  List<Candidate> sideCandidates(Facts facts) {
    return unions.stream()
        .flatMap(List::stream)
        .flatMap(side -> side.candidates(facts).stream())
        .toList();
  }

  boolean hasAllowedUnion(Facts facts) {
    return unions.stream().anyMatch(sides -> !readsOf(sides, facts).isEmpty());
  }

  /** The best of the candidates that no rule forbids; null if there is none. */
  static @Nullable Candidate best(List<Candidate> candidates) {
    Candidate best = null;
    for (int i = 0; i < candidates.size(); i++) {
      best = better(best, candidates.get(i));
    }
    return best;
  }

  private static @Nullable Candidate better(@Nullable Candidate best, Candidate rival) {
    return IndexRules.forbidding(rival) == null && (best == null || IndexRules.beats(rival, best))
        ? rival
        : best;
  }

  /** The best read for each side of an OR; none at all if some side has no allowed key. */
  private static List<Candidate> readsOf(List<KeyedPaths> sides, Facts facts) {
    List<Candidate> reads = new ArrayList<>();
    double wanted = facts.limit();
    for (KeyedPaths side : sides) {
      Candidate best = best(side.candidates(facts));
      if (best == null) {
        return List.of();
      }
      if (best.stopsEarly()) {
        // The sides are read in turn, so each is priced for the rows that are still wanted.
        best = new Candidate(best.path(), facts.withLimit(wanted));
        wanted -= best.rows();
      }
      reads.add(best);
    }
    return reads;
  }

  private boolean isSingleGet(AccessPath path) {
    KeyMatch key = requireNonNull(path.key());
    return path.isGet()
        && path.isTable()
        && request.hint().index() == null
        && key.alternatives().size() == 1
        && !key.uses(c -> c.source() == Condition.Source.JOIN || (c.isList() && c.listed() > 1));
  }

  private void addUnion(List<ReadRequest> sides) {
    List<KeyedPaths> paths = sides.stream().map(side -> new KeyedPaths(side, indexes)).toList();
    // A union of reads that the other conditions give anyway would only repeat one of them.
    if (paths.stream().allMatch(side -> side.exact().stream().anyMatch(this::isNew))) {
      unions.add(paths);
    }
  }

  private boolean isNew(AccessPath side) {
    return keyed.exact().stream().noneMatch(path -> path.index().equals(side.index()));
  }
}
