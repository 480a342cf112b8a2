package io.tidemark.enable;

import io.tidemark.model.TableName;
import java.util.List;

/**
 * A source table, and what the pipeline wants captured of it.
 *
 * @param columns those that its facts cannot do without, as typed
 * @param archived whether all other columns are wanted too
 */
public record WantedTable(TableName name, List<String> columns, boolean archived) {
  /** What SQL Server would call its capture instance. */
  String defaultInstance() {
    return name.schema() + "_" + name.name();
  }
}
