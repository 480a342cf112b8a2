package io.tidemark.benchmark;

import io.tidemark.sandbox.Sandbox;
import io.tidemark.testing.Db;
import io.tidemark.testing.Sales;
import java.util.Locale;

/**
 * A source whose change table has been filled through real transactions and real capture. It has a
 * database snapshot from before them, so any number of fresh warehouses can start at its beginning.
 */
record Backlog(Sandbox sandbox, String database, int rows) {
  static final String CHANGE_TABLE = "cdc." + Sales.INSTANCE.toLowerCase(Locale.ROOT) + "_ct";
  static final String START_SNAPSHOT = "before_backlog";

  private static final int ROWS_PER_TRANSACTION = 1000;
  private static final int FEW_KEYS = 20_000;

  /** Each transaction inserts 600 sales, then updates 150 and deletes 100 of them. */
  static Backlog fewKeys(Sandbox sandbox, int rows) {
    String transaction =
        insert("t * 600 + 601", "t * 600 + 1200", "(n::bigint * 7919) % " + FEW_KEYS)
            + "; UPDATE %1$s SET Revenue = Revenue - 1.25 WHERE ID BETWEEN t * 600 + 601 AND t * 600 + 750; DELETE FROM %1$s WHERE ID BETWEEN t * 600 + 1101 AND t * 600 + 1200"
                .formatted(Sales.TABLE);
    return fill(sandbox, "few_" + rows, rows, rows / ROWS_PER_TRANSACTION, transaction);
  }

  /** Every row is a sale with a key of its own. */
  static Backlog manyKeys(Sandbox sandbox, int rows) {
    return manyKeys(sandbox, "many_" + rows, rows, 0);
  }

  /** Backlogs with different shifts have different totals. */
  static Backlog manyKeys(Sandbox sandbox, String database, int rows, int keyShift) {
    return fill(
        sandbox,
        database,
        rows,
        rows / ROWS_PER_TRANSACTION,
        insert("t * 1000 + 1", "t * 1000 + 1000", "n + " + keyShift));
  }

  static Backlog oneTransaction(Sandbox sandbox, int rows) {
    return fill(sandbox, "one_" + rows, rows, 1, insert("1", Integer.toString(rows), "n"));
  }

  /**
   * SQL that inserts the ids from {@code first} to {@code last}; {@code key} numbers their keys.
   */
  static String insert(String first, String last, String key) {
    return ("INSERT INTO %s (ID, SalesPersonID, ProductID, SaleDate, Quantity, Revenue) SELECT n, k"
            + " %% 50, k / 50 %% 400, DATE '2024-01-01' + (k / 20000)::int, 1 + n %% 9, 5 + n"
            + " %% 9973 * 0.01 FROM (SELECT n, %s AS k FROM generate_series(%s, %s) n) s")
        .formatted(Sales.TABLE, key, first, last);
  }

  /** An empty sales table with CDC on. */
  static Db emptySource(Sandbox sandbox, String database) {
    sandbox.drop(database);
    sandbox.createSource(database);
    Db source = new Db(sandbox.jdbcUrl(database));
    Sales.createTable(source);
    Sales.enableCdc(source);
    return source;
  }

  private static Backlog fill(
      Sandbox sandbox, String database, int rows, int transactions, String transaction) {
    Backlog backlog = new Backlog(sandbox, database, rows);
    Db server = new Db(sandbox.jdbcUrl(Sandbox.SOURCE));
    String filled =
        "pg_database WHERE datname = '"
            + database
            + "' AND shobj_description(oid, 'pg_database') = 'filled'";
    if (server.count(filled) == 1) {
      backlog.source().execute("CALL sys.sp_cdc_stop_job()");
      return backlog;
    }
    System.out.printf("Filling %s with %,d change rows...%n", database, rows);
    Db source = emptySource(sandbox, database);
    Pipeline.awaitCapture(source);
    source.execute(
        "CALL sys.sp_create_snapshot('" + START_SNAPSHOT + "')",
        "SET synchronous_commit = off",
        "DO $$ BEGIN FOR t IN 0.."
            + (transactions - 1)
            + " LOOP "
            + transaction
            + "; COMMIT; END LOOP; END $$");
    Pipeline.awaitCapture(source);
    // Every contender then reads the same rows, with nothing else at work.
    source.execute(
        "CALL sys.sp_cdc_stop_job()",
        "VACUUM ANALYZE",
        "COMMENT ON DATABASE " + database + " IS 'filled'");
    if (source.count(CHANGE_TABLE) != rows) {
      throw new IllegalStateException(
          database + " has " + source.count(CHANGE_TABLE) + " change rows");
    }
    return backlog;
  }

  Db source() {
    return new Db(sandbox.jdbcUrl(database));
  }

  static void requireTotals(String contender, String checksum, String expected) {
    if (!checksum.equals(expected)) {
      throw new IllegalStateException(
          contender + " has the totals " + checksum + ", and the source " + expected);
    }
  }

  /**
   * The number of rows and a checksum of them, for the totals per key of a source or fact table.
   */
  static String checksum(Db database, String table) {
    return new Db(database.url() + "&options=-c%20work_mem=2GB")
        .value(
            "SELECT COUNT(*), SUM(hashtextextended(concat_ws(' ', a, b, c, q, r::decimal(38,4)),"
                + " 0)) FROM ("
                + Sales.totals(table)
                + ") t (a, b, c, q, r)");
  }
}
