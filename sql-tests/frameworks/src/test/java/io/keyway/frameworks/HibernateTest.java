package io.keyway.frameworks;

import static io.keyway.frameworks.Library.author;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.keyway.frameworks.Library.Author;
import io.keyway.frameworks.Library.Book;
import io.keyway.frameworks.Library.Genre;
import io.keyway.frameworks.Library.Loan;
import io.keyway.frameworks.Library.LoanKey;
import io.keyway.frameworks.Library.Room;
import io.keyway.frameworks.Library.Seat;
import io.keyway.frameworks.Library.SeatKey;
import io.keyway.frameworks.Library.Studio;
import io.keyway.frameworks.Library.Tag;
import jakarta.persistence.LockModeType;
import jakarta.persistence.OptimisticLockException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.assertj.core.api.SoftAssertions;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.StaleStateException;
import org.hibernate.cfg.Configuration;
import org.hibernate.dialect.lock.OptimisticEntityLockException;
import org.hibernate.exception.ConstraintViolationException;
import org.hibernate.tool.schema.spi.SchemaManagementException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HibernateTest {
  @TempDir Path folder;

  private static SessionFactory open(String url, String ddl) {
    Configuration configuration =
        new Configuration()
            .setProperty("jakarta.persistence.jdbc.url", url)
            .setProperty("hibernate.hbm2ddl.auto", ddl)
            .setProperty("hibernate.hbm2ddl.halt_on_error", "true")
            .setProperty("hibernate.jdbc.batch_size", "10");
    Arrays.stream(Library.ENTITIES).forEach(configuration::addAnnotatedClass);
    return configuration.buildSessionFactory();
  }

  @ParameterizedTest
  @EnumSource
  void createsUpdatesValidatesAndDropsItsSchema(Backend backend) throws SQLException {
    String url = backend.emptyDatabase(folder);
    try (SessionFactory factory = open(url, "create")) {
      factory.inTransaction(session -> session.persist(author("Ann", "One")));
    }
    open(url, "validate").close();
    Backend.run(
        url,
        "DROP TABLE Loan",
        "CREATE TABLE loan (copy INT, reader BIGINT, PRIMARY KEY (copy, reader))",
        "DROP TABLE Studio");
    assertThatThrownBy(() -> open(url, "validate"))
        .isInstanceOf(SchemaManagementException.class)
        .hasMessageContaining("missing");

    open(url, "update").close();
    open(url, "update").close();
    try (SessionFactory factory = open(url, "validate")) {
      factory.inTransaction(session -> session.persist(author("Bob")));
    }
    assertThat(Backend.run(url, "SELECT name FROM author")).containsExactlyInAnyOrder("Ann", "Bob");
    assertThatThrownBy(() -> Backend.run(url, "UPDATE book SET genre = 'NEWS'"))
        .hasFieldOrPropertyWithValue("SQLState", "23514");

    open(url, "create-drop").close();
    assertThat(Backend.tables(url)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void storesEachMappingAndReadsItBack(Backend backend) {
    Author ann = author("Ann", "One", "Two");
    ann.aliases.addAll(List.of("A.", "Annie"));
    Book book = ann.books.get(0);
    book.genre = Genre.CRIME;
    book.shelf = Genre.POETRY;
    book.published = LocalDate.of(1999, 12, 31);
    book.added = Instant.parse("2024-03-31T01:30:00.123456Z");
    book.reviewed = OffsetDateTime.parse("2024-10-27T00:30:00Z");
    book.printed = LocalDateTime.parse("2024-02-29T23:59:59.5");
    book.readAt = LocalTime.of(21, 5);
    book.readingTime = Duration.ofMinutes(95);
    book.price = new BigDecimal("12.50");
    book.weight = 0.1;
    book.rating = 4.3f;
    book.inPrint = true;
    book.code = UUID.randomUUID();
    book.blurb = "é".repeat(20_000);
    book.cover = new byte[] {0, -1, 7};
    Tag tag = new Tag();
    book.tags.add(tag);
    try (SessionFactory factory = open(backend.emptyDatabase(folder), "create")) {
      factory.inTransaction(session -> session.persist(ann));
      factory.inTransaction(
          session -> {
            Book read = session.find(Book.class, book.id);
            assertThat(read)
                .usingRecursiveComparison()
                .ignoringFields("author", "tags")
                .isEqualTo(book);
            assertThat(read.tags).extracting(each -> each.id).containsExactly(tag.id);
            assertThat(read.author.aliases).containsExactly("A.", "Annie");
            read.author.books.remove(session.find(Book.class, ann.books.get(1).id));
            read.author.aliases.remove(0);
          });
      factory.inTransaction(
          session -> {
            assertThat(
                    session
                        .createSelectionQuery(
                            "select b.title from Book b join b.tags t where t.id = :tag and b.added = :added and b.code in :codes",
                            String.class)
                        .setParameter("tag", tag.id)
                        .setParameter("added", book.added)
                        .setParameter("codes", List.of(book.code, tag.id))
                        .list())
                .containsExactly("One");
            Author read = session.find(Author.class, ann.id);
            assertThat(read.aliases).containsExactly("Annie");
            assertThat(read.books).hasSize(1);
          });
      assertThatThrownBy(() -> factory.inTransaction(session -> session.persist(author("Ann"))))
          .isInstanceOfSatisfying(
              ConstraintViolationException.class,
              e -> assertThat(e.getConstraintName()).isEqualTo("Author_name_key"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aKeyOfThreeColumnsFindsOneRowAndHoldsOne(Backend backend) {
    SeatKey key = new SeatKey(1, 2, 3);
    String sell =
        "insert into Seat s (id.hall, id.line, id.place, sold) values (1, 2, 3, 1) on conflict (id.hall, id.line, id.place) do update set sold = s.sold + excluded.sold where s.sold < 2";
    try (SessionFactory factory = open(backend.emptyDatabase(folder), "create")) {
      for (int i = 0; i < 3; i++) {
        factory.inTransaction(session -> session.createMutationQuery(sell).executeUpdate());
      }
      Seat found = factory.fromSession(session -> session.find(Seat.class, key));
      assertThat(found.sold).isEqualTo(2);
      Seat again = new Seat();
      again.id = key;
      assertThatThrownBy(() -> factory.inTransaction(session -> session.persist(again)))
          .isInstanceOf(ConstraintViolationException.class);
    }
  }

  @ParameterizedTest
  @EnumSource
  void pagesAndChangesInBulk(Backend backend) {
    try (SessionFactory factory = open(backend.emptyDatabase(folder), "create")) {
      factory.inTransaction(
          session -> {
            session.persist(author("Ann", "a", "b", "c", "d", "e"));
            session.persist(author("Bob"));
            for (int i = 0; i < 3; i++) {
              Loan loan = new Loan();
              loan.id = new LoanKey(1, i);
              session.persist(loan);
              Room room = i == 0 ? new Room() : new Studio();
              room.seats = i;
              session.persist(room);
            }
          });
      factory.inTransaction(
          session -> {
            assertThat(
                    session
                        .createSelectionQuery(
                            "select title from Book order by title desc", String.class)
                        .setFirstResult(1)
                        .setMaxResults(2)
                        .list())
                .containsExactly("d", "c");
            assertThat(
                    session
                        .createNativeQuery("select title from book order by title", String.class)
                        .setFirstResult(3)
                        .setMaxResults(5)
                        .list())
                .containsExactly("d", "e");
            assertThat(
                    session
                        .createSelectionQuery("from Loan where id in :ids", Loan.class)
                        .setParameter(
                            "ids", List.of(new LoanKey(1, 0), new LoanKey(1, 2), new LoanKey(2, 1)))
                        .list())
                .hasSize(2);
            assertThat(
                    session
                        .createMutationQuery(
                            "update Studio set microphones = 2, seats = seats + 10 where seats > 1")
                        .executeUpdate())
                .isEqualTo(1);
            assertThat(
                    session.createMutationQuery("delete from Room where seats = 1").executeUpdate())
                .isEqualTo(1);
            assertThat(
                    session
                        .createMutationQuery(
                            "update Author a set prizes = 1 where exists (from Book b where b.author = a)")
                        .executeUpdate())
                .isEqualTo(1);
            session
                .createMutationQuery(
                    "insert Loan (id.reader, id.copy, days) values (1, 0, 7) on conflict (id.reader, id.copy) do update set days = excluded.days")
                .executeUpdate();
          });
      factory.inTransaction(
          session -> {
            assertThat(session.createSelectionQuery("from Room order by seats", Room.class).list())
                .extracting(room -> room.seats)
                .containsExactly(0, 12);
            assertThat(session.find(Loan.class, new LoanKey(1, 0)).days).isEqualTo(7);
          });
    }
  }

  @ParameterizedTest
  @EnumSource
  void aLostRaceIsAnOptimisticLockFailure(Backend backend) {
    try (SessionFactory factory = open(backend.emptyDatabase(folder), "create")) {
      Author ann = author("Ann", "One");
      factory.inTransaction(session -> session.persist(ann));
      Runnable rival =
          () -> factory.inTransaction(session -> session.find(Author.class, ann.id).prizes++);

      // The rival commits before this transaction's UPDATE is sent, and then after it.
      assertLoses(
          factory,
          session -> {
            session.find(Author.class, ann.id).prizes = 100;
            rival.run();
          });
      assertLoses(
          factory,
          session -> {
            session.find(Author.class, ann.id).prizes = 100;
            session.flush();
            rival.run();
          });
      List<LockModeType> modes =
          List.of(
              LockModeType.PESSIMISTIC_WRITE,
              LockModeType.PESSIMISTIC_READ,
              LockModeType.OPTIMISTIC,
              LockModeType.OPTIMISTIC_FORCE_INCREMENT,
              LockModeType.PESSIMISTIC_FORCE_INCREMENT);
      for (LockModeType mode : modes) {
        assertLoses(
            factory,
            session -> {
              session.find(Author.class, ann.id, mode);
              session.find(Book.class, ann.books.get(0).id).title = "lost";
              rival.run();
            });
        factory.inTransaction(session -> session.lock(session.find(Author.class, ann.id), mode));
      }
      factory.inTransaction(
          session -> {
            Book book =
                session
                    .createSelectionQuery("from Book b join fetch b.author", Book.class)
                    .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                    .setMaxResults(1)
                    .getSingleResult();
            assertThat(book.title).isEqualTo("One");
            assertThat(book.author.prizes).isEqualTo(2 + modes.size());
          });
    }
  }

  private static void assertLoses(SessionFactory factory, Consumer<Session> work) {
    assertThatThrownBy(() -> factory.inTransaction(work))
        .isInstanceOfAny(
            OptimisticLockException.class,
            StaleStateException.class,
            OptimisticEntityLockException.class);
  }

  @Test
  void hqlFunctionsGiveTheirValues() {
    Map<String, String> expected = new LinkedHashMap<>();
    expected.put("locate('n', name) || locate('n', name, 3) || locate('A', name, 2)", "230");
    expected.put("concat(upper(name), '-', length(name), substring(name, 2, 1))", "ANN-3n");
    expected.put("trim(leading 'A' from name) || pad(name with 5 trailing '.')", "nnAnn..");
    expected.put("cast(prizes + 7 as String) || str(mod(7, 4))", "73");
    expected.put("size(books)", "2");
    expected.put(
        "case when name ilike 'a%' and name not like '%\\%' then true else false end", "true");
    expected.put(
        "extract(day of year from date 2024-03-01) + year(date 2024-03-01) + day(date 2024-03-01)",
        "2086");
    expected.put("extract(day of week from date 2024-03-03)", "1");
    expected.put("second(datetime 2024-03-01 10:00:07.5)", "7.5");
    expected.put("date 2024-01-31 + 1 month", "2024-02-29");
    expected.put("datetime 2024-01-31 00:00:00 + 90 second", "2024-01-31T00:01:30");
    expected.put("(date 2024-03-01 - date 2024-02-01) by day", "29");
    expected.put("format(date 2024-03-01 as 'dd.MM.yyyy')", "01.03.2024");
    expected.put(
        "instant > offset datetime 2024-01-01 00:00:00+02:00 and local date > date 2024-01-01",
        "true");
    expected.put("round(power(2, 3) / 3, 2)", "2.67");
    expected.put(
        "(select listagg(b.title, '+') within group (order by b.title desc) from Book b)",
        "Two+One");
    expected.put("row_number() over (order by name)", "1");
    try (SessionFactory factory = open(Backend.EMBEDDED.emptyDatabase(folder), "create")) {
      factory.inTransaction(session -> session.persist(author("Ann", "One", "Two")));
      SoftAssertions.assertSoftly(
          softly ->
              expected.forEach(
                  (hql, value) ->
                      softly
                          .assertThatCode(
                              () ->
                                  factory.inSession(
                                      session ->
                                          assertThat(
                                                  session
                                                      .createSelectionQuery(
                                                          "select " + hql + " from Author",
                                                          Object.class)
                                                      .getSingleResult())
                                              .hasToString(value)))
                          .as(hql)
                          .doesNotThrowAnyException()));
    }
  }
}
