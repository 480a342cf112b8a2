package io.tidemark.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.flink.util.IOUtils;

/** A test's own way into a database, which shares no code with the product. */
public record Db(String url) {
  private static final ThreadLocal<Map<Db, Connection>> KEPT = new ThreadLocal<>();

  /**
   * Until the result is run, this thread's statements share connections, which cost more than they.
   */
  public static Runnable keepConnections() {
    if (KEPT.get() != null) {
      return () -> {};
    }
    KEPT.set(new HashMap<>());
    return () -> {
      IOUtils.closeAllQuietly(KEPT.get().values());
      KEPT.remove();
    };
  }

  public Connection connect() {
    try {
      return DriverManager.getConnection(url);
    } catch (SQLException e) {
      throw new IllegalStateException(
          "Cannot connect to " + url.replaceFirst(";password=.*", ""), e);
    }
  }

  /** Each argument is a transaction of its own, and may hold several statements. */
  public void execute(String... batches) {
    // Only PostgreSQL can be told to forget all that the statements have done to the session.
    boolean canReset = url.startsWith("jdbc:postgresql:");
    use(
        canReset ? KEPT.get() : null,
        statement -> {
          for (String batch : batches) {
            // SQL Server's driver throws a later statement's error only when its result is reached.
            boolean isResultSet = statement.execute(batch);
            while (isResultSet || statement.getUpdateCount() != -1) {
              isResultSet = statement.getMoreResults();
            }
          }
          return canReset && KEPT.get() != null && statement.execute("DISCARD ALL");
        });
  }

  /** Each row as its values joined by "|". Numbers have no trailing zeros; NULL is "NULL". */
  public List<String> rows(String query) {
    return use(
        KEPT.get(),
        statement -> {
          ResultSet result = statement.executeQuery(query);
          List<String> rows = new ArrayList<>();
          while (result.next()) {
            StringJoiner row = new StringJoiner("|");
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
              row.add(text(result, i));
            }
            rows.add(row.toString());
          }
          return rows;
        });
  }

  /** The names of the query's columns. */
  public List<String> columns(String query) {
    return use(
        KEPT.get(),
        statement -> {
          ResultSetMetaData result = statement.executeQuery(query).getMetaData();
          List<String> names = new ArrayList<>();
          for (int i = 1; i <= result.getColumnCount(); i++) {
            names.add(result.getColumnLabel(i));
          }
          return names;
        });
  }

  private interface Work<T> {
    T on(Statement statement) throws SQLException;
  }

  /** Without {@code kept}, on a connection of its own. */
  private <T> T use(Map<Db, Connection> kept, Work<T> work) {
    Connection connection = kept == null ? null : kept.remove(this);
    try {
      // A test may have ended the session, or restarted the server.
      if (connection == null || !connection.isValid(0)) {
        IOUtils.closeQuietly(connection);
        connection = connect();
      }
      T result;
      try (Statement statement = connection.createStatement()) {
        result = work.on(statement);
      }
      if (kept != null) {
        kept.put(this, connection);
        connection = null;
      }
      return result;
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    } finally {
      IOUtils.closeQuietly(connection);
    }
  }

  private static String text(ResultSet result, int column) throws SQLException {
    Object value = result.getObject(column);
    if (value instanceof BigDecimal number) {
      return number.stripTrailingZeros().toPlainString();
    }
    if (value instanceof byte[] bytes) {
      return "0X" + HexFormat.of().withUpperCase().formatHex(bytes);
    }
    return value == null ? "NULL" : result.getString(column);
  }

  /** The only row. */
  public String value(String query) {
    List<String> rows = rows(query);
    assertThat(rows).as(query).hasSize(1);
    return rows.get(0);
  }

  public long count(String table) {
    return Long.parseLong(value("SELECT COUNT(*) FROM " + table));
  }

  /** A sandbox's URL as the manual writes it, for a command that takes the login separately. */
  public String urlWithoutUser() {
    return url().replace("?user=postgres", "");
  }
}
