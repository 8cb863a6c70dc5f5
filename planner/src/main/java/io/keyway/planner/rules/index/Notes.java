package io.keyway.planner.rules.index;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.keyway.engine.model.Index;
import io.keyway.planner.sql.bind.Relation;
import io.keyway.planner.sql.parse.Identifiers;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** EXPLAIN's sentences on a winner, and the phrases that rules share. */
final class Notes {
  static final String ONE_SIDE =
      "Its key serves only one side of an OR, and the sides have no safe reads of a lower cost.";
  static final String CHEAPEST = " It has the lowest estimated cost.";
  static final String TRIED_FIRST =
      "It was tried first, for a sixth of the cost of the path that was chosen.";
  static final String FALLBACK =
      "The first read did not reach the LIMIT at a low enough cost, so this one took over.";
  static final String NOT_NEEDED =
      "It was chosen, but the path that was tried first finished at a lower cost.";

  private Notes() {}

  /**
   * Why a candidate won.
   *
   * @param keyedAllowed whether some keyed path was allowed
   * @param keyedExists whether there was one at all
   */
  static String won(Candidate winner, boolean keyedAllowed, boolean keyedExists) {
    return reason(winner, keyedAllowed, keyedExists)
        + (keyedAllowed ? "" : partialKey(winner.path().request()))
        + keysTogether(winner.path())
        + spellings(winner.path());
  }

  /**
   * What a path takes from its index's keys_together, if the conditions alone do not make it safe.
   */
  private static String keysTogether(AccessPath path) {
    Index index = path.index();
    List<String> unproven =
        SparseSafetyRule.unproven(path).stream().filter(index.sortKey()::contains).toList();
    return !index.keysTogether()
            || unproven.isEmpty()
            || path.request().hint().steering() == Relation.Steering.NAMED
        ? ""
        : " It rests on keys_together: every item that has %s has %s."
            .formatted(list(index.partitionKey(), " and "), list(unproven, " and "));
  }

  static String getIsSurest(AccessPath get) {
    return "A get by %s has the most certain cost."
        .formatted(get.isUnique() ? "a unique key" : "the whole primary key");
  }

  static String attempt(@Nullable Attempt attempt) {
    if (attempt == null) {
      return "";
    }
    return attempt.triesLoser()
        ? " First %s is tried for up to %s units, in case it reaches the LIMIT early."
            .formatted(attempt.read().path().name(), number(attempt.budget().units()))
        : " It is given up if it spends the cost of reading all of another path.";
  }

  private static String reason(Candidate winner, boolean keyedAllowed, boolean keyedExists) {
    AccessPath path = winner.path();
    Relation.Steering steering = path.request().hint().steering();
    if (steering == Relation.Steering.HINTED) {
      return "The hint asks for this index, and it holds every item that can match.";
    }
    if (steering == Relation.Steering.NAMED) {
      return "FROM names this index, so only the items that have its key are read.";
    }
    if (path.isUnique()) {
      return "The %s gives the unique key %s. Its guard is read first, and names the item."
          .formatted(giver(path), list(path.index().key(), ", "));
    }
    if (path.isKeyed()) {
      return path.isGet()
          ? "The %s gives the whole primary key.".formatted(giver(path))
          : query(winner);
    }
    if (keyedAllowed) {
      return "Statistics show that a scan has a lower cost here than any keyed read.";
    }
    String cause =
        keyedExists
            ? "No index whose partition key the WHERE gives may be used"
            : "The WHERE gives no partition key by = or IN";
    return path.isTable()
        ? cause
            + (winner.stopsEarly()
                ? ", so the table is scanned up to the LIMIT."
                : ", so the whole table is read.")
        : cause + ", and this index holds every match at the lowest cost.";
  }

  /** The cure for an equality on a part that leaves the rest of a partition key open. */
  private static String partialKey(ReadRequest request) {
    for (Index index : request.table().allIndexes()) {
      for (String attribute : index.partitionKey()) {
        if (request.conditions().stream()
            .anyMatch(each -> each.mentions(c -> c.fixesOnlyStartOf(attribute)))) {
          return " Many values of %s can have the part that the WHERE gives. Give all of its parts, and take the last with SUBSTR or KEY_PART."
              .formatted(Identifiers.sql(attribute));
        }
      }
    }
    return "";
  }

  private static String query(Candidate winner) {
    AccessPath path = winner.path();
    Index index = path.index();
    StringBuilder note =
        new StringBuilder(
            "The %s gives its partition key, %s"
                .formatted(giver(path), list(index.partitionKey(), ", ")));
    int bound =
        Math.min(index.sortKey().size(), (winner.strength() + 1) / 2 - index.partitionKey().size());
    if (bound > 0) {
      note.append(", and narrows its sort key, ")
          .append(list(index.sortKey().subList(0, bound), ", "));
    }
    if (path.orderedKeys() > 0) {
      note.append(
          path.givesOrder()
              ? "; it has the order asked for"
              : "; it has the start of the order asked for, so is read through the last tie");
    }
    List<String> unproven = SparseSafetyRule.unproven(path);
    if (!unproven.isEmpty() && !index.keysTogether()) {
      note.append("; it is sparse, and serves only while no matching item lacks ")
          .append(list(unproven, " or "));
    }
    return note.append('.').toString();
  }

  /** What a path gives up because a date in its sort key is mixed. */
  static String spellings(AccessPath path) {
    KeyMatch key = path.key();
    String column = key == null ? null : key.mixedDate();
    return column == null
        ? ""
        : " Its key %s may hold mixed spellings of a date, so it is read wide enough for them all, and gives no order."
            .formatted(Identifiers.sql(column));
  }

  static String noPartitionKey(AccessPath path) {
    return "The %s does not give its partition key, %s"
        .formatted(giver(path), list(path.index().partitionKey(), ", "));
  }

  static String scanIsSparse(Candidate scan) {
    return noPartitionKey(scan.path())
        + ", and it is too sparse to scan: "
        + SparseSafetyRule.whatItLacks(scan);
  }

  static String costs(double lost, double won) {
    return "Its cost is about %s read units, against %s.".formatted(number(lost), number(won));
  }

  /** What gives a path's key values. */
  static String giver(AccessPath path) {
    return path.request().joinKeys().isEmpty() ? "WHERE" : "join";
  }

  static String fetched(AccessPath path) {
    String names = requireNonNull(path.fetchedNames());
    return names.equals(Relation.ITEM_JSON.name()) ? "the whole item" : names;
  }

  static String list(List<String> names, String separator) {
    return names.stream().map(Identifiers::sql).collect(joining(separator));
  }

  private static String number(double units) {
    return BigDecimal.valueOf(units)
        .setScale(1, RoundingMode.HALF_UP)
        .stripTrailingZeros()
        .toPlainString();
  }
}
