/** Keeps rows that do not fit in memory in a temporary file. It knows cells, and no operator. */
@NullMarked
package io.keyway.planner.run.spill;

import org.jspecify.annotations.NullMarked;
