package io.tidemark.sandbox;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * What capture needs to know to fill one change table.
 *
 * @param changeTable its name, quoted for SQL
 * @param enabledAt the log position before which changes are ignored
 * @param splitsUpdates whether an update of several rows is recorded as deletes and inserts
 */
record CaptureInstance(
    String changeTable,
    long sourceTable,
    long enabledAt,
    boolean keyIsDeferrable,
    boolean splitsUpdates,
    List<Column> columns) {

  /** A captured column. One that is computed or has been dropped has no values. */
  record Column(String name, boolean isMax, boolean isKey, boolean hasValues) {}

  private static final String QUERY =
      """
      SELECT change_table::regclass::text, source_table::bigint, enabled_at, key_is_deferrable,
             (SELECT awkward FROM cdc_capture.job), ordinal, name, is_max, is_key, has_values
      FROM cdc_capture.instances JOIN cdc_capture.columns USING (change_table)
      ORDER BY instances.change_table, ordinal
      """;

  static List<CaptureInstance> loadAll(Connection connection) throws SQLException {
    List<CaptureInstance> instances = new ArrayList<>();
    try (PreparedStatement statement = connection.prepareStatement(QUERY);
        ResultSet rows = statement.executeQuery()) {
      List<Column> columns = new ArrayList<>();
      while (rows.next()) {
        if (rows.getInt("ordinal") == 1) {
          columns = new ArrayList<>();
          instances.add(
              new CaptureInstance(
                  rows.getString(1),
                  rows.getLong(2),
                  rows.getLong(3),
                  rows.getBoolean(4),
                  rows.getBoolean(5),
                  columns));
        }
        columns.add(
            new Column(
                rows.getString("name"),
                rows.getBoolean("is_max"),
                rows.getBoolean("is_key"),
                rows.getBoolean("has_values")));
      }
    }
    return instances;
  }
}
