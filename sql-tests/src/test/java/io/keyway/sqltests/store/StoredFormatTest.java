package io.keyway.sqltests.store;

import static io.keyway.sqltests.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.keyway.planner.sql.parse.Script;
import io.keyway.sqltests.Plans;
import io.keyway.sqltests.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The promise that what a release stored opens in every later one. Each archive was written once,
 * by the first release of its format version, from the script beside it. Never write one again.
 */
class StoredFormatTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aDatabaseOfThisFormatOpensWhole(int version) throws Exception {
    Path stored = unpack(version + ".zip");
    try (TestDatabase old = new TestDatabase(stored);
        TestDatabase fresh = new TestDatabase(folder.resolve("fresh"));
        InputStream script = resource(version + ".sql")) {
      for (Script.Statement statement :
          Script.split(new String(script.readAllBytes(), StandardCharsets.UTF_8))) {
        fresh.run(statement.sql());
      }
      assertThat(old.query("VERIFY")).singleElement().asString().startsWith("true");
      assertThat(old.query("SELECT COUNT(*) FROM readings")).containsExactly("1901");
      for (String query :
          List.of(
              "SHOW CREATE TABLE readings",
              "SHOW CREATE TABLE kinds",
              "SELECT * FROM readings",
              "SELECT * FROM readings.by_level",
              "SELECT * FROM readings.by_tag",
              "SELECT * FROM kinds",
              "SELECT * FROM keyless",
              "SELECT * FROM latest",
              "SELECT index_name, item_count, size_bytes, skipped_items, keys_together FROM sys.indexes")) {
        assertThat(old.query(query))
            .as(query)
            .isNotEmpty()
            .containsExactlyInAnyOrderElementsOf(fresh.query(query));
      }
      old.run("UPDATE readings SET tag = 'later' WHERE sensor = 's1' AND seq = 1");
      old.restart("");
      assertThat(old.query("SELECT sensor, seq FROM readings.by_tag WHERE tag = 'later'"))
          .containsExactly("s1 | 1");
    }
  }

  @Test
  void constraintsAndCountersOfFormat3GoOn() throws Exception {
    try (TestDatabase old = new TestDatabase(unpack("3.zip"))) {
      assertThat(old.query("SHOW CREATE TABLE members"))
          .singleElement()
          .asString()
          .contains(
              "member_key",
              "'Signs in'",
              "'Who may enter'",
              "REFERENCES pairs (id)",
              "UNIQUE INDEX one_each (joined, token)");
      assertThat(old.query("SELECT id, token, joined FROM members WHERE email = 'ann'"))
          .containsExactly("100 | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | 2024-03-01 10:00:00+00");
      assertThat(old.query("INSERT INTO members (email) VALUES ('eve') RETURNING id, ticket"))
          .containsExactly("102 | 15");
      assertFails(() -> old.run("INSERT INTO members (email) VALUES ('bob')"), "23505");
      assertFails(() -> old.run("UPDATE members SET age = -1"), "23514");
    }
  }

  @Test
  void datesThatWereStoredWithNoCountOfTheirSpellingsAreReadByValue() throws Exception {
    String mixed = "SELECT id FROM visits WHERE site = 'a' AND seen > '2024-01-01' ORDER BY seen";
    String uniform = "SELECT at FROM events WHERE site = 'a' ORDER BY at DESC LIMIT 1";
    try (TestDatabase old = new TestDatabase(unpack("1-dates.zip"))) {
      // The first opening counts the spellings, and the second finds the counts stored.
      for (int opening = 0; opening < 2; opening++) {
        assertThat(Plans.reads(old.connection(), mixed)).containsExactly("QUERY by_seen");
        assertThat(old.query(mixed)).containsExactly("2", "3", "1");
        assertThat(old.query(uniform)).containsExactly("2024-01-02 09:00:00");
        assertThat(old.query("EXPLAIN " + uniform)).noneMatch(step -> step.contains("Sort"));
        assertThat(old.query("VERIFY")).singleElement().asString().startsWith("true");
        old.restart("");
      }
      old.run("UPDATE visits SET seen = seen WHERE id = 1");
      assertThat(old.query("EXPLAIN " + mixed)).anyMatch(step -> step.contains("Sort"));
      old.run("UPDATE visits SET seen = seen WHERE id = 2");
      assertThat(old.query("EXPLAIN " + mixed)).noneMatch(step -> step.contains("Sort"));
      assertThat(old.query(mixed)).containsExactly("2", "3", "1");
    }
  }

  @Test
  void indexKeysThatDynamoDbRefusesAreReadButNotWrittenAgain() throws Exception {
    String item = " WHERE sensor = 's1' AND seq = 4";
    try (TestDatabase old = new TestDatabase(unpack("1.zip"))) {
      assertThat(old.query("SELECT COUNT(*) FROM readings WHERE tag = ''")).containsExactly("475");
      assertFails(
          () -> old.run("UPDATE readings SET level = 1" + item), "22000", "by_tag", "empty");
      old.run("ALTER TABLE readings ADD unit VARCHAR DEFAULT 'm'");
      old.run("UPDATE readings SET level = 1, tag = NULL" + item);
      old.run("DELETE FROM readings WHERE sensor = 's2'");
      assertThat(old.query("SELECT COUNT(*) FROM readings WHERE tag = '' AND unit = 'm'"))
          .containsExactly("449");
    }
  }

  @Test
  void aWorkloadRecordedByColumnNamesStillCountsAndGetsAdvice() throws Exception {
    String calls =
        "SELECT calls, read_units FROM sys.statements WHERE sql_text LIKE 'SELECT title%'";
    try (TestDatabase old = new TestDatabase(unpack("1-workload.zip"))) {
      assertThat(old.query(calls)).containsExactly("2 | 33");
      assertThat(old.query("SELECT ddl FROM sys.advice"))
          .singleElement()
          .asString()
          .contains("ON notes (author, written)");
      old.query(
          "SELECT title FROM notes WHERE author = 'a3' AND written > 100 AND title <> 'x' ORDER BY written");
      for (int opening = 0; opening < 2; opening++) {
        old.restart("");
        assertThat(old.query(calls)).containsExactly("3 | 49.5");
      }
    }
  }

  private Path unpack(String name) throws IOException {
    Path stored = Files.createDirectory(folder.resolve("stored"));
    try (ZipInputStream archive = new ZipInputStream(resource(name))) {
      for (ZipEntry file = archive.getNextEntry(); file != null; file = archive.getNextEntry()) {
        Files.copy(archive, stored.resolve(file.getName()));
      }
    }
    return stored;
  }

  private static InputStream resource(String name) {
    return StoredFormatTest.class.getResourceAsStream("/formats/" + name);
  }
}
