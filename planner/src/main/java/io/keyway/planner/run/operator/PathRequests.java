package io.keyway.planner.run.operator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.keyway.engine.model.ColumnType;
import io.keyway.engine.model.GuardTable;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Limits;
import io.keyway.engine.model.Table;
import io.keyway.engine.model.UniqueKey;
import io.keyway.engine.model.Value;
import io.keyway.engine.request.ApiRequest;
import io.keyway.engine.request.KeySpan;
import io.keyway.engine.request.ReadRequests;
import io.keyway.engine.store.Consistency;
import io.keyway.engine.store.Filter;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.ReadOptions;
import io.keyway.engine.store.Selection;
import io.keyway.planner.api.Setting;
import io.keyway.planner.api.Settings;
import io.keyway.planner.rules.index.AccessPath;
import io.keyway.planner.rules.index.Attempt;
import io.keyway.planner.rules.index.Bindings;
import io.keyway.planner.rules.index.Candidate;
import io.keyway.planner.rules.index.Choice;
import io.keyway.planner.rules.index.ComparedValues;
import io.keyway.planner.rules.index.Condition;
import io.keyway.planner.rules.index.KeyRanges;
import io.keyway.planner.run.explain.RequestSource;
import io.keyway.planner.run.explain.RequestStep;
import io.keyway.planner.run.explain.StandIn;
import io.keyway.planner.run.expression.Execution;
import io.keyway.planner.run.expression.SqlText;
import io.keyway.planner.sql.ast.Name;
import io.keyway.planner.sql.bind.RexNodes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;

/**
 * The requests that DynamoDB would be sent for one path, built as {@link PathReader}'s are.
 *
 * @param gates the conditions that do not read the row, unless they are known to hold
 * @param joinKeys names each value of the tuples that a lookup join supplies
 * @param limit the most rows that are wanted; infinite if that is not known
 * @param resumes whether it is a scan with START AFTER
 */
record PathRequests(
    Candidate candidate,
    CompiledRead compiled,
    List<RexNode> gates,
    List<String> joinKeys,
    SqlText text,
    double limit,
    Choice choice,
    boolean resumes,
    Execution execution)
    implements RequestSource {

  @Override
  public boolean followsInputs() {
    return !RexNodes.subqueries(keyConditions()).isEmpty();
  }

  private List<RexNode> keyConditions() {
    return compiled.translator().sql(candidate.path().keyConditions(Bindings.UNKNOWN));
  }

  private boolean isKeyedBy(Condition.Source source) {
    return candidate.path().keyConditions(Bindings.UNKNOWN).stream()
        .anyMatch(condition -> condition.mentions(c -> c.source() == source));
  }

  @Override
  public List<RequestStep> steps(Place place) {
    AccessPath path = candidate.path();
    Table table = path.request().table();
    KeyStandIns keys = new KeyStandIns(compiled.translator(), path, joinKeys, text, place);
    FilterStandIns operands = new FilterStandIns(place.known());
    Bindings bindings =
        new Bindings() {
          @Override
          public ComparedValues constants() {
            return keys;
          }

          @Override
          public double limit() {
            return limit;
          }
        };
    Selection selection =
        compiled.builder(path).selections().selection(bindings, false, execution, operands);
    ReadOptions options = options(path.index(), selection);
    List<KeySpan> spans =
        path.isKeyed()
            ? keys.ranges().stream().map(range -> new KeySpan(table, path.index(), range)).toList()
            : List.of();
    List<ApiRequest> requests =
        path.isUnique() ? guardRequests(spans, options, place) : requests(spans, options);
    if (requests.isEmpty()) {
      return List.of();
    }

    Set<RexNode> left = new LinkedHashSet<>(gates);
    if (!path.isUnique() && !spans.stream().allMatch(KeySpan::isExact)) {
      left.addAll(keyConditions(path.index().sortKey()));
    }
    keys.unserved().forEach(comparison -> left.add(compiled.translator().sql(comparison)));
    left.addAll(unsent(bindings, selection, requests.get(0), operands));
    List<String> afterwards = new ArrayList<>();
    if (!left.isEmpty()) {
      afterwards.add("Filter: " + text.all(List.copyOf(left)));
    }
    if (spans.size() > 1 && path.orderedKeys() > 0) {
      afterwards.add("Merge the results into the ORDER BY's order");
    }
    List<String> notes = notes(place, requests.get(0));
    if (path.isUnique()) {
      Table guards = GuardTable.of(table);
      notes.add(0, "Reads the guards of %s.".formatted(Name.display(path.index().name())));
      return List.of(
          new RequestStep(guards, guards.primary(), requests, notes, List.of()),
          holders(place, selection, (ApiRequest.Get) requests.get(0), afterwards));
    }
    if (!path.fetches()) {
      return List.of(new RequestStep(table, path.index(), requests, notes, afterwards));
    }
    return List.of(
        new RequestStep(table, path.index(), requests, notes, List.of()),
        fetch(place, selection, afterwards));
  }

  /** The options that the DynamoDB store reads with. */
  private ReadOptions options(Index index, Selection selection) {
    Settings settings = execution.settings();
    long pageSize = Long.parseLong(settings.get(Setting.PAGE_SIZE));
    return new ReadOptions(
            settings.readsStrongly(index) ? Consistency.STRONG : Consistency.EVENTUAL, Meter.NONE)
        .with(pageSize == 0 ? selection : selection.withPagesUpTo(Ints.saturatedCast(pageSize)));
  }

  private List<ApiRequest> requests(List<KeySpan> spans, ReadOptions options) {
    AccessPath path = candidate.path();
    Table table = path.request().table();
    if (!path.isKeyed()) {
      return List.of(ReadRequests.scan(table, path.index(), options));
    }
    if (!path.isGet()) {
      return spans.stream()
          .<ApiRequest>mapMulti(
              (span, out) ->
                  Optional.ofNullable(ReadRequests.query(span, path.isReverse(), options))
                      .ifPresent(out))
          .toList();
    }
    return gets(
        table, spans.stream().map(span -> KeyRanges.leading(span.range())).toList(), options);
  }

  private List<ApiRequest> guardRequests(List<KeySpan> spans, ReadOptions options, Place place) {
    Table table = candidate.path().request().table();
    UniqueKey key = new UniqueKey(table, candidate.path().index());
    return gets(
        GuardTable.of(table),
        Lists.transform(
            spans,
            span -> GuardTable.key(key.guardFor(span.range().partition(), place.known()::marksOf))),
        options.with(Selection.ALL));
  }

  private List<ApiRequest> gets(Table table, List<List<Value>> keys, ReadOptions options) {
    return isKeyedBy(Condition.Source.JOIN) || isKeyedByList()
        ? Lists.partition(keys, Limits.BATCH_KEYS).stream()
            .<ApiRequest>map(batch -> ReadRequests.get(table, batch, true, options))
            .toList()
        : List.copyOf(ReadRequests.gets(table, keys, options));
  }

  private boolean isKeyedByList() {
    return keyConditions().stream().anyMatch(RexSubQuery.class::isInstance);
  }

  private List<RexNode> keyConditions(List<String> attributes) {
    return compiled
        .translator()
        .sql(
            candidate.path().keyConditions(Bindings.UNKNOWN).stream()
                .filter(condition -> !Collections.disjoint(condition.columns(), attributes))
                .toList());
  }

  /** The conditions that an item can fail, though the request returned it. */
  private List<RexNode> unsent(
      Bindings bindings, Selection selection, ApiRequest request, FilterStandIns operands) {
    AccessPath path = candidate.path();
    List<Condition> filters = path.filters(bindings);
    List<Filter> parts = ((Filter.Junction) selection.filter()).parts();
    List<RexNode> unsent = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      Condition check = path.checks().get(i);
      RexNode node = compiled.translator().sql(check);
      boolean sent =
          request instanceof ApiRequest.Page page
              && page.filter().whole().contains(parts.get(i))
              && operands.isExact(node, parts.get(i));
      // A range for a part of a key can hold keys whose part does not match.
      boolean rough =
          check.mentions(
              c ->
                  c.isDerived()
                      && c.operator() != Condition.Operator.IN
                      && c.source() != Condition.Source.VIEW);
      if (!sent && (rough || filters.contains(check))) {
        unsent.add(node);
      }
    }
    return unsent;
  }

  private List<String> notes(Place place, ApiRequest request) {
    List<String> notes = new ArrayList<>();
    boolean batch = request instanceof ApiRequest.Get;
    if (isKeyedBy(Condition.Source.JOIN)) {
      notes.add(
          (batch
                  ? "Has a key for each row of %s, up to 100 at a time."
                  : "Sent for each row of %s.")
              .formatted(RequestSource.name(place.joined())));
    } else if (isKeyedByList()) {
      notes.add(
          batch
              ? "Has a key for each value of the subquery, up to 100 at a time."
              : "Sent for each value of the subquery.");
    } else if (isKeyedBy(Condition.Source.QUERY) && !followsInputs()) {
      notes.add("Sent for each row of the outer query, with that row's values.");
    }
    if (request instanceof ApiRequest.Page page && page.limit() != null) {
      notes.add("If the page has too few rows, the next starts from its LastEvaluatedKey.");
    }
    int segments = candidate.path().isKeyed() ? 1 : PathReader.segments(candidate);
    if (resumes) {
      notes.add("After the first page, ExclusiveStartKey has the key from START AFTER.");
    } else if (segments > 1) {
      notes.add(
          "Keyway splits it into %s parts, with Segment and TotalSegments.".formatted(segments));
    }
    if (!execution.isBound() && compiled.hasOptionalFilters()) {
      notes.add("A condition that a parameter can turn off is taken to be off.");
    }
    Attempt attempt = choice.attempt();
    if (attempt != null) {
      notes.add(
          "Keyway first reads %s within a budget, with no FilterExpression; EXPLAIN tells why."
              .formatted(attempt.read().path().name()));
    }
    return notes;
  }

  /** The read of the items that the guards name. */
  private RequestStep holders(
      Place place, Selection selection, ApiRequest.Get guards, List<String> afterwards) {
    Table table = candidate.path().request().table();
    return new RequestStep(
        table,
        table.primary(),
        List.of(
            ReadRequests.get(
                table,
                List.of(keyFrom(place)),
                guards.batch(),
                options(table.primary(), selection))),
        List.of(
            "Reads the item that each guard of step %s names, if there is one."
                .formatted(place.number())),
        Lists.asList(
            "Drop an item that no longer has its guard's value",
            afterwards.toArray(String[]::new)));
  }

  /** A table key that the path's first step gives. */
  private List<Value> keyFrom(Place place) {
    Table table = candidate.path().request().table();
    List<Value> key = new ArrayList<>();
    for (String name : table.primary().key()) {
      ColumnType type = requireNonNull(table.column(name)).type();
      StandIn standIn = StandIn.of(Name.display(name) + " from step " + place.number());
      key.add(place.known().typed(standIn, type));
    }
    return key;
  }

  private RequestStep fetch(Place place, Selection selection, List<String> afterwards) {
    Table table = candidate.path().request().table();
    List<Value> key = keyFrom(place);
    ReadOptions options = options(table.primary(), selection);
    return new RequestStep(
        table,
        table.primary(),
        List.of(ReadRequests.get(table, List.of(key), true, options)),
        List.of(
            "Fetches %s from the table. Has a key for each entry of step %s, up to 100 at a time."
                .formatted(
                    selection.forWrite() ? "the item" : candidate.path().fetchedNames(),
                    place.number())),
        afterwards);
  }
}
