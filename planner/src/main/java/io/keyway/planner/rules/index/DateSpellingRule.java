package io.keyway.planner.rules.index;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.keyway.engine.model.Column;
import io.keyway.engine.model.Index;
import io.keyway.planner.sql.parse.Identifiers;
import java.util.List;

/**
 * Forbids a keyed read that would find only Keyway's spelling of a date, when other programs may
 * have written others. For a sort key, {@link KeyedPaths} has a wider path to use instead.
 */
final class DateSpellingRule implements IndexRule {
  @Override
  public String name() {
    return "date spelling";
  }

  @Override
  public boolean forbids(Candidate candidate) {
    return candidate.path().firstMixedDate(candidate.facts().statistics()) != null;
  }

  @Override
  public String explain(Candidate loser, Candidate winner) {
    String column = requireNonNull(loser.path().firstMixedDate(loser.facts().statistics()));
    return "Its key %s may hold mixed spellings of a date, and a keyed read would find only one."
        .formatted(Identifiers.sql(column));
  }

  /** The date keys that must be all in Keyway's spelling, for a path's ranges or for its order. */
  static List<Column> trustedDates(
      ReadRequest request, Index index, KeyMatch key, int orderedKeys) {
    List<String> ordered =
        Lists.transform(request.order().subList(0, orderedKeys), ReadRequest.SortKey::column);
    return index.key().subList(0, key.uniform()).stream()
        .filter(name -> ordered.contains(name) || key.uses(c -> c.column().equals(name)))
        .map(request::keyColumn)
        .filter(column -> column.type().holdsDates())
        .toList();
  }
}
