/** The database for Liquibase 4, and the SQL that its general rules do not give. */
@NullMarked
package io.keyway.driver.adapters.liquibase;

import org.jspecify.annotations.NullMarked;
