/**
 * SQL values: how they compare, convert, and map to attributes. Depends on the model, and on ast
 * for how names match.
 */
@NullMarked
package io.keyway.planner.cell;

import org.jspecify.annotations.NullMarked;
