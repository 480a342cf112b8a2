package io.tidemark.warehouse.control;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The mark moves on without a fact that waits for a rebuild, and without a fact or an archived
 * table that the pipeline file no longer lists. This records each such span, so that a history
 * never has a hole that nothing shows.
 */
record Absences(Sql sql, String feed) {
  private static final String OF_TABLE =
      " WHERE Pipeline = ? AND SourceSchema = ? AND SourceTable = ?";

  private record Archived(TableName table, @Nullable Lsn leftAt) {}

  /** Records what a starting run's file lists and lacks. The caller holds the pipeline's lock. */
  void note(Set<Integer> facts, List<TableName> archivedTables) throws SQLException {
    Mark mark = new PipelineRow(sql, feed).read().mark();
    Definitions definitions = new Definitions(sql, feed);
    for (StoredFact fact : definitions.facts()) {
      if (!facts.contains(fact.id()) || fact.state() == StoredFact.State.UNLOADED) {
        if (fact.state() == StoredFact.State.LIVE) {
          definitions.setState(fact.id(), StoredFact.State.UNLOADED);
        }
        if (!facts.contains(fact.id()) && fact.standing().awaitsRebuild()) {
          sql.update("UPDATE tidemark.Fact SET AwaitsRebuild = NULL WHERE FactID = ?", fact.id());
        }
        factLeaves(fact.id());
      }
    }
    noteArchive(archivedTables, mark);
  }

  private void factLeaves(int fact) throws SQLException {
    sql.update(
        """
        INSERT INTO tidemark.FactAbsence (FactID, FromTime, FromAuditID)
        SELECT f.FactID, p.MarkTime, p.LastAuditID
        FROM tidemark.Fact f JOIN tidemark.Pipeline p ON p.Name = f.Pipeline
        WHERE f.FactID = ? AND f.LoadedTime IS NOT NULL AND NOT EXISTS
          (SELECT 1 FROM tidemark.FactAbsence a WHERE a.FactID = f.FactID AND a.ToTime IS NULL)\
        """,
        fact);
  }

  /** Ends the fact's absence, if it has one. */
  void factIsLoaded(int fact, Mark mark, long lastAuditId) throws SQLException {
    sql.update(
        "UPDATE tidemark.FactAbsence SET ToTime = ?, ToAuditID = ? WHERE FactID = ? AND ToTime IS"
            + " NULL",
        mark.time(),
        lastAuditId,
        fact);
  }

  private void noteArchive(List<TableName> listed, @Nullable Mark mark) throws SQLException {
    List<Archived> known =
        sql.list(
            "SELECT SourceSchema, SourceTable, LeftAtLSN FROM tidemark.ArchivedTable WHERE Pipeline"
                + " = ?",
            row -> {
              String leftAt = row.getString(3);
              return new Archived(
                  new TableName(row.getString(1), row.getString(2)),
                  leftAt == null ? null : Lsn.parse(leftAt));
            },
            feed);
    for (TableName table : listed) {
      if (known.stream().noneMatch(archived -> archived.table().matches(table))) {
        sql.update(
            "INSERT INTO tidemark.ArchivedTable (Pipeline, SourceSchema, SourceTable) VALUES (?, ?,"
                + " ?)",
            feed,
            table.schema(),
            table.name());
      }
    }
    if (mark == null) {
      return;
    }
    for (Archived archived : known) {
      TableName table = archived.table();
      Lsn leftAt = archived.leftAt();
      TableName spelled = listed.stream().filter(table::matches).findFirst().orElse(null);
      if (spelled == null && leftAt == null) {
        sql.update(
            "UPDATE tidemark.ArchivedTable SET LeftAtLSN = ?, LeftAtTime = ?" + OF_TABLE,
            mark.lsn().toString(),
            mark.time(),
            feed,
            table.schema(),
            table.name());
      } else if (spelled != null && leftAt != null) {
        tableReturns(table, spelled, leftAt, mark.lsn());
      }
    }
  }

  private void tableReturns(TableName table, TableName spelled, Lsn leftAt, Lsn mark)
      throws SQLException {
    if (!leftAt.equals(mark)) {
      sql.update(
          """
          INSERT INTO tidemark.ChangeArchive
            (Pipeline, Timeline, LSN, SourceTable, Ordinal, CommitTime, Operation, Reason, LostUntilLSN)
          SELECT Pipeline, ?, ?, ?, 0, LeftAtTime, 'lost', 'The pipeline file did not list the table.', ?
          FROM tidemark.ArchivedTable\
          """
              + OF_TABLE,
          ChangeArchive.timeline(sql, feed),
          leftAt.next().toString(),
          spelled.toString(),
          mark.next().toString(),
          feed,
          table.schema(),
          table.name());
    }
    sql.update(
        "UPDATE tidemark.ArchivedTable SET LeftAtLSN = NULL, LeftAtTime = NULL" + OF_TABLE,
        feed,
        table.schema(),
        table.name());
  }
}
