/** A shop with customers and their purchases. Nothing here knows that the database is Keyway. */
@NullMarked
package io.keyway.example;

import org.jspecify.annotations.NullMarked;
