package io.keyway.planner.run.explain;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One step of a plan.
 *
 * @param id what its counters are kept under
 * @param rejected the candidates that lost to it
 * @param requests null unless the step itself sends requests
 */
public record PlanStep(
    Object id,
    String text,
    @Nullable Access access,
    @Nullable String filter,
    List<PlanStep> inputs,
    List<PlanStep> rejected,
    @Nullable RequestSource requests) {

  public static PlanStep of(Object id, String text, List<PlanStep> inputs) {
    return new PlanStep(id, text, null, null, inputs, List.of(), null);
  }

  public static PlanStep of(Object id, String text, Access access) {
    return new PlanStep(id, text, access, null, List.of(), List.of(), null);
  }

  public PlanStep withRequests(RequestSource source) {
    return new PlanStep(id, text, access, filter, inputs, rejected, source);
  }

  /** This step and all below it, as ones that are not expected to run, and so list no requests. */
  public PlanStep unsent() {
    return new PlanStep(
        id, text, access, filter, inputs.stream().map(PlanStep::unsent).toList(), rejected, null);
  }

  public PlanStep withFilter(@Nullable String condition) {
    return new PlanStep(id, text, access, condition, inputs, rejected, requests);
  }

  public PlanStep withInputs(List<PlanStep> more) {
    return new PlanStep(
        id,
        text,
        access,
        filter,
        Stream.concat(inputs.stream(), more.stream()).toList(),
        rejected,
        requests);
  }

  public PlanStep withRejected(List<PlanStep> losers) {
    return new PlanStep(id, text, access, filter, inputs, losers, requests);
  }

  /** This step and all below it, parents first. */
  public Stream<PlanStep> all() {
    return Streams.stream(Traverser.forTree(PlanStep::inputs).depthFirstPreOrder(this));
  }
}
