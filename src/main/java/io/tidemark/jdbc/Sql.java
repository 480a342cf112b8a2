package io.tidemark.jdbc;

import io.tidemark.model.Lsn;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs statements on one connection, each with a timeout. */
public final class Sql {
  private static final int FETCH_ROWS = 10_000;

  /** Lets the server's answer to a timeout arrive before the socket is given up. */
  private static final Duration NETWORK_SLACK = Duration.ofSeconds(2);

  private final Connection connection;
  private final Dialect dialect;
  private final Duration timeout;

  @FunctionalInterface
  public interface Mapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  @FunctionalInterface
  public interface RowHandler {
    void handle(ResultSet row) throws SQLException;
  }

  private record Null(int sqlType) {}

  Sql(Connection connection, Dialect dialect, Duration timeout) {
    this.connection = connection;
    this.dialect = dialect;
    this.timeout = timeout;
  }

  /** A parameter that keeps its type when it is NULL. A bare NULL travels as text. */
  public static Object moment(@Nullable OffsetDateTime time) {
    return time == null ? new Null(Types.TIMESTAMP_WITH_TIMEZONE) : time;
  }

  public Dialect dialect() {
    return dialect;
  }

  public Sql withTimeout(Duration other) {
    return new Sql(connection, dialect, other);
  }

  /**
   * The connection, for calls that this class does not offer. It has this object's network timeout.
   */
  public Connection connection() throws SQLException {
    long millis = Math.min(Integer.MAX_VALUE, timeout.plus(NETWORK_SLACK).toMillis());
    connection.setNetworkTimeout(Runnable::run, (int) millis);
    return connection;
  }

  public <T> List<T> list(String query, Mapper<T> mapper, @Nullable Object... parameters)
      throws SQLException {
    List<T> rows = new ArrayList<>();
    try (PreparedStatement statement = connection().prepareStatement(query);
        ResultSet result = bind(statement, parameters).executeQuery()) {
      while (result.next()) {
        rows.add(mapper.map(result));
      }
    }
    return rows;
  }

  public <T> Optional<T> first(String query, Mapper<T> mapper, @Nullable Object... parameters)
      throws SQLException {
    return list(query, mapper, parameters).stream().findFirst();
  }

  /** The first column of the first row; 0 for NULL or no row. */
  public long number(String query, @Nullable Object... parameters) throws SQLException {
    return first(query, row -> row.getLong(1), parameters).orElse(0L);
  }

  /**
   * Hands over rows as they arrive, with only some megabytes of them in memory. The handler must
   * not use this connection. If it throws, the statement is cancelled and the work must end.
   */
  public void stream(String query, RowHandler handler, @Nullable Object... parameters)
      throws SQLException {
    stream(FETCH_ROWS, query, handler, parameters);
  }

  /** The same, with at most so many rows in memory. */
  public void stream(
      int fetchRows, String query, RowHandler handler, @Nullable Object... parameters)
      throws SQLException {
    boolean ownTransaction = dialect.streamsInFetches() && connection.getAutoCommit();
    if (ownTransaction) {
      connection.setAutoCommit(false);
    }
    try (PreparedStatement statement = connection().prepareStatement(query)) {
      statement.setFetchSize(Math.min(fetchRows, FetchSize.FIRST_ROWS));
      try (ResultSet result = bind(statement, parameters).executeQuery()) {
        FetchSize fetches = dialect.streamsInFetches() ? new FetchSize(result, fetchRows) : null;
        while (result.next()) {
          if (fetches != null) {
            fetches.adjust();
          }
          try {
            handler.handle(result);
          } catch (SQLException | RuntimeException | Error e) {
            cancel(statement, e);
            throw e;
          }
        }
      }
    }
    if (ownTransaction) {
      connection.setAutoCommit(true);
    }
  }

  /** SQL Server's driver reads a result to its end in order to close it, unless it is cancelled. */
  private void cancel(Statement statement, Throwable reason) {
    try {
      connection.setNetworkTimeout(Runnable::run, (int) NETWORK_SLACK.toMillis());
      statement.cancel();
    } catch (SQLException e) {
      reason.addSuppressed(e);
    }
  }

  /** Maps the query's result before any row is read, for its column types. */
  public <T> T describe(String query, Mapper<T> mapper) throws SQLException {
    try (PreparedStatement statement = connection().prepareStatement(query);
        ResultSet result = bind(statement).executeQuery()) {
      return mapper.map(result);
    }
  }

  /** Returns how many rows it changed. */
  public long update(String change, @Nullable Object... parameters) throws SQLException {
    try (PreparedStatement statement = connection().prepareStatement(change)) {
      return bind(statement, parameters).executeLargeUpdate();
    }
  }

  /** The same without parameters, so that a question mark in its text is only that. */
  public long change(String statement) throws SQLException {
    try (Statement plain = connection().createStatement()) {
      plain.setEscapeProcessing(false);
      plain.setQueryTimeout(timeoutSeconds());
      return plain.executeLargeUpdate(statement);
    }
  }

  /** Inserts one row, and returns the value that the server gave its identity column. */
  public long insert(String insert, String identityColumn, @Nullable Object... parameters)
      throws SQLException {
    try (PreparedStatement statement =
        connection().prepareStatement(insert, new String[] {identityColumn})) {
      bind(statement, parameters).executeUpdate();
      try (ResultSet key = statement.getGeneratedKeys()) {
        key.next();
        return key.getLong(1);
      }
    }
  }

  /** Sends text as a batch of its own, as DDL needs. Returns the server's notices. */
  public List<String> execute(String batch) throws SQLException {
    try (Statement statement = connection().createStatement()) {
      statement.setEscapeProcessing(false);
      statement.setQueryTimeout(timeoutSeconds());
      // SQL Server's driver throws a later statement's error only when its result is reached.
      boolean isResultSet = statement.execute(batch);
      while (isResultSet || statement.getUpdateCount() != -1) {
        isResultSet = statement.getMoreResults();
      }
      List<String> notices = new ArrayList<>();
      for (SQLWarning said = statement.getWarnings(); said != null; said = said.getNextWarning()) {
        notices.add(said.getMessage());
      }
      return notices;
    }
  }

  private PreparedStatement bind(PreparedStatement statement, @Nullable Object... parameters)
      throws SQLException {
    statement.setQueryTimeout(timeoutSeconds());
    for (int i = 0; i < parameters.length; i++) {
      Object value = parameters[i];
      if (value instanceof Null typed) {
        statement.setNull(i + 1, typed.sqlType());
      } else {
        statement.setObject(i + 1, value instanceof Lsn lsn ? lsn.bytes() : value);
      }
    }
    return statement;
  }

  public int timeoutSeconds() {
    return (int) Math.max(1, Math.min(Integer.MAX_VALUE / 1000, timeout.toSeconds()));
  }

  /**
   * Runs work for a caller that cannot throw SQLException, and wraps that exception. {@link
   * #checked} unwraps it, and so does every call of {@link Database}.
   */
  public <T> T unchecked(Database.Work<T> work) {
    try {
      return work.on(this);
    } catch (SQLException e) {
      throw new Unchecked(e);
    }
  }

  /** Runs work that may use {@link #unchecked}, and throws the original SQLException. */
  public void checked(Database.Action work) throws SQLException {
    callChecked(
        same -> {
          work.on(same);
          return true;
        });
  }

  /** The same for work with a result. */
  <T> T callChecked(Database.Work<T> work) throws SQLException {
    try {
      return work.on(this);
    } catch (Unchecked wrapped) {
      throw wrapped.fault;
    }
  }

  private static final class Unchecked extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final SQLException fault;

    Unchecked(SQLException fault) {
      this.fault = fault;
    }
  }
}
