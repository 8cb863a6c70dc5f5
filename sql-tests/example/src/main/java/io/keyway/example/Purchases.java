package io.keyway.example;

import java.util.List;
import org.springframework.data.repository.CrudRepository;

/** The stored purchases. */
public interface Purchases extends CrudRepository<Purchase, Long> {
  /** Reads two entries of the index by_customer, backwards. */
  List<Purchase> findTop2ByCustomerOrderByPlacedDesc(Customer customer);

  /** No index has this key, so it would scan. */
  List<Purchase> findByStatus(Purchase.Status status);
}
