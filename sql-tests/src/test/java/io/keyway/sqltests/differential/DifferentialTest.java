package io.keyway.sqltests.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.keyway.engine.servers.DynamoServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random statements give the same rows with the planner's choice, with NO_INDEX, and in H2. */
class DifferentialTest {
  private static final long FIRST_SEED = Long.getLong("differential.seed", 1);
  private static final long STATEMENTS = Long.getLong("differential.statements", 2_000);

  @Test
  void anIndexNeverChangesTheAnswer() throws SQLException {
    assertAgreement(Subject.KEYWAY, STATEMENTS);
  }

  @ParameterizedTest
  @EnumSource
  void norDoesItOnDynamoDb(DynamoServer server) throws SQLException {
    assertAgreement(
        new Subject.Dynamo(server),
        Long.getLong("differential.statements", DynamoServer.LONG_RUN ? 10_000 : 1_000));
  }

  private static void assertAgreement(Subject subject, long least) throws SQLException {
    Tally tally = new Tally();
    long statements = compare(subject, FIRST_SEED, least, tally);

    System.out.printf("%d statements agreed with H2. %s%n", statements, tally);
    assertThat(tally.withRows).as("%s", tally).isGreaterThan(tally.queries / 4);
    assertThat(tally.throughIndex).as("%s", tally).isGreaterThan(tally.explained / 5);
  }

  @Test
  void aLostRowIsCaughtAndCutDownToAShortScript() {
    Subject losesBounds =
        new Subject.H2() {
          @Override
          public Answer run(Connection connection, Step.Sql sql) {
            return super.run(connection, sql.replace(" >= ", " > "));
          }
        };

    assertThatThrownBy(() -> compare(losesBounds, 1, 2_000, (connection, query, answer) -> {}))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("-Ddifferential.seed=", "CREATE TABLE tab0", " >= ")
        .satisfies(failure -> assertThat(failure.getMessage().lines()).hasSizeLessThan(30));
  }

  /** Runs whole rounds, a seed each, until they hold so many statements; returns how many. */
  private static long compare(Subject subject, long first, long least, Trial.Observer observer)
      throws SQLException {
    long statements = 0;
    for (long seed = first; statements < least; seed++) {
      List<Step> steps =
          Round.steps(
              seed,
              subject instanceof Subject.Dynamo dynamo ? dynamo.repertoire() : Repertoire.ALL);
      Optional<Trial.Mismatch> mismatch = Trial.run(subject, steps, observer);
      if (mismatch.isPresent()) {
        throw new Reproduction(subject, steps, mismatch.get()).failure(seed);
      }
      statements += steps.size();
    }
    return statements;
  }

  /** Shows that agreement means something: queries find rows, and find them through indexes. */
  private static final class Tally implements Trial.Observer {
    private static final int EXPLAIN_EVERY = 10;

    long queries;
    long withRows;
    long explained;
    long throughIndex;
    long widened;

    @Override
    public void agreed(Connection connection, Step.Sql query, Answer answer) {
      withRows += answer.lines().isEmpty() ? 0 : 1;
      if (queries++ % EXPLAIN_EVERY == 0) {
        Answer plan = Answer.of(connection, query.explained());
        assertThat((Throwable) plan.error()).as("EXPLAIN %s", query.literal()).isNull();
        explained++;
        if (plan.lines().stream()
            .anyMatch(
                row -> row.matches(".*\\| (GET|QUERY|SCAN) \\|.*\\| ([LG]SI|UNIQUE) \\|.*"))) {
          throughIndex++;
        }
        if (plan.lines().stream()
            .anyMatch(row -> row.matches(".*\\| QUERY \\|.*mixed spellings.*"))) {
          widened++;
        }
      }
    }

    @Override
    public String toString() {
      return "Of %d queries, %d had rows; of %d explained, %d read an LSI, a GSI or a UNIQUE key, and %d a key of mixed dates."
          .formatted(queries, withRows, explained, throughIndex, widened);
    }
  }
}
