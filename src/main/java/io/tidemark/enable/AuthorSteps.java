package io.tidemark.enable;

import io.tidemark.model.TableName;

/**
 * The part of the script that notes who makes each transaction, and why.
 *
 * <p>The context table has one row for each session, which a transaction's first trigger rewrites.
 * So it stays small, sessions do not wait for each other, and a note that is rolled back to a
 * savepoint is made again.
 */
interface AuthorSteps {
  String createTable();

  /** What the triggers call. It has its owner's rights, so applications need none on the table. */
  Step createRoutine();

  Step createTrigger(TableName table);
}
