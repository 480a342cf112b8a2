package io.tidemark.testing;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.flink.util.IOUtils;
import org.postgresql.PGProperty;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PgConnection;
import org.postgresql.util.LruCache;

/**
 * One loan of {@link ParkedSessions}. Only an idle session is parked when it is closed. One that is
 * in a call or a transaction really ends, since that is how the product cancels and rolls back.
 */
final class LentSession implements InvocationHandler {
  private static final int CACHED_COLUMNS = 65_536;

  private final PgConnection session;
  private final Consumer<Connection> park;
  private final List<Statement> statements = new ArrayList<>();
  private int callsUnderWay;
  private boolean unwrapped;
  private boolean closed;

  LentSession(Connection session, Consumer<Connection> park) {
    this.session = (PgConnection) session;
    this.park = park;
  }

  Connection connection() {
    return (Connection)
        Proxy.newProxyInstance(
            Connection.class.getClassLoader(), new Class<?>[] {Connection.class}, this);
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (method.getName().equals("close") || method.getName().equals("abort")) {
      giveBack();
      return null;
    }
    synchronized (this) {
      if (closed && method.getDeclaringClass() != Object.class) {
        return switch (method.getName()) {
          case "isClosed" -> true;
          case "isValid" -> false;
          default -> throw new SQLException("This connection has been closed.", "08003");
        };
      }
      unwrapped |= method.getName().equals("unwrap");
      callsUnderWay++;
    }
    Object result = null;
    try {
      result = method.invoke(session, arguments);
      return result;
    } catch (InvocationTargetException e) {
      throw e.getCause();
    } finally {
      ended(result);
    }
  }

  private synchronized void ended(Object result) {
    callsUnderWay--;
    statements.removeIf(LentSession::isClosed);
    if (result instanceof Statement statement) {
      statements.add(statement);
    }
  }

  void giveBack() {
    boolean idle;
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      idle =
          callsUnderWay == 0 && !unwrapped && statements.stream().allMatch(LentSession::isClosed);
    }
    if (idle && session.getTransactionState() == TransactionState.IDLE && forgetsAll()) {
      park.accept(session);
    } else {
      IOUtils.closeQuietly(() -> session.abort(Runnable::run));
      IOUtils.closeQuietly(session);
    }
  }

  private boolean forgetsAll() {
    try (Statement statement = session.createStatement()) {
      session.setAutoCommit(true);
      session.setReadOnly(false);
      session.setNetworkTimeout(Runnable::run, 0);
      statement.execute("DISCARD ALL");
      statement.execute("SET application_name = parked");
      // The driver remembers which columns may be NULL, and has no method to forget that.
      Field columns = PgConnection.class.getDeclaredField("fieldMetadataCache");
      columns.setAccessible(true);
      columns.set(session, new LruCache<>(CACHED_COLUMNS, Long.MAX_VALUE, false));
      return true;
    } catch (SQLException e) {
      return false;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The driver has changed", e);
    }
  }

  /** Whether a parked session is still alive. If so, it has the login's name again. */
  static boolean wakes(Connection session, Properties login) {
    try {
      session.setClientInfo("ApplicationName", PGProperty.APPLICATION_NAME.getOrDefault(login));
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  private static boolean isClosed(Statement statement) {
    try {
      return statement.isClosed();
    } catch (SQLException e) {
      return false;
    }
  }
}
