package io.tidemark.config;

import io.tidemark.model.TableName;
import io.tidemark.sql.Names;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entry of {@code archive.tables}.
 *
 * @param columns as typed; null for all that CDC captures, now and later
 */
public record ArchivedTable(TableName table, @Nullable List<String> columns)
    implements Serializable {

  static ArchivedTable read(YamlValue entry) {
    if (!entry.isMapping()) {
      return new ArchivedTable(entry.as(Names::table), null);
    }
    Section section = new Section(entry, List.of("table", "columns"));
    YamlValue columns = section.required("columns");
    if (columns.items().isEmpty()) {
      throw columns.refuse(
          "`columns` is empty. List those to archive. For all, give the table's name alone.");
    }
    return new ArchivedTable(
        section.required("table").as(Names::table),
        columns.items().stream().map(column -> column.as(Names::identifier)).toList());
  }

  public boolean includes(String column) {
    return columns == null || columns.stream().anyMatch(column::equalsIgnoreCase);
  }
}
