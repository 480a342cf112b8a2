package io.tidemark.plan;

import static io.tidemark.model.TidemarkException.notInitialized;

import io.tidemark.cdc.Catalog;
import io.tidemark.cdc.SourceTable;
import io.tidemark.cdc.changes.ChangeContext;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.protocol.FollowedTable;
import io.tidemark.protocol.LowMarks;
import io.tidemark.warehouse.control.PipelineState;
import java.sql.SQLException;
import java.util.List;

/**
 * The archived tables, bound to the source as it is now.
 *
 * @param staging the staging table that they all share
 * @param withAuthors whether the source notes who makes its changes
 */
public record Archive(int staging, List<SourceTable> tables, boolean withAuthors) {
  public static final Archive NONE = new Archive(0, List.of(), false);

  static Archive bind(Sql source, List<SourceTable> tables, PipelineState state)
      throws SQLException {
    if (tables.isEmpty()) {
      return NONE;
    }
    Integer staging = state.archiveStaging();
    if (staging == null) {
      throw notInitialized("the archive");
    }
    return new Archive(staging, tables, ChangeContext.isAmong(new Catalog(source).instances()));
  }

  boolean hasSameAuthors(LowMarks marks) {
    return tables.isEmpty() || withAuthors == ChangeContext.isAmong(marks.instances());
  }

  public List<FollowedTable> followed() {
    return tables.stream().map(table -> table.followedThrough(table.instancesForRows())).toList();
  }

  public SourceTable table(TableName typed) {
    return tables.stream()
        .filter(table -> table.typedName().equals(typed))
        .findFirst()
        .orElseThrow();
  }
}
