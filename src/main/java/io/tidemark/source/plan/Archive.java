package io.tidemark.source.plan;

import static io.tidemark.model.TidemarkException.notInitialized;

import io.tidemark.config.ArchivedTable;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.protocol.FollowedTable;
import io.tidemark.protocol.InstanceRange;
import io.tidemark.protocol.LowMarks;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.cdc.changes.ChangeContext;
import io.tidemark.source.cdc.changes.ChangeQuery;
import io.tidemark.warehouse.control.PipelineState;
import java.sql.SQLException;
import java.util.List;

/**
 * The archived tables, bound to the source as it is now.
 *
 * @param staging the staging table that they all share
 * @param withAuthors whether the source records who makes its changes, and this login may read that
 */
public record Archive(
    int staging, List<SourceTable> tables, List<ArchivedTable> entries, boolean withAuthors) {
  public static final Archive NONE = new Archive(0, List.of(), List.of(), false);

  static Archive bind(
      Sql source, List<SourceTable> tables, List<ArchivedTable> entries, PipelineState state)
      throws SQLException {
    if (tables.isEmpty()) {
      return NONE;
    }
    Integer staging = state.archiveStaging();
    if (staging == null) {
      throw notInitialized("the archive");
    }
    return new Archive(
        staging,
        tables,
        entries,
        ChangeContext.isReadable(source, new Catalog(source).instances()));
  }

  boolean hasSameAuthors(Sql source, LowMarks marks) throws SQLException {
    // Losing the right to read authors makes the read itself fail, so that is not checked here.
    return tables.isEmpty()
        || (withAuthors
            ? ChangeContext.isAmong(marks.instances())
            : !ChangeContext.isReadable(source, marks.instances()));
  }

  public List<FollowedTable> followed() {
    return tables.stream()
        .map(table -> table.followedThrough(columnsOf(table).instances()))
        .toList();
  }

  public SourceTable table(TableName typed) {
    return tables.stream()
        .filter(table -> table.typedName().equals(typed))
        .findFirst()
        .orElseThrow();
  }

  public ChangeQuery changes(TableName typed, List<InstanceRange> ranges) {
    SourceTable table = table(typed);
    return new ChangeQuery(table, ranges, withAuthors, columnsOf(table).entry()::includes);
  }

  /** Empty for a table that is not archived. */
  List<SourceColumn> columnsRead(int objectId) {
    return tables.stream()
        .filter(table -> table.objectId() == objectId)
        .flatMap(table -> columnsOf(table).read().stream())
        .toList();
  }

  private ArchivedColumns columnsOf(SourceTable table) {
    return new ArchivedColumns(
        table,
        entries.stream()
            .filter(entry -> entry.table().equals(table.typedName()))
            .findFirst()
            .orElseThrow());
  }
}
