package io.keyway.planner.rules.index;

import static java.util.Objects.requireNonNull;

import io.keyway.engine.model.Index;
import io.keyway.engine.model.KeywayException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out, for EXPLAIN, which rule decided each candidate of a choice. */
final class Verdicts {
  private final Choice choice;
  private final IndexChooser chooser;
  private final Facts facts;

  /** The keyed candidates for the whole request, then those for one side of an OR. */
  private final List<Candidate> keyed;

  private final List<Candidate> keyedForWhole;
  private final List<Candidate> scans;

  Verdicts(Choice choice, IndexChooser chooser, List<Candidate> keyedForWhole, Facts facts) {
    this.choice = choice;
    this.chooser = chooser;
    this.facts = facts;
    this.keyedForWhole = keyedForWhole;
    this.keyed =
        Stream.concat(keyedForWhole.stream(), chooser.sideCandidates(facts).stream()).toList();
    this.scans = chooser.scans(facts);
  }

  List<Verdict> all() {
    // A unique key has no scan, so it is shown only where the statement gives it.
    Stream<Candidate> unique =
        keyed.stream().filter(c -> c.path().isUnique()).map(this::bestForm).distinct();
    List<Candidate> losers =
        Stream.concat(scans.stream().map(this::bestForm), unique).filter(c -> !isRead(c)).toList();
    return Stream.concat(
            choice.reads().stream().map(read -> won(read, losers)), losers.stream().map(this::lost))
        .toList();
  }

  List<Verdict> after(Attempt attempt, @Nullable Candidate fallback) {
    List<Verdict> planned = all();
    String cost = IndexRules.COST.name();
    List<Verdict> verdicts = new ArrayList<>();
    verdicts.add(
        attempt.triesLoser()
            ? new Verdict(attempt.read(), attempt.budget(), true, cost, Notes.TRIED_FIRST)
            : planned.get(0));
    if (fallback != null) {
      verdicts.add(new Verdict(fallback, fallback.cost(), true, cost, Notes.FALLBACK));
    }
    for (Verdict other : planned) {
      Candidate candidate = other.candidate();
      if (verdicts.stream().noneMatch(read -> read.candidate().path().equals(candidate.path()))) {
        verdicts.add(other.chosen() ? lost(candidate, IndexRules.COST, Notes.NOT_NEEDED) : other);
      }
    }
    return verdicts;
  }

  KeywayException refusal() {
    Index index = requireNonNull(chooser.request().hint().index());
    Candidate scan =
        scans.stream().filter(c -> c.path().index().equals(index)).findFirst().orElseThrow();
    Candidate best = bestForm(scan);
    // Dates in mixed spellings forbid only the keyed read. The index could still be scanned, so
    // the error must say what forbids the scan.
    Candidate refused = best.path().firstMixedDate(facts.statistics()) == null ? best : scan;
    IndexRule rule = requireNonNull(IndexRules.forbidding(refused));
    return new KeywayException(
        rule.refusalState(),
        "Cannot read %s%s. %s"
            .formatted(
                refused.path().name(),
                rule instanceof SparseSafetyRule ? ", as it could lose rows" : "",
                rule.explain(refused, refused)));
  }

  /** An index is shown by its keyed path if it has one, and otherwise by its scan. */
  private Candidate bestForm(Candidate scan) {
    return keyed.stream().filter(c -> isSameIndex(c, scan)).findFirst().orElse(scan);
  }

  /** A keyed path that lost to a scan of its own index is shown as a loser. */
  private boolean isRead(Candidate candidate) {
    return choice.reads().stream()
        .anyMatch(
            read ->
                isSameIndex(read, candidate)
                    && (read.path().isKeyed() || !keyedForWhole.contains(candidate)));
  }

  private Verdict won(Candidate read, List<Candidate> losers) {
    boolean keyedLost = IndexChooser.best(keyedForWhole) != null || chooser.hasAllowedUnion(facts);
    IndexRule rule = ruleForWinner(read, losers, keyedLost);
    String note =
        Notes.won(read, keyedLost, !keyed.isEmpty())
            + (rule instanceof CostRule && read.path().isKeyed() ? Notes.CHEAPEST : "")
            + Notes.attempt(choice.attempt());
    return new Verdict(read, read.cost(), true, rule.name(), note);
  }

  /** The rule that put a read ahead of its closest rival. */
  private IndexRule ruleForWinner(Candidate read, List<Candidate> losers, boolean keyedLost) {
    if (chooser.request().isSteered()) {
      return IndexRules.HINT;
    }
    if (read.path().isKeyed()) {
      Candidate rival = IndexChooser.best(losers.stream().filter(keyedForWhole::contains).toList());
      return rival == null || choice.reads().size() > 1 || read.path().isGet()
          ? IndexRules.KEY_CONDITION
          : IndexRules.deciding(read, rival);
    }
    if (keyedLost) {
      return IndexRules.COST;
    }
    IndexRule forbade =
        keyedForWhole.isEmpty() ? null : IndexRules.forbidding(keyedForWhole.get(0));
    if (forbade != null) {
      return forbade;
    }
    return read.path().isTable()
        ? IndexRules.KEY_CONDITION
        : IndexRules.deciding(read, scans.get(0));
  }

  private Verdict lost(Candidate loser) {
    Candidate winner = choice.isRefused() ? loser : choice.reads().get(0);
    AccessPath path = loser.path();
    IndexRule forbade = IndexRules.forbidding(loser);
    if (forbade != null && (path.isKeyed() || !(forbade instanceof SparseSafetyRule))) {
      return lost(loser, forbade, forbade.explain(loser, winner));
    }
    if (!path.isKeyed()) {
      if (!choice.isScan()) {
        return lost(
            loser, IndexRules.KEY_CONDITION, IndexRules.KEY_CONDITION.explain(loser, winner));
      }
      if (forbade != null) {
        return lost(loser, forbade, Notes.scanIsSparse(loser));
      }
      IndexRule rule = IndexRules.deciding(winner, loser);
      return lost(loser, rule, Notes.noPartitionKey(path) + ". " + rule.explain(loser, winner));
    }
    if (!keyedForWhole.contains(loser)) {
      return lost(loser, IndexRules.COST, Notes.ONE_SIDE);
    }
    if (choice.reads().size() > 1) {
      return lost(loser, IndexRules.COST, Notes.costs(loser.cost().units(), choice.units()));
    }
    IndexRule rule = IndexRules.deciding(winner, loser);
    if (winner.path().isGet() && loser.cost().units() <= winner.cost().units()) {
      rule = IndexRules.KEY_CONDITION;
    }
    return lost(loser, rule, rule.explain(loser, winner) + Notes.spellings(path));
  }

  private static Verdict lost(Candidate loser, IndexRule rule, String note) {
    return new Verdict(loser, loser.cost(), false, rule.name(), note);
  }

  private static boolean isSameIndex(Candidate a, Candidate b) {
    return a.path().index().equals(b.path().index());
  }
}
