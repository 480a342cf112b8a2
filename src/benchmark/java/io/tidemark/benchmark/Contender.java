package io.tidemark.benchmark;

import static org.awaitility.Awaitility.await;

import io.tidemark.testing.Db;
import io.tidemark.testing.Sales;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;

/** One way to turn a backlog of change rows into totals. */
interface Contender {
  /**
   * One run.
   *
   * @param seconds from the first read until the last row is visible, or until the cut-off
   * @param checksum of the totals, or null if there are none or the run was cut off
   */
  record Run(double seconds, double startUpSeconds, String checksum, boolean cutOff) {}

  Run drain(Backlog backlog) throws Exception;

  static Contender tidemark(String tuning) {
    return backlog -> {
      try (Pipeline pipeline = Pipeline.before(backlog, tuning);
          StartLine line = new StartLine(pipeline.source)) {
        pipeline.source.execute("CHECKPOINT");
        Instant launched = Instant.now();
        pipeline.start();
        Instant firstRead = line.awaitFirstRead();
        Instant visible = pipeline.awaitPublished();
        return new Run(
            Samples.seconds(firstRead, visible),
            Samples.seconds(launched, firstRead),
            Backlog.checksum(pipeline.warehouse, Sales.FACT_TABLE),
            false);
      }
    };
  }

  /**
   * A job that has already drained the backlog once. Its warehouse is put back to the start, as by
   * a restore, and the job restarts by itself in the same JVM.
   */
  static Contender warmTidemark() {
    return backlog -> {
      try (Pipeline pipeline = Pipeline.before(backlog, "")) {
        Db warehouse = pipeline.warehouse;
        try (StartLine line = new StartLine(pipeline.source)) {
          pipeline.start();
          line.awaitWaiting();
          await()
              .until(
                  () -> !warehouse.value("SELECT MarkLSN FROM tidemark.Pipeline").equals("NULL"));
          warehouse.execute("CREATE TABLE public.start AS SELECT * FROM tidemark.Pipeline");
        }
        pipeline.awaitPublished();
        try (StartLine line = new StartLine(pipeline.source)) {
          warehouse.execute(
              """
              DELETE FROM tidemark.Pipeline; INSERT INTO tidemark.Pipeline SELECT * FROM public.start;
              UPDATE tidemark.Pipeline SET Run = 0; UPDATE util.HWM SET maxLSN = MarkLSN FROM public.start;
              TRUNCATE fact.SalesDetail; DELETE FROM tidemark.Writer\
              """,
              "VACUUM",
              "CHECKPOINT");
          Instant firstRead = line.awaitFirstRead();
          return new Run(
              Samples.seconds(firstRead, pipeline.awaitPublished()),
              0,
              Backlog.checksum(warehouse, Sales.FACT_TABLE),
              false);
        }
      }
    };
  }

  /** Fetches every row and does nothing with it: the limit for a reader on one connection. */
  static Run bareScan(Backlog backlog) throws SQLException {
    try (Connection connection = backlog.source().connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.setFetchSize(10_000);
      Instant start = Instant.now();
      long rows = 0;
      try (ResultSet row =
          statement.executeQuery(
              "SELECT __$operation, SalesPersonID, ProductID, SaleDate, Quantity, Revenue FROM "
                  + Backlog.CHANGE_TABLE)) {
        while (row.next()) {
          row.getInt(1);
          row.getInt(2);
          row.getInt(3);
          row.getObject(4, LocalDate.class);
          row.getInt(5);
          row.getBigDecimal(6);
          rows++;
        }
      }
      if (rows != backlog.rows()) {
        throw new IllegalStateException("The scan saw " + rows + " rows");
      }
      return new Run(Samples.seconds(start, Instant.now()), 0, null, false);
    }
  }
}
