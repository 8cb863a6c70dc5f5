package io.keyway.sqltests.store;

import static io.keyway.sqltests.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.keyway.sqltests.Rows;
import io.keyway.sqltests.TestDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills a process that draws ids and trades unique values, again and again in one folder. */
class KilledWriterTest {
  private static final int KILLS = Integer.getInteger("kills", 3);

  @TempDir Path folder;

  /** Prints each id that it draws, and a row once that is committed. */
  public static void main(String[] url) throws SQLException {
    ProcessHandle parent = ProcessHandle.current().parent().orElseThrow();
    try (Connection db = DriverManager.getConnection(url[0]);
        Statement statement = db.createStatement()) {
      db.setAutoCommit(false);
      while (parent.isAlive()) {
        // The baton passes to the new row, in the same transaction.
        statement.execute("UPDATE runners SET baton = NULL WHERE baton = 1");
        String id =
            Rows.query(
                    db,
                    "INSERT INTO runners (ticket, baton) VALUES (NEXT VALUE FOR tickets, 1) RETURNING id, ticket")
                .get(0);
        say("drew " + id);
        db.commit();
        say("kept " + id);
      }
    }
  }

  private static void say(String line) {
    System.out.writeBytes((line + "\n").getBytes(UTF_8));
    System.out.flush();
  }

  @Test
  void noValueIsGivenTwiceAndNoGuardIsLost() throws Exception {
    String url = "jdbc:keyway:file:" + folder;
    try (TestDatabase database = new TestDatabase(folder, false)) {
      database.run(
          "CREATE SEQUENCE tickets",
          "CREATE TABLE runners (id BIGSERIAL PRIMARY KEY, ticket BIGINT UNIQUE, baton INTEGER UNIQUE)");
    }
    Random random = new Random(KILLS);
    List<String> lines = new ArrayList<>();
    for (int kill = 0; kill < KILLS; kill++) {
      lines.addAll(runAndKill(url + ";sync=" + (kill % 2 == 0), 2 + random.nextInt(300)));
    }
    List<String> drawn = after("drew ", lines);
    assertThat(drawn).extracting(row -> row.substring(0, row.indexOf(' '))).doesNotHaveDuplicates();
    assertThat(drawn).extracting(row -> row.substring(row.indexOf(' '))).doesNotHaveDuplicates();
    try (TestDatabase database = new TestDatabase(folder, false)) {
      assertThat(
              Set.copyOf(database.query("SELECT id, ticket FROM runners"))
                  .containsAll(after("kept ", lines)))
          .as("every acknowledged row is there")
          .isTrue();
      assertThat(database.query("SELECT id FROM runners WHERE baton = 1"))
          .isEqualTo(database.query("SELECT MAX(id) FROM runners"));
      assertFails(() -> database.run("INSERT INTO runners (baton) VALUES (1)"), "23505");
      assertThat(database.query("VERIFY")).singleElement().asString().startsWith("true");
    }
  }

  private static List<String> after(String start, List<String> lines) {
    List<String> rest =
        lines.stream()
            .filter(line -> line.startsWith(start))
            .map(line -> line.substring(start.length()))
            .toList();
    assertThat(rest).as("%s", lines).hasSizeGreaterThanOrEqualTo(KILLS);
    return rest;
  }

  private static List<String> runAndKill(String url, int linesFirst) throws IOException {
    Process child =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                KilledWriterTest.class.getName(),
                url)
            .redirectErrorStream(true)
            .start();
    List<String> lines = new ArrayList<>();
    try (BufferedReader output = child.inputReader(UTF_8)) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        lines.add(line);
        if (lines.size() == linesFirst + 5) {
          child.toHandle().destroyForcibly();
        }
      }
    }
    child.onExit().join();
    return lines;
  }
}
