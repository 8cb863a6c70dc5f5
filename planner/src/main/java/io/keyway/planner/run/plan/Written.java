package io.keyway.planner.run.plan;

import io.keyway.planner.api.ResultColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt at a write did. It counts only once the attempt is committed.
 *
 * @param columns those of its RETURNING list or its generated keys; none if it gives neither
 * @param rows one for each row written, if there are columns
 */
public record Written(long count, List<ResultColumn> columns, List<@Nullable Object[]> rows) {}
