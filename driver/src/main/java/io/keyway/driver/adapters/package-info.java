/**
 * What the adapters for other tools share. Each tool finds its adapter by its own service loader,
 * and nothing else in Keyway refers to one.
 */
@NullMarked
package io.keyway.driver.adapters;

import org.jspecify.annotations.NullMarked;
