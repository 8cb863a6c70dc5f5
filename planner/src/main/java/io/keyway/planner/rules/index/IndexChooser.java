package io.keyway.planner.rules.index;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Index;
import io.keyway.planner.api.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Index choice, as a pure function of a request, its values, the table's statistics and the
 * settings. The constructor does what depends only on the request, so a prepared statement does
 * that once; {@link #choose} does the rest.
 */
public final class IndexChooser {

  private final ReadRequest request;
  private final List<Index> indexes;
  private final KeyedPaths keyed;
  private final List<AccessPath> scans;
  private final @Nullable AccessPath singleGet;

  /** For each OR whose sides need different indexes, the keyed paths of each side. */
  private final List<List<KeyedPaths>> unions = new ArrayList<>();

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
    Facts facts =
        new Facts(
            bindings,
            statistics,
            settings,
            statistics.of(request.table().primary()),
            bindings.limit());
    List<Candidate> candidates = keyed.candidates(facts);
    if (singleGet(statistics) != null) {
      return new Choice(this, facts, candidates, candidates.subList(0, 1));
    }
    Candidate best = best(candidates);
    for (int i = 0; i < scans.size() && request.joinKeys().isEmpty(); i++) {
      Candidate scan = new Candidate(scans.get(i), facts);
      if (best == null || !best.path().isKeyed() || CostRule.mayPrefer(scan, best)) {
        best = better(best, scan);
      }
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
