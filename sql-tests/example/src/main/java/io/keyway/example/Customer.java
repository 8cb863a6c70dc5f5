package io.keyway.example;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Someone who buys. The migration makes the address unique. */
@Entity
public class Customer {
  @Id @GeneratedValue private @Nullable UUID id;
  private String email = "";

  protected Customer() {}

  public Customer(String email) {
    this.email = email;
  }

  public @Nullable UUID getId() {
    return id;
  }

  public String getEmail() {
    return email;
  }
}
