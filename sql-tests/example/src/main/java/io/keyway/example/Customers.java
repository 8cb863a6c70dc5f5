package io.keyway.example;

import java.util.Optional;
import java.util.UUID;
import org.springframework.data.repository.CrudRepository;

/** The stored customers. */
public interface Customers extends CrudRepository<Customer, UUID> {
  /** Reads by the UNIQUE constraint. */
  Optional<Customer> findByEmail(String email);
}
