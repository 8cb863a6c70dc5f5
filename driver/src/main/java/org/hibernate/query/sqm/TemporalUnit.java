package org.hibernate.query.sqm;

/**
 * Stands in for Hibernate 6's enum, which 7 moved, so that {@code Hibernate6Dialect} compiles. It
 * is left out of the jar.
 */
public enum TemporalUnit {}
