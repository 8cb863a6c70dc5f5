package io.keyway.driver.adapters.liquibase;

import io.keyway.driver.adapters.Recognition;
import io.keyway.engine.model.SqlState;
import liquibase.database.Database;
import liquibase.exception.LockException;
import liquibase.lockservice.StandardLockService;

/** Liquibase's own lock, where a commit that loses the race means that another runner has it. */
public final class ChangeLogLock extends StandardLockService {
  @Override
  public int getPriority() {
    return PRIORITY_DATABASE;
  }

  @Override
  public boolean supports(Database database) {
    return database instanceof LiquibaseDatabase;
  }

  @Override
  public boolean acquireLock() throws LockException {
    try {
      return super.acquireLock();
    } catch (LockException e) {
      if (Recognition.hasState(e, SqlState.CONFLICT)) {
        return false;
      }
      throw e;
    }
  }
}
