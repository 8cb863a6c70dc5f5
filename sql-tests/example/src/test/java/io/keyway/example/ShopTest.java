package io.keyway.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.dao.DataIntegrityViolationException;

/**
 * With scans=deny, a query that would scan a table fails here, before it costs money on DynamoDB.
 */
@SpringBootTest(
    properties = {
      "spring.datasource.url=jdbc:keyway:mem:shop;scans=deny",
      "logging.level.root=error"
    })
class ShopTest {
  @Autowired Customers customers;
  @Autowired Purchases purchases;

  @Test
  void findsACustomersLatestPurchasesByKeys() {
    Customer ann = customers.save(new Customer("ann@example.com"));
    for (int second = 1; second <= 3; second++) {
      purchases.save(new Purchase(ann, Instant.ofEpochSecond(second)));
    }
    Customer found = customers.findByEmail("ann@example.com").orElseThrow();
    assertThat(purchases.findTop2ByCustomerOrderByPlacedDesc(found))
        .extracting(Purchase::getPlaced)
        .containsExactly(Instant.ofEpochSecond(3), Instant.ofEpochSecond(2));
  }

  @Test
  void refusesASecondCustomerWithOneAddress() {
    customers.save(new Customer("bob@example.com"));
    assertThatThrownBy(() -> customers.save(new Customer("bob@example.com")))
        .isInstanceOf(DataIntegrityViolationException.class);
  }

  @Test
  void aQueryThatWouldScanFails() {
    assertThatThrownBy(() -> purchases.findByStatus(Purchase.Status.OPEN))
        .hasMessageContaining("scan");
  }
}
