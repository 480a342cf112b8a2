package io.tidemark.warehouse.install;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.TableName;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.Captures;
import io.tidemark.warehouse.control.ChangeArchive;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.FeedTable;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.dialect.ViewDialect;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.FactWriter;
import io.tidemark.warehouse.fact.PublishSql;
import io.tidemark.warehouse.fact.Visibility;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out the script that removes a fact, a pipeline or one of its sources. It only reads.
 *
 * @param withFacts whether the user's rows go too: facts, what was set aside, audit rows and
 *     archive
 */
public record DropPlanner(Sql sql, String pipeline, boolean withFacts) {
  static final List<String> BY_PIPELINE =
      List.of(
          "ArchivedTable", "Input", "Capture", "Publish", "Resync", "Writer", "Failure", "Upkeep");

  /** One for each of a pipeline's sources, or just one if it has {@code source}. */
  public static List<Captures> feedsOf(Sql sql, String pipeline) throws SQLException {
    List<FeedTable.Known> sources = new FeedTable(sql, pipeline).all();
    return sources.isEmpty()
        ? List.of(new Captures(sql, pipeline, null))
        : sources.stream().map(source -> new Captures(sql, source.feed(), source.name())).toList();
  }

  /** Drops a fact. The list has what each feed stores of it. */
  public Script ofFact(List<StoredFact> fact) throws SQLException {
    Script script = new Script(sql);
    drop(script, fact, /* alone= */ true);
    if (!withFacts) {
      script.warn(
          "A later `compact` removes audit rows that %s still refers to."
              .formatted(fact.get(0).table()));
    }
    for (StoredFact each : fact) {
      script.add("DELETE FROM tidemark.Resync WHERE DoneAt IS NULL AND FactID = " + each.id());
    }
    return script;
  }

  /** Drops the pipeline. With null as the audit table, its audit rows stay. */
  public Script ofPipeline(@Nullable TableName auditTable) throws SQLException {
    Script script = new Script(sql);
    List<Captures> feeds = feedsOf(sql, pipeline);
    Map<String, List<StoredFact>> facts = new LinkedHashMap<>();
    for (Captures captures : feeds) {
      for (StoredFact fact : new Definitions(sql, captures.feed()).facts()) {
        facts
            .computeIfAbsent(
                fact.table().toString().toLowerCase(Locale.ROOT), any -> new ArrayList<>())
            .add(fact);
      }
    }
    for (List<StoredFact> fact : facts.values()) {
      drop(script, fact, /* alone= */ false);
    }
    for (Captures captures : feeds) {
      forget(script, captures, auditTable);
    }
    if (feeds.get(0).source() != null) {
      script.add("DELETE FROM tidemark.Turn WHERE Pipeline = " + literal(pipeline));
    }
    script.note("The pipeline's mark and its record of publishes go.");
    return script;
  }

  /**
   * Drops a source. Its rows in the facts must go too, since the views could not place them in time
   * without its publishes.
   */
  public Script ofSource(Captures captures, TableName auditTable) throws SQLException {
    Script script = new Script(sql);
    for (StoredFact fact : new Definitions(sql, captures.feed()).facts()) {
      List<TableName> tables = new ArrayList<>(List.of(fact.table()));
      if (fact.hasAfterClose() && Definitions.countClosed(sql, fact.table()) == 1) {
        dropIfThere(script, StoredFact.afterCloseOf(fact.table()));
      } else if (fact.hasAfterClose()) {
        tables.add(StoredFact.afterCloseOf(fact.table()));
      }
      if (fact.settings().totalsTable()) {
        tables.add(StoredFact.totalsOf(fact.table()));
      }
      if (fact.definition().plan().hasKey()) {
        tables.add(StoredFact.historyOf(fact.table()));
      }
      for (TableName table : tables) {
        Optional<TableShape> shape = TableShape.find(sql, table);
        if (shape.isPresent()) {
          FactTable rows = FactTable.of(fact, shape.get()).ofAnyVersion();
          // Rows that a policy hides from the DELETE would stay in the totals, without a source.
          script.addAll(new Visibility(sql, rows).guardOfScript());
          new FactWriter(rows, new PublishSql(sql, true))
              .lockFor(rows.ownWhere("1 = 1"))
              .ifPresent(script::add);
          script.add("DELETE FROM %s WHERE %s".formatted(rows.shape().quoted(), rows.own("1 = 1")));
        }
      }
      forget(script, fact, /* alone= */ false);
      script.note(
          "The rows of %s in %s go, and with them its part in all past totals."
              .formatted(captures.source(), fact.table()));
      if (fact.closing() != null) {
        script.warn(fact.table() + " has closed totals, which the source may no longer have.");
      }
    }
    forget(script, captures, auditTable);
    return script;
  }

  private void forget(Script script, Captures captures, @Nullable TableName auditTable)
      throws SQLException {
    String name = literal(captures.feed());
    Optional<Integer> archive = ChangeArchive.staging(sql, captures.feed());
    if (archive.isPresent()) {
      script.add(
          "DROP TABLE IF EXISTS " + new StagingTable(archive.get(), ChangeArchive.LAYOUT).name());
      if (withFacts) {
        script.add("DELETE FROM tidemark.ChangeArchive WHERE Pipeline = " + name);
        script.note("Its rows in tidemark.ChangeArchive go.");
      } else {
        script.note("Its rows in tidemark.ChangeArchive stay.");
      }
    }
    removeMarks(script, captures);
    Optional<TableShape> audit =
        auditTable == null ? Optional.empty() : TableShape.find(sql, auditTable);
    if (withFacts && audit.isPresent()) {
      script.add(
          "DELETE FROM %s WHERE %s IN (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = %s)"
              .formatted(audit.get().quoted(), audit.get().quoted(AuditTable.ID), name));
    }
    BY_PIPELINE.forEach(
        table -> script.add("DELETE FROM tidemark.%s WHERE Pipeline = %s".formatted(table, name)));
    script.add("DELETE FROM tidemark.Pipeline WHERE Name = " + name);
    if (captures.source() != null) {
      script.add("DELETE FROM tidemark.Source WHERE Feed = " + name);
    }
  }

  private void removeMarks(Script script, Captures captures) throws SQLException {
    Optional<TableShape> hwm = TableShape.find(sql, captures.hwmTable());
    for (Capture capture : hwm.isPresent() ? captures.stored() : List.<Capture>of()) {
      script.add(
          "DELETE FROM %s WHERE LOWER(%s) = LOWER(%s)"
              .formatted(
                  hwm.get().quoted(),
                  hwm.get().quoted("captureInstance"),
                  literal(captures.keyOf(capture.instance()))));
    }
  }

  /** Drops a fact's own tables and rows. With {@code alone}, tables that other facts use stay. */
  private void forget(Script script, StoredFact fact, boolean alone) throws SQLException {
    Set<Integer> shared = alone ? Definitions.usedBesides(sql, fact.id()) : Set.of();
    fact.workTables()
        .only(id -> !shared.contains(id))
        .names()
        .forEach(own -> script.add("DROP TABLE IF EXISTS " + own));
    for (String own : List.of("Input", "FactAbsence", "FactVersion", "Fact")) {
      script.add("DELETE FROM tidemark.%s WHERE FactID = %s".formatted(own, fact.id()));
    }
  }

  private void drop(Script script, List<StoredFact> ofEachFeed, boolean alone) throws SQLException {
    StoredFact fact = ofEachFeed.get(0);
    Optional<TableName> table = TableShape.locate(sql, fact.table());
    if (script.hasSchema(fact.table().schema())) {
      new FactViews(sql, script, table.orElse(fact.table()), List.of()).drop();
    }
    if (fact.settings().totalsTable()) {
      dropIfThere(script, StoredFact.totalsOf(fact.table()));
    }
    for (StoredFact each : ofEachFeed) {
      forget(script, each, alone);
    }
    script.note("The views of %s and Tidemark's own tables for it go.".formatted(fact.table()));
    List<TableName> ofUser = new ArrayList<>(List.of(fact.table()));
    if (ofEachFeed.stream().anyMatch(StoredFact::hasAfterClose)) {
      ofUser.add(StoredFact.afterCloseOf(fact.table()));
    }
    if (fact.definition().plan().hasKey()) {
      ofUser.add(StoredFact.historyOf(fact.table()));
    }
    for (TableName each : ofUser) {
      if (withFacts) {
        dropIfThere(script, each);
      }
      script.note(withFacts ? each + " goes, with all its rows." : each + " stays.");
    }
    if (ofEachFeed.stream().anyMatch(each -> each.closing() != null)) {
      script.warn(
          fact.table()
              + (withFacts
                  ? " has closed totals, which the source may no longer have."
                  : " has closed totals, so no pipeline can adopt the table again."));
    }
  }

  private void dropIfThere(Script script, TableName typed) throws SQLException {
    TableShape.locate(sql, typed)
        .ifPresent(
            table -> script.addAll(ViewDialect.of(sql.dialect()).dropTable(sql.dialect(), table)));
  }

  private String literal(String text) {
    return sql.dialect().literal(text);
  }
}
