package io.tidemark.warehouse.install;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.TableName;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.Captures;
import io.tidemark.warehouse.control.ChangeArchive;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.StagingTable;
import io.tidemark.warehouse.dialect.TableShape;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Works out the script that removes a fact or a pipeline. It only reads.
 *
 * @param withFacts whether the user's rows go too: facts, what was set aside, audit rows and
 *     archive
 */
public record Uninstaller(Sql sql, String pipeline, boolean withFacts) {
  private static final List<String> BY_PIPELINE =
      List.of("ArchivedTable", "Input", "Capture", "Publish", "Resync", "Writer", "Failure");

  public Script ofFact(StoredFact fact) throws SQLException {
    Script script = new Script(sql);
    drop(script, fact);
    if (!withFacts) {
      script.warn(
          "A later `compact` removes audit rows that %s still refers to.".formatted(fact.table()));
    }
    if (Format.of(sql) == Format.CURRENT) {
      script.add("DELETE FROM tidemark.Resync WHERE DoneAt IS NULL AND FactID = " + fact.id());
    }
    return script;
  }

  /** Its audit rows stay if their table is null. */
  public Script ofPipeline(@Nullable TableName auditTable) throws SQLException {
    Script script = new Script(sql);
    Definitions definitions = new Definitions(sql, pipeline);
    for (StoredFact fact : definitions.facts()) {
      drop(script, fact);
    }
    Optional<Integer> archive = ChangeArchive.staging(sql, pipeline);
    if (archive.isPresent()) {
      script.add(
          "DROP TABLE IF EXISTS " + new StagingTable(archive.get(), ChangeArchive.LAYOUT).name());
      if (withFacts) {
        script.add("DELETE FROM tidemark.ChangeArchive WHERE Pipeline = " + name());
        script.note("Its rows in tidemark.ChangeArchive go.");
      } else {
        script.note("Its rows in tidemark.ChangeArchive stay.");
      }
    }
    removeMarks(script);
    Optional<TableShape> audit =
        auditTable == null ? Optional.empty() : TableShape.find(sql, auditTable);
    if (withFacts && audit.isPresent()) {
      script.add(
          "DELETE FROM %s WHERE %s IN (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = %s)"
              .formatted(audit.get().quoted(), audit.get().quoted(AuditTable.ID), name()));
    }
    List<String> tables = new ArrayList<>(BY_PIPELINE);
    if (Format.of(sql) == Format.CURRENT) {
      tables.add("Upkeep");
    }
    tables.forEach(
        table ->
            script.add("DELETE FROM tidemark.%s WHERE Pipeline = %s".formatted(table, name())));
    script.add("DELETE FROM tidemark.Pipeline WHERE Name = " + name());
    script.note("The pipeline's mark and its record of publishes go.");
    return script;
  }

  private void removeMarks(Script script) throws SQLException {
    Captures captures = new Captures(sql, pipeline);
    Optional<TableShape> hwm = TableShape.find(sql, captures.hwmTable());
    for (Capture capture : hwm.isPresent() ? captures.stored() : List.<Capture>of()) {
      script.add(
          "DELETE FROM %s WHERE LOWER(%s) = LOWER(%s)"
              .formatted(
                  hwm.get().quoted(),
                  hwm.get().quoted("captureInstance"),
                  sql.dialect().literal(capture.instance())));
    }
  }

  private void drop(Script script, StoredFact fact) throws SQLException {
    Optional<TableName> table = TableShape.locate(sql, fact.table());
    if (script.hasSchema(fact.table().schema())) {
      new FactViews(sql, script, table.orElse(fact.table())).drop();
    }
    if (fact.settings().totalsTable()) {
      dropIfThere(script, StoredFact.totalsOf(fact.table()));
    }
    for (StagingTable staging : fact.stagingTables()) {
      staging.tables().forEach(own -> script.add("DROP TABLE IF EXISTS " + own));
    }
    for (String own : List.of("Input", "FactAbsence", "Fact")) {
      script.add("DELETE FROM tidemark.%s WHERE FactID = %s".formatted(own, fact.id()));
    }
    script.note("The views of %s and Tidemark's own tables for it go.".formatted(fact.table()));
    List<TableName> ofUser = new ArrayList<>(List.of(fact.table()));
    if (fact.hasAfterClose()) {
      ofUser.add(StoredFact.afterCloseOf(fact.table()));
    }
    for (TableName each : ofUser) {
      if (withFacts) {
        dropIfThere(script, each);
      }
      script.note(withFacts ? each + " goes, with all its rows." : each + " stays.");
    }
    if (fact.closing() != null) {
      script.warn(
          fact.table()
              + (withFacts
                  ? " has closed totals, which the source may no longer have."
                  : " has closed totals, so no pipeline can adopt the table again."));
    }
  }

  private void dropIfThere(Script script, TableName typed) throws SQLException {
    TableShape.locate(sql, typed)
        .ifPresent(table -> script.add("DROP TABLE " + sql.dialect().quote(table)));
  }

  private String name() {
    return sql.dialect().literal(pipeline);
  }
}
