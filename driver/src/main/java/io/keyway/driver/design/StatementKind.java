package io.keyway.driver.design;

import java.util.regex.Pattern;

/** What a statement is to a file of queries, by its first word. */
public enum StatementKind {
  /** Also anything unknown, so that the planner reports it. */
  QUERY_OR_WRITE,
  /** SET, which applies to the statements after it. */
  SETTING,
  /** CREATE, ALTER, COMMENT and IMPORT, which make the tables that the queries read. */
  SETUP,
  /** Any other statement without a plan, such as DROP or COMMIT. */
  OTHER;

  private static final Pattern EXPLAIN =
      Pattern.compile("(?i)^explain(\\s+analyze|\\s+requests)?(\\s+plan\\s+for)?\\b");
  private static final Pattern SET = Pattern.compile("(?i)set\\b");
  private static final Pattern MAKES_TABLES =
      Pattern.compile("(?i)(create|alter|comment|import)\\b");
  private static final Pattern WITHOUT_PLAN =
      Pattern.compile(
          "(?i)(drop|truncate|export|backup|verify|reset|show|begin|start|commit|rollback)\\b");

  public static StatementKind of(String sql) {
    if (SET.matcher(sql).lookingAt()) {
      return SETTING;
    } else if (MAKES_TABLES.matcher(sql).lookingAt()) {
      return SETUP;
    }
    return WITHOUT_PLAN.matcher(sql).lookingAt() ? OTHER : QUERY_OR_WRITE;
  }

  public static String withoutExplain(String sql) {
    return EXPLAIN.matcher(sql).replaceFirst("").strip();
  }
}
