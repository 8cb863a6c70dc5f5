package io.keyway.frameworks;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.Lob;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderColumn;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Entities that use each of the mappings that an ordinary application has. */
final class Library {
  static final Class<?>[] ENTITIES = {
    Author.class,
    Book.class,
    Tag.class,
    Loan.class,
    Seat.class,
    Ticket.class,
    Room.class,
    Studio.class
  };

  private Library() {}

  enum Genre {
    POETRY,
    CRIME
  }

  @Entity(name = "Author")
  static class Author {
    @Id @GeneratedValue Long id;

    @Column(nullable = false, unique = true)
    String name;

    @OneToMany(mappedBy = "author", cascade = CascadeType.ALL, orphanRemoval = true)
    List<Book> books = new ArrayList<>();

    @ElementCollection @OrderColumn List<String> aliases = new ArrayList<>();
    @Version int version;
    int prizes;
  }

  @Entity(name = "Book")
  @Table(indexes = @Index(name = "book_by_author", columnList = "author_id, published desc"))
  static class Book {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    Long id;

    String title;

    @ManyToOne(optional = false)
    Author author;

    @ManyToMany(cascade = CascadeType.PERSIST)
    Set<Tag> tags = new HashSet<>();

    @Enumerated(EnumType.STRING)
    Genre genre;

    Genre shelf;
    LocalDate published;
    Instant added;
    OffsetDateTime reviewed;
    LocalDateTime printed;
    LocalTime readAt;
    Duration readingTime;
    BigDecimal price;
    double weight;
    float rating;
    boolean inPrint;
    char grade = 'A';
    UUID code;
    @Lob String blurb;
    @Lob byte[] cover;
  }

  @Entity(name = "Tag")
  static class Tag {
    @Id @GeneratedValue UUID id;
    String label;
  }

  @Embeddable
  record LoanKey(long reader, int copy) implements Serializable {}

  @Entity(name = "Loan")
  static class Loan {
    @EmbeddedId LoanKey id;
    int days;
  }

  @Embeddable
  record SeatKey(int hall, int line, int place) implements Serializable {}

  /** Its key is wider than a table's can be. */
  @Entity(name = "Seat")
  static class Seat {
    @EmbeddedId SeatKey id;
    int sold;
  }

  @Entity(name = "Ticket")
  static class Ticket {
    @Id int id;
    @ManyToOne Seat seat;
  }

  @Entity(name = "Room")
  @Inheritance(strategy = InheritanceType.JOINED)
  static class Room {
    @Id
    @GeneratedValue(strategy = GenerationType.TABLE)
    Integer id;

    int seats;
  }

  @Entity(name = "Studio")
  static class Studio extends Room {
    int microphones;
  }

  static Author author(String name, String... titles) {
    Author author = new Author();
    author.name = name;
    for (String title : titles) {
      Book book = new Book();
      book.title = title;
      book.author = author;
      author.books.add(book);
    }
    return author;
  }
}
