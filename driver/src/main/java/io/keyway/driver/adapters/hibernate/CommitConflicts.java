package io.keyway.driver.adapters.hibernate;

import static java.util.Objects.requireNonNull;

import io.keyway.driver.adapters.Recognition;
import io.keyway.engine.model.SqlState;
import jakarta.persistence.OptimisticLockException;
import org.hibernate.StaleStateException;
import org.hibernate.TransactionException;
import org.hibernate.resource.jdbc.spi.PhysicalConnectionHandlingMode;
import org.hibernate.resource.transaction.backend.jdbc.spi.JdbcResourceTransaction;
import org.hibernate.resource.transaction.backend.jdbc.spi.JdbcResourceTransactionAccess;
import org.hibernate.resource.transaction.spi.TransactionCoordinator;
import org.hibernate.resource.transaction.spi.TransactionCoordinatorBuilder;
import org.hibernate.resource.transaction.spi.TransactionCoordinatorOwner;
import org.hibernate.service.ServiceRegistry;
import org.hibernate.service.spi.ServiceBinding;
import org.hibernate.service.spi.ServiceRegistryImplementor;

/**
 * Makes a commit that lost a race an optimistic-lock failure. Keyway finds such a conflict at the
 * commit, where Hibernate asks no dialect and throws a plain TransactionException.
 */
final class CommitConflicts implements TransactionCoordinatorBuilder {
  private static final long serialVersionUID = 1L;

  private final TransactionCoordinatorBuilder standard;

  private CommitConflicts(TransactionCoordinatorBuilder standard) {
    this.standard = standard;
  }

  /** Wraps the service in this registry alone. Under JTA the commit is not Hibernate's. */
  static void install(ServiceRegistry services) {
    TransactionCoordinatorBuilder standard =
        services.requireService(TransactionCoordinatorBuilder.class);
    if (!standard.isJta()
        && !(standard instanceof CommitConflicts)
        && services instanceof ServiceRegistryImplementor registry) {
      ServiceBinding<TransactionCoordinatorBuilder> binding =
          registry.locateServiceBinding(TransactionCoordinatorBuilder.class);
      binding.setService(new CommitConflicts(standard));
    }
  }

  @Override
  public TransactionCoordinator buildTransactionCoordinator(
      TransactionCoordinatorOwner owner, Options options) {
    if (!(owner instanceof JdbcResourceTransactionAccess access)) {
      return standard.buildTransactionCoordinator(owner, options);
    }
    Object translating =
        Forwarding.to(
            owner,
            "getResourceLocalTransaction",
            arguments -> translating(access.getResourceLocalTransaction()),
            TransactionCoordinatorOwner.class,
            JdbcResourceTransactionAccess.class);
    return standard.buildTransactionCoordinator((TransactionCoordinatorOwner) translating, options);
  }

  private static Object translating(JdbcResourceTransaction transaction) {
    return Forwarding.to(
        transaction,
        "commit",
        arguments -> {
          try {
            transaction.commit();
            return null;
          } catch (TransactionException e) {
            if (!Recognition.hasState(e, SqlState.CONFLICT)) {
              throw e;
            }
            String message = requireNonNull(e.getCause()).getMessage();
            throw new OptimisticLockException(
                message, new StaleStateException(message).initCause(e));
          }
        },
        JdbcResourceTransaction.class);
  }

  @Override
  public boolean isJta() {
    return false;
  }

  @Override
  public PhysicalConnectionHandlingMode getDefaultConnectionHandlingMode() {
    return standard.getDefaultConnectionHandlingMode();
  }
}
