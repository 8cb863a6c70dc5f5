package io.keyway.frameworks.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.keyway.frameworks.Backend;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Version;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;
import org.springframework.data.jdbc.repository.config.EnableJdbcRepositories;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.relational.core.sql.LockMode;
import org.springframework.data.relational.repository.Lock;
import org.springframework.data.repository.ListCrudRepository;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Spring Boot with Data JDBC and Data JPA, given a URL and neither a driver nor a dialect. */
class SpringBootTest {
  @TempDir Path folder;

  record Line(String product) {}

  @Table
  record Basket(
      @Id Long id,
      String owner,
      BigDecimal value,
      Instant opened,
      UUID token,
      List<Line> lines,
      @Version Integer version) {
    Basket withLines(List<Line> others) {
      return new Basket(id, owner, value, opened, token, others, version);
    }
  }

  interface Baskets extends ListCrudRepository<Basket, Long> {
    @Lock(LockMode.PESSIMISTIC_WRITE)
    Optional<Basket> findByOwner(String owner);

    Page<Basket> findByOwnerContainingIgnoreCase(String part, Pageable page);

    boolean existsByTokenAndOpened(UUID token, Instant opened);
  }

  @jakarta.persistence.Entity(name = "Note")
  static class Note {
    @jakarta.persistence.Id @jakarta.persistence.GeneratedValue Long id;
    String body;
    @jakarta.persistence.Version int version;
  }

  interface Notes extends JpaRepository<Note, Long> {
    Page<Note> findByBodyStartingWith(String start, Pageable page);
  }

  @EnableAutoConfiguration
  @EnableJdbcRepositories(considerNestedRepositories = true)
  @EnableJpaRepositories(considerNestedRepositories = true)
  static class Application {}

  private static ConfigurableApplicationContext start(String url, String... settings) {
    return new SpringApplicationBuilder(Application.class)
        .web(WebApplicationType.NONE)
        .properties(
            "spring.datasource.url=" + url,
            "spring.main.banner-mode=off",
            "spring.flyway.enabled=false",
            "spring.liquibase.enabled=false",
            "spring.sql.init.schema-locations=classpath:spring/schema.sql",
            "spring.jpa.hibernate.ddl-auto=validate")
        .properties(settings)
        .run();
  }

  @Test
  void aDatabaseInMemoryGetsItsScriptAsAnEmbeddedOneDoes() {
    try (ConfigurableApplicationContext context = start("jdbc:keyway:mem:spring")) {
      assertThat(context.getBean(Baskets.class).count()).isZero();
    }
  }

  @ParameterizedTest
  @EnumSource
  void repositoriesOfBothKindsWork(Backend backend) {
    try (ConfigurableApplicationContext context =
        start(backend.emptyDatabase(folder), "spring.sql.init.mode=always")) {
      useDataJdbc(context.getBean(Baskets.class));
      useDataJpa(
          context.getBean(Notes.class),
          new TransactionTemplate(context.getBean(PlatformTransactionManager.class)));
    }
  }

  private static Basket basket(String owner) {
    return new Basket(
        null,
        owner,
        new BigDecimal("1.50"),
        Instant.parse("2024-03-31T01:30:00.5Z"),
        UUID.randomUUID(),
        List.of(new Line("tea"), new Line("jam")),
        null);
  }

  private static void useDataJdbc(Baskets baskets) {
    Basket ann = baskets.saveAll(List.of(basket("Ann"), basket("Anton"), basket("Bob"))).get(0);
    assertThat(baskets.findByOwner("Ann")).contains(ann);
    assertThat(baskets.existsByTokenAndOpened(ann.token(), ann.opened())).isTrue();
    Page<Basket> page =
        baskets.findByOwnerContainingIgnoreCase("an", PageRequest.of(1, 1, Sort.by("owner")));
    assertThat(page).extracting(Basket::owner).containsExactly("Anton");
    assertThat(page.getTotalElements()).isEqualTo(2);

    Basket changed = baskets.save(ann.withLines(List.of(new Line("rye"))));
    assertThat(baskets.findById(ann.id())).contains(changed);
    assertThatThrownBy(() -> baskets.save(ann))
        .isInstanceOf(OptimisticLockingFailureException.class);
    assertThatThrownBy(() -> baskets.save(basket("Bob")))
        .satisfiesAnyOf(
            e -> assertThat(e).isInstanceOf(DuplicateKeyException.class),
            e -> assertThat(e).hasCauseInstanceOf(DuplicateKeyException.class));
    baskets.delete(changed);
    assertThat(baskets.count()).isEqualTo(2);
    baskets.deleteAll();
    assertThat(baskets.findAll()).isEmpty();
  }

  private static void useDataJpa(Notes notes, TransactionTemplate transaction) {
    for (String body : List.of("50% off", "50% more", "500")) {
      Note note = new Note();
      note.body = body;
      notes.save(note);
    }
    Page<Note> page = notes.findByBodyStartingWith("50%", PageRequest.of(0, 1, Sort.by("body")));
    assertThat(page.getTotalElements()).isEqualTo(2);
    Note first = page.getContent().get(0);

    assertThatThrownBy(
            () ->
                transaction.executeWithoutResult(
                    status -> {
                      notes.findById(first.id).orElseThrow().body = "lost";
                      notes.flush();
                      first.body = "won";
                      CompletableFuture.runAsync(() -> notes.save(first)).join();
                    }))
        .isInstanceOf(OptimisticLockingFailureException.class);
    assertThat(notes.findById(first.id).orElseThrow().body).isEqualTo("won");
  }
}
