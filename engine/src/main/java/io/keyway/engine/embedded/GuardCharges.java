package io.keyway.engine.embedded;

import io.keyway.engine.model.Capacity;
import io.keyway.engine.model.Index;
import io.keyway.engine.model.Item;
import io.keyway.engine.store.Meter;

/**
 * What one statement's guards cost. They are always written in a transaction, and on DynamoDB to an
 * on-demand table, so they cost double and are never throttled.
 */
final class GuardCharges {
  private final TableLayout table;
  private final Index guardTable;
  private final WriteLoad written;

  /** The guards that an item gives up under its old key and takes under its new one. */
  private final WriteLoad retaken;

  GuardCharges(TableLayout table, TableLayout guards) {
    this.table = table;
    guardTable = guards.table().primary();
    written = new WriteLoad(table);
    retaken = new WriteLoad(table);
  }

  void addGuard(byte[] key, Item guard, boolean followsItsItem) {
    (followsItsItem ? retaken : written).add(table.primary(), key, Capacity.write(guard.size()));
  }

  /**
   * Charges the writes. A guard that follows its item to a new key is written only once.
   *
   * @param eachWrite whether to charge for that twice, as the caller will itself merge the two
   *     writes
   */
  void pay(CapacityAccounts accounts, Meter meter, boolean eachWrite) {
    WriteLoad.Visitor charge =
        (index, hash, units) -> {
          accounts.usage(index).addWrite(hash, units);
          meter.charge(guardTable, 1, units);
        };
    written.forEach(true, charge);
    if (eachWrite) {
      retaken.forEach(true, charge);
    }
  }
}
