package io.tidemark.jdbc;

import io.tidemark.config.Endpoint;
import io.tidemark.config.Tuning;
import io.tidemark.jdbc.SessionPool.Session;
import io.tidemark.model.TransientFault;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection, opened when first needed and replaced after any failure. Work sees SQLException;
 * callers see {@link TransientFault} or {@link TidemarkException}.
 *
 * <p>For one thread at a time, but any thread may close it, which ends a call that hangs.
 */
public final class Database implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Database.class);

  private final Endpoint endpoint;
  private final Duration queryTimeout;
  private final Duration lockTimeout;
  private final boolean impatient;
  private final Retries retries;
  private final Opener opener;
  private final AtomicReference<Connection> current = new AtomicReference<>();
  private final AtomicInteger callsUnderWay = new AtomicInteger();
  private volatile Wire wire = new Wire();
  private volatile boolean closed;
  private boolean readsSnapshots;
  private @Nullable SessionPool pool;
  private boolean urgent;

  @FunctionalInterface
  public interface Work<T> {
    T on(Sql sql) throws SQLException;
  }

  @FunctionalInterface
  public interface Action {
    void on(Sql sql) throws SQLException;
  }

  @FunctionalInterface
  public interface Opener {
    Connection open(String url, Properties properties) throws SQLException, ClassNotFoundException;

    /**
     * The class through which the driver is loaded. If the cluster has its own copy of that class,
     * the cluster's driver is used and not the job's.
     */
    default Class<?> driverFinder() {
      return Database.class;
    }
  }

  /** Without retries. */
  public Database(Endpoint endpoint, Tuning tuning) {
    this(endpoint, tuning, Retries.NONE);
  }

  public Database(Endpoint endpoint, Tuning tuning, Retries retries) {
    this(endpoint, tuning, retries, DriverManager::getConnection);
  }

  public Database(Endpoint endpoint, Tuning tuning, Retries retries, Opener opener) {
    this(endpoint, tuning.queryTimeout(), tuning.lockTimeout(), false, retries, opener);
  }

  private Database(
      Endpoint endpoint,
      Duration queryTimeout,
      Duration lockTimeout,
      boolean impatient,
      Retries retries,
      Opener opener) {
    this.endpoint = endpoint;
    this.queryTimeout = queryTimeout;
    this.lockTimeout = lockTimeout;
    this.impatient = impatient;
    this.retries = retries;
    this.opener = opener;
  }

  /** For a task that is shutting down, and must end soon even if the server is silent. */
  public static Database impatient(Endpoint endpoint, Duration timeout) {
    return new Database(
        endpoint, timeout, timeout, true, Retries.NONE, DriverManager::getConnection);
  }

  /**
   * Makes it borrow a session from the pool for each call, so a call cannot rely on session state
   * that an earlier one left. With a null pool, nothing changes.
   *
   * @param isUrgent whether its calls are all short, and must not wait for long ones
   */
  public Database borrowingFrom(@Nullable SessionPool shared, boolean isUrgent) {
    this.pool = shared;
    this.urgent = isUrgent;
    return this;
  }

  public Dialect dialect() {
    return Dialect.of(endpoint);
  }

  /** Each statement commits by itself. The work may be run again. */
  public <T> T call(Work<T> work) {
    SessionPool shared = pool;
    return retries.call(
        () -> shared == null || callsUnderWay.get() > 0 ? attempt(work) : borrowing(shared, work));
  }

  public void run(Action action) {
    call(
        sql -> {
          action.on(sql);
          return true;
        });
  }

  /** All or nothing. The work may be run again, also after a commit whose reply was lost. */
  public <T> T transaction(Work<T> work) {
    return call(sql -> inTransaction(sql, work));
  }

  public void runTransaction(Action action) {
    transaction(
        sql -> {
          action.on(sql);
          return true;
        });
  }

  /** A transaction that sees the database as it was at its first read, and takes no locks. */
  public <T> T snapshot(Work<T> work) {
    return call(
        sql -> {
          int usual = sql.connection().getTransactionIsolation();
          sql.connection().setTransactionIsolation(dialect().snapshotIsolation());
          T result = inTransaction(sql, work);
          sql.connection().setTransactionIsolation(usual);
          return result;
        });
  }

  private static <T> T inTransaction(Sql sql, Work<T> work) throws SQLException {
    sql.connection().setAutoCommit(false);
    T result = work.on(sql);
    sql.connection().commit();
    sql.connection().setAutoCommit(true);
    return result;
  }

  private <T> T borrowing(SessionPool shared, Work<T> work) {
    failIfClosed();
    Session borrowed = shared.enter(urgent ? queryTimeout : null);
    Session kept = null;
    try {
      if (borrowed != null) {
        swap(borrowed.connection(), borrowed.wire());
        retries.reached(endpoint);
      }
      T result = attempt(work);
      // A session that an impatient caller opened has shorter timeouts, so it is not given to the
      // pool.
      kept = impatient && borrowed == null ? null : swap(null, new Wire());
      return result;
    } finally {
      disconnect();
      shared.leave(urgent, kept);
    }
  }

  /**
   * Replaces the current session, and returns the previous one. Returns null if {@link #close} may
   * have cut that one.
   */
  private synchronized @Nullable Session swap(@Nullable Connection next, Wire itsWire) {
    if (closed && next == null) {
      return null;
    }
    Connection before = current.getAndSet(next);
    Session session = before == null ? null : new Session(before, wire);
    wire = itsWire;
    return session;
  }

  private <T> T attempt(Work<T> work) {
    boolean succeeded = false;
    callsUnderWay.incrementAndGet();
    try {
      T result = onSession(connect(), work);
      succeeded = true;
      return result;
    } catch (RuntimeException e) {
      // If close() has cut the socket, the driver can throw anything. Report that as a
      // cancellation.
      failIfClosed();
      throw e;
    } finally {
      boolean last = callsUnderWay.decrementAndGet() == 0;
      if (!succeeded || (closed && last)) {
        // Ending the session is the one rollback that also works when it hangs.
        disconnect();
      }
    }
  }

  private <T> T onSession(Connection connection, Work<T> work) {
    try {
      return new Sql(connection, dialect(), queryTimeout).callChecked(work);
    } catch (SQLException e) {
      boolean sessionAtFault =
          hasEnded(connection)
              || (Cause.SNAPSHOTS_NOT_ALLOWED.explains(e) && snapshotsWereTurnedOff());
      if (sessionAtFault && pool != null) {
        // What has ended one session has probably ended the others.
        pool.discardIdle(Duration.ZERO);
      }
      throw Faults.ofStatement(endpoint, e, sessionAtFault);
    }
  }

  /**
   * Reconnects to find out whether snapshot isolation has been turned off. If so, only the old
   * session's isolation level was at fault, and the work can be retried.
   */
  private boolean snapshotsWereTurnedOff() {
    if (!readsSnapshots) {
      return false;
    }
    disconnect();
    connect();
    return !readsSnapshots;
  }

  private static boolean hasEnded(Connection connection) {
    try {
      return connection.isClosed();
    } catch (SQLException e) {
      return true;
    }
  }

  private Connection connect() {
    failIfClosed();
    Connection connection = current.get();
    if (connection != null) {
      return connection;
    }
    try {
      connection = logIn();
      current.set(connection);
      failIfClosed();
      Sql sql = new Sql(connection, dialect(), queryTimeout);
      sql.connection().setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      sql.execute(dialect().sessionSettings(lockTimeout));
      readsSnapshots = endpoint.role().equals("source") && dialect().giveWay(sql);
    } catch (SQLException e) {
      throw Faults.ofLogin(endpoint, e, retries.hasReached(endpoint));
    }
    retries.reached(endpoint);
    return connection;
  }

  private Connection logIn() throws SQLException {
    Wire fresh = new Wire();
    wire = fresh;
    failIfClosed();
    try {
      // On a cluster, DriverManager does not find the drivers in a job's jar by itself.
      Class.forName(dialect().driverClass());
      Login login = new Login(endpoint, queryTimeout, impatient, fresh, opener.driverFinder());
      dialect().prepare(login);
      return open(login);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("The job's jar lacks a JDBC driver", e);
    } finally {
      fresh.withdraw();
    }
  }

  /**
   * Opens the connection, and wraps unchecked exceptions. mssql-jdbc lets those of Entra ID's
   * libraries through, as when no token can be had.
   */
  private Connection open(Login login) throws SQLException, ClassNotFoundException {
    String url = login.url();
    Properties properties = login.properties();
    try {
      return opener.open(url, properties);
    } catch (RuntimeException e) {
      failIfClosed();
      // Without an answer from the identity service, nothing is known about the login.
      boolean unanswered =
          Stream.iterate((Throwable) e, Objects::nonNull, Throwable::getCause)
              .anyMatch(cause -> cause instanceof IOException || cause instanceof TimeoutException);
      throw new SQLException(e.toString(), unanswered ? "08001" : "28000", e);
    }
  }

  private void failIfClosed() {
    if (closed) {
      throw new CancellationException("The connection to the " + endpoint.role() + " was closed");
    }
  }

  private void disconnect() {
    end(current.getAndSet(null), wire);
  }

  static void end(@Nullable Connection connection, Wire wire) {
    abort(connection, wire);
    if (connection != null) {
      try {
        // Only this makes PostgreSQL's driver let go of its timer thread.
        connection.close();
      } catch (SQLException | RuntimeException e) {
        LOG.debug("A connection did not close cleanly", e);
      }
    }
  }

  private static void abort(@Nullable Connection connection, Wire wire) {
    wire.cut();
    if (connection != null) {
      try {
        connection.abort(Runnable::run);
      } catch (SQLException | RuntimeException e) {
        LOG.debug("A connection could not be aborted", e);
      }
    }
  }

  public boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    synchronized (this) {
      // Under the same lock as swap(), so that the abort below cannot cut a session that has gone
      // back to the pool.
      closed = true;
    }
    abort(current.get(), wire);
    // If a call is under way, it disconnects when it ends. Closing here would let its next
    // statement start the PostgreSQL driver's timer thread again.
    if (callsUnderWay.get() == 0) {
      disconnect();
    }
  }
}
