package io.tidemark.draft;

import io.tidemark.source.cdc.DeclaredKeys;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.sql.Names;
import java.util.List;

/** A table under its alias in the drafted query. */
record Use(SourceTable table, DeclaredKeys keys, String alias) {
  String sql() {
    return Names.tableInSql(table.name()) + " " + alias;
  }

  String sql(SourceColumn column) {
    return alias + "." + Names.inSql(column.name());
  }

  List<SourceColumn> columns(List<Integer> ids) {
    return ids.stream()
        .flatMap(id -> table.columns().stream().filter(column -> column.id() == id))
        .toList();
  }
}
