package io.keyway.engine.model;

/**
 * What numbers an identity column.
 *
 * @param always whether a statement may not give the column a value of its own
 */
public record Identity(Sequence sequence, boolean always) {}
