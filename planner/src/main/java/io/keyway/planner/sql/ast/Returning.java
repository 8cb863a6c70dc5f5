package io.keyway.planner.sql.ast;

import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Reads the RETURNING clause of a write. */
public final class Returning {
  private Returning() {}

  /** SQL's form, which shows each item as written or, if it was deleted, as it was. */
  public static Command.Data of(Command.Data write, List<SqlNode> items) {
    if (write instanceof Command.Query || write instanceof Command.ConditionCheck) {
      throw new KeywayException(SqlState.SYNTAX, "Syntax error: only a write takes RETURNING.");
    }
    return new Command.Returned(write, items, false, false);
  }

  /** PartiQL's forms: ALL or MODIFIED, then OLD or NEW, then a star. */
  public static Command.Data ofPartiQl(Command.Data write, boolean modified, boolean old) {
    List<SqlNode> all = List.of(SqlIdentifier.star(SqlParserPos.ZERO));
    if (write instanceof Command.Update update) {
      return new Command.Returned(write, modified ? changedBy(update) : all, old, true);
    }
    boolean deletes = write instanceof Command.Delete;
    if (modified || old != deletes) {
      throw new KeywayException(
          SqlState.NOT_SUPPORTED,
          deletes
              ? "A DELETE leaves no new item. Write RETURNING ALL OLD *."
              : "Only an UPDATE can return what it modified, or the item before. Write RETURNING ALL NEW *.");
    }
    return new Command.Returned(write, all, old, true);
  }

  /** Each place that an UPDATE sets or removes, cut off at its first bracket. */
  private static List<SqlNode> changedBy(Command.Update update) {
    Map<List<String>, SqlNode> places = new LinkedHashMap<>();
    Stream.concat(
            update.assignments().stream().map(Command.Assignment::path), update.removals().stream())
        .map(Command.Path::column)
        .forEach(place -> places.putIfAbsent(place.names, place));
    return List.copyOf(places.values());
  }
}
