/** The database type for Flyway 11 and 12. */
@NullMarked
package io.keyway.driver.adapters.flyway;

import org.jspecify.annotations.NullMarked;
