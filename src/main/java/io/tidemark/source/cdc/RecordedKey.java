package io.tidemark.source.cdc;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.protocol.InstanceRow;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The columns of a capture instance's key that its change rows hold. CDC records a computed column
 * as NULL. If it is computed only from other columns of the key, as for hash partitioning, the key
 * is still unique without it.
 *
 * @param missing the key's columns that are needed but not recorded. If there are any, {@code
 *     columns} is empty.
 */
record RecordedKey(List<String> columns, List<String> missing) {
  private record Part(String name, int id) {}

  static RecordedKey read(Sql sql, InstanceRow instance, List<SourceColumn> ofTable)
      throws SQLException {
    List<Part> parts =
        sql.list(
            // A column that an index only includes has no place in its key.
            "SELECT column_name, column_id FROM cdc.index_columns"
                + " WHERE object_id = ? AND index_ordinal > 0 ORDER BY index_ordinal",
            row -> new Part(row.getString(1), row.getInt(2)),
            instance.objectId());
    List<SourceColumn> present =
        parts.stream()
            .flatMap(part -> ofTable.stream().filter(column -> column.id() == part.id()))
            .toList();
    List<SourceColumn> recorded = present.stream().filter(column -> !column.computed()).toList();
    SourceTable table = new SourceTable(instance.sourceObjectId(), new TableName("", ""), ofTable);
    List<String> missing = new ArrayList<>();
    parts.stream()
        .filter(part -> present.stream().noneMatch(column -> column.id() == part.id()))
        .forEach(dropped -> missing.add(dropped.name()));
    for (SourceColumn column : present) {
      if (column.computed()
          && Formula.usable(sql, table, column)
              .filter(formula -> recorded.containsAll(formula.columns()))
              .isEmpty()) {
        missing.add(column.name());
      }
    }
    return new RecordedKey(
        missing.isEmpty() ? recorded.stream().map(SourceColumn::name).toList() : List.of(),
        missing);
  }
}
