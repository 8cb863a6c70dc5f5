/**
 * The dialect for Hibernate 7 and 6.6. It is compiled against 7, and may use only what both have.
 */
@NullMarked
package io.keyway.driver.adapters.hibernate;

import org.jspecify.annotations.NullMarked;
