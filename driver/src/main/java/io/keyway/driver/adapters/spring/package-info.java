/** Spring Boot's defaults for a Keyway URL, and the dialect for Spring Data JDBC. */
@NullMarked
package io.keyway.driver.adapters.spring;

import org.jspecify.annotations.NullMarked;
