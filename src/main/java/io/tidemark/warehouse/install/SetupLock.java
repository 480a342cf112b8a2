package io.tidemark.warehouse.install;

import io.tidemark.jdbc.Database;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.dialect.SetupDialect;

/** Lets one command at a time change a warehouse's tables. */
public final class SetupLock {
  private SetupLock() {}

  /**
   * Runs the transaction while no other session sets the warehouse up. The database must not retry,
   * since a new connection would not have the lock.
   */
  public static <T> T alone(Database warehouse, Database.Work<T> transaction) {
    SetupDialect dialect = SetupDialect.of(warehouse.dialect());
    // No finally is needed: any failure ends the session, and with it the lock.
    if (!warehouse.call(dialect::lockSetup)) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          "Another `tidemark init`, `adopt`, `close`, `reopen` or `drop` is at work. Try again when"
              + " it has ended.");
    }
    T result = new Blockers(warehouse).named(() -> warehouse.transaction(transaction));
    warehouse.run(dialect::unlockSetup);
    return result;
  }
}
