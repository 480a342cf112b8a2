package io.tidemark.sandbox;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The capture job of one database: reads the log and fills the change tables, on its own thread.
 *
 * <p>It needs PostgreSQL 14 or later with {@code wal_level = logical}, and a superuser. It keeps
 * its state in schema {@code cdc_capture} and uses nothing in {@code sys}. Whoever imitates SQL
 * Server creates {@code lsn_time_mapping}, {@code ddl_history} and the change tables, sets {@code
 * cdc_capture.job.enabled}, and calls {@code cdc_capture.track} for each instance.
 */
public final class Capture implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Capture.class);
  private static final List<String> SCRIPTS =
      List.of(
          "capture/state",
          "capture/cycles",
          "capture/tracking",
          "capture/locking",
          "capture/schema-changes");
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

  private final String jdbcUrl;
  private final Duration pollInterval;
  private final Duration dummyInterval;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread thread = new Thread(this::run, "sandbox-capture");
  private volatile @Nullable CaptureSession session;
  private String lastFailure = "";

  private Capture(String jdbcUrl, Duration pollInterval, Duration dummyInterval) {
    this.jdbcUrl = jdbcUrl;
    this.pollInterval = pollInterval;
    this.dummyInterval = dummyInterval;
  }

  /**
   * Installs what is missing and starts capturing where the last run ended.
   *
   * @param cdcSchema the physical name of the schema that readers know as {@code cdc}
   */
  public static Capture start(
      String jdbcUrl, String cdcSchema, Duration pollInterval, Duration dummyInterval)
      throws SQLException {
    try (Connection connection = DriverManager.getConnection(jdbcUrl)) {
      install(connection, cdcSchema);
      Sql.strings(
          connection,
          "UPDATE cdc_capture.job SET poll_millis = ?, max_transactions = ? RETURNING 1",
          pollInterval.toMillis(),
          Cycle.MAX_TRANSACTIONS);
    }
    Capture capture = new Capture(jdbcUrl, pollInterval, dummyInterval);
    capture.thread.setDaemon(true);
    capture.thread.start();
    return capture;
  }

  static void install(Connection connection, String cdcSchema) throws SQLException {
    String quoted = connection.unwrap(PGConnection.class).escapeIdentifier(cdcSchema);
    Sql.installSchema(connection, "cdc_capture", SCRIPTS, Map.of("${cdc}", quoted));
    LogStream.createSlot(connection);
  }

  /** Abandons the open cycle, which the next start reads again. */
  @Override
  public void close() {
    closed.countDown();
    CaptureSession open = session;
    if (open != null) {
      open.abort();
    }
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    Duration pause = Duration.ZERO;
    while (staysOpenFor(pause)) {
      try (CaptureSession opened = new CaptureSession(jdbcUrl, dummyInterval)) {
        session = opened;
        pause = Duration.ZERO;
        while (staysOpenFor(pause)) {
          pause = opened.poll() ? Duration.ZERO : pollInterval;
        }
      } catch (SQLException | IOException | RuntimeException e) {
        boolean slotStillHeld = Sql.OBJECT_IN_USE.equals(sqlState(e));
        pause = slotStillHeld ? pollInterval : RETRY_PAUSE;
        if (!slotStillHeld && staysOpenFor(Duration.ZERO)) {
          report(e);
        }
      }
    }
  }

  private boolean staysOpenFor(Duration pause) {
    try {
      return !closed.await(pause.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void report(Exception failure) {
    String message = failure.toString();
    if (!message.equals(lastFailure)) {
      // The text of a data error quotes the value.
      LOG.warn(
          "Capture failed and keeps retrying: {}",
          sqlState(failure).startsWith("22")
              ? "a value does not fit its change table. See sys.dm_cdc_errors."
              : message);
      lastFailure = message;
    }
    try (Connection connection = DriverManager.getConnection(jdbcUrl)) {
      Sql.strings(connection, "SELECT cdc_capture.record_error(?, ?)", sqlState(failure), message);
    } catch (SQLException e) {
      LOG.debug("The failure could not be recorded in the database", e);
    }
  }

  private static String sqlState(Exception failure) {
    return failure instanceof SQLException sql ? String.valueOf(sql.getSQLState()) : "";
  }
}
