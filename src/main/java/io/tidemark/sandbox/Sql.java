package io.tidemark.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** Runs statements and the SQL scripts among this package's resources. */
final class Sql {
  static final String OBJECT_IN_USE = "55006";

  private Sql() {}

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    }
  }

  /** Runs a query and returns its first column. */
  static List<String> strings(Connection connection, String sql, Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      List<String> values = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          values.add(rows.getString(1));
        }
      }
      return values;
    }
  }

  /**
   * Creates the schema or brings it up to date, in one transaction. So each script must also run
   * over what any earlier release made of it. The schema's comment tells whether these have run.
   */
  static void installSchema(
      Connection connection, String schema, List<String> scripts, Map<String, String> placeholders)
      throws SQLException {
    String sql = scripts.stream().map(script -> read(script + ".sql")).collect(joining("\n"));
    for (Map.Entry<String, String> placeholder : placeholders.entrySet()) {
      sql = sql.replace(placeholder.getKey(), placeholder.getValue());
    }
    String version = UUID.nameUUIDFromBytes(sql.getBytes(UTF_8)).toString();
    String comment = "SELECT obj_description(to_regnamespace(?), 'pg_namespace')";
    if (!strings(connection, comment, schema).contains(version)) {
      connection.setAutoCommit(false);
      execute(connection, sql);
      execute(connection, "COMMENT ON SCHEMA " + schema + " IS '" + version + "'");
      connection.commit();
      connection.setAutoCommit(true);
    }
  }

  private static String read(String resource) {
    try (InputStream in =
        Objects.requireNonNull(Sql.class.getResourceAsStream(resource), resource)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
