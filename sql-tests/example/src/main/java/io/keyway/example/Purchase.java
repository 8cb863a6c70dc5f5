package io.keyway.example;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One order of a customer's. */
@Entity
public class Purchase {
  /** How far it has got. */
  public enum Status {
    OPEN,
    SHIPPED
  }

  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  private @Nullable Long id;

  @ManyToOne(fetch = FetchType.LAZY)
  private @Nullable Customer customer;

  @Enumerated(EnumType.STRING)
  private Status status = Status.OPEN;

  private Instant placed = Instant.EPOCH;

  protected Purchase() {}

  public Purchase(Customer customer, Instant placed) {
    this.customer = customer;
    this.placed = placed;
  }

  public @Nullable Long getId() {
    return id;
  }

  public @Nullable Customer getCustomer() {
    return customer;
  }

  public Status getStatus() {
    return status;
  }

  public Instant getPlaced() {
    return placed;
  }
}
