package io.tidemark.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Holds the job's read of the {@link Sales} table at a row whose Note is 'gate'. The sandbox
 * computes {@code LEN} with {@code rtrim}, and is given a version that waits there while the gate
 * is shut.
 */
public final class Gate implements AutoCloseable {
  /** The sales fact, whose own query meets the gate. */
  public static final String IN_THE_READ = Sales.FACT + "    where: COALESCE(LEN(Note), 0) >= 0\n";

  /** A further fact, which meets the gate and so holds up the read of all that share the table. */
  public static final String LAST_FACT =
      """
        - table: fact.Notes
          from: staging.SalesDetailSource
          measures:
            - Letters: LEN(Note)
      """;

  /** The same of {@link #otherTable}, so that the gate is met once the sales have been read. */
  public static final String OTHER_FACT = LAST_FACT.replace(Sales.TABLE, "staging.Notes");

  private final TestPipeline pipeline;
  private final Connection keeper;

  /** It starts shut. The job gets the patience to wait at it. */
  public Gate(TestPipeline pipeline, String facts) {
    this.pipeline = pipeline.define(facts).tune("lock-timeout", "1h").tune("query-timeout", "1h");
    this.keeper = pipeline.source.connect();
    execute(
        """
        CREATE FUNCTION rtrim(note varchar) RETURNS text LANGUAGE plpgsql AS $$
        BEGIN
          IF note = 'gate' THEN
            PERFORM pg_advisory_lock_shared(1), pg_advisory_unlock_shared(1);
          END IF;
          RETURN pg_catalog.rtrim(note);
        END $$;
        SELECT pg_advisory_lock(1)\
        """);
  }

  public static String at(int id) {
    return "UPDATE " + Sales.TABLE + " SET Note = 'gate' WHERE ID = " + id;
  }

  /** Creates a captured table with that many rows, which all meet the gate. */
  public static void otherTable(Db source, int rows) {
    source.execute(
        "CREATE TABLE staging.Notes (ID int PRIMARY KEY, Note varchar(9))",
        "INSERT INTO staging.Notes SELECT n, 'gate' FROM generate_series(1, " + rows + ") n",
        "CALL sys.sp_cdc_enable_table('staging', 'Notes', NULL)");
  }

  public void awaitReached() {
    pipeline.eventually(
        () ->
            assertThat(
                    pipeline.source.count(
                        "pg_locks WHERE locktype = 'advisory' AND classid = 0 AND objid = 1"
                            + " AND NOT granted AND database = db_id()"))
                .as("reads that wait at the gate")
                .isPositive());
  }

  public void shut() {
    execute("SELECT pg_advisory_lock(1)");
  }

  public void open() {
    execute("SELECT pg_advisory_unlock_all()");
  }

  private void execute(String sql) {
    try (Statement statement = keeper.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() throws SQLException {
    keeper.close();
  }
}
