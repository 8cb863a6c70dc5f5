package io.keyway.planner.api;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects the rows for JDBC's getGeneratedKeys, from one statement or one batch. */
public final class GeneratedKeys {
  /**
   * The columns that are asked for, by name or by position from 1. With neither, Keyway chooses.
   */
  public record Request(List<String> names, List<Integer> positions) {
    public static final Request ANY = new Request(List.of(), List.of());
  }

  private final Request request;
  private final List<@Nullable Object[]> rows = new ArrayList<>();
  private List<ResultColumn> columns = List.of();
  private boolean answered = true;

  public GeneratedKeys(Request request) {
    this.request = request;
  }

  public Request request() {
    return request;
  }

  /** Adds the rows of a write that has succeeded. */
  public void add(List<ResultColumn> described, List<@Nullable Object[]> more) {
    if (!described.equals(columns) && !rows.isEmpty()) {
      // The table was altered during a batch, and the rows so far have other columns.
      answered = false;
    }
    columns = described;
    rows.addAll(more);
  }

  /** Notes that a write was made, and its keys were not told. */
  public void missed() {
    answered = false;
  }

  public List<ResultColumn> columns() {
    return columns;
  }

  /** Whether {@link #rows} has the keys of all that was written. */
  public boolean isComplete() {
    return answered;
  }

  public List<@Nullable Object[]> rows() {
    return rows;
  }
}
