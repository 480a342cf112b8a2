package io.tidemark.check;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.status.UpkeepStatus;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.SetupDialect;
import io.tidemark.warehouse.dialect.TableShape;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The warehouse database's settings, and the login's rights in it. */
public record WarehouseCheck(Sql sql, Findings findings, FeedConfig config) {
  private static final List<String> READ = List.of("SELECT");
  private static final List<String> APPEND = List.of("SELECT", "INSERT");
  private static final List<String> AMEND = List.of("SELECT", "UPDATE");
  private static final List<String> KEEP = List.of("SELECT", "INSERT", "UPDATE");
  private static final List<String> REPLACE = List.of("SELECT", "INSERT", "DELETE");
  private static final List<String> WRITE = List.of("SELECT", "INSERT", "UPDATE", "DELETE");

  /** What the job does to Tidemark's own tables, the staging tables aside. */
  private static final Map<String, List<String>> OWN_TABLES =
      Map.ofEntries(
          Map.entry("SchemaVersion", READ),
          Map.entry("Pipeline", AMEND),
          Map.entry("Fact", AMEND),
          Map.entry("FactAbsence", KEEP),
          Map.entry("ArchivedTable", KEEP),
          Map.entry("Input", READ),
          Map.entry("Capture", REPLACE),
          Map.entry("Resync", KEEP),
          Map.entry("Writer", WRITE),
          Map.entry("Failure", APPEND));

  private record Need(TableName table, List<String> rights) {}

  public void isolation() throws SQLException {
    Optional<String> setting = SetupDialect.of(sql.dialect()).snapshotSetting();
    if (setting.isEmpty()) {
      return;
    }
    if (sql.number(setting.get()) == 1) {
      findings.ok("The warehouse has READ_COMMITTED_SNAPSHOT on.");
    } else {
      findings.problem(
          """
          The warehouse has READ_COMMITTED_SNAPSHOT off, so a reader could see half a publish.
          This turns it on, and ends the other sessions in the database:
            ALTER DATABASE CURRENT SET READ_COMMITTED_SNAPSHOT ON WITH ROLLBACK IMMEDIATE;\
          """);
    }
  }

  /** For a pipeline that the warehouse does not know yet. */
  public void rightsToInitialize() throws SQLException {
    List<String> grants =
        Refusals.ask(findings, "The rights that `tidemark init` needs", this::grantsToInitialize)
            .orElse(List.of());
    if (!grants.isEmpty()) {
      findings.warning(
          """
          This login sees no tables of the pipeline and may not create them. Have an administrator
          run what `tidemark init --print` prints and grant SELECT on the schema tidemark, or:
            %s\
          """
              .formatted(String.join("\n  ", grants)));
    }
  }

  private List<String> grantsToInitialize() throws SQLException {
    Rights rights = new Rights(sql);
    SetupDialect setup = SetupDialect.of(sql.dialect());
    List<String> missing = rights.missingOnDatabase(setup.rightsToInitialize());
    List<String> grants = new ArrayList<>();
    if (!missing.isEmpty()) {
      grants.add(rights.grant(String.join(", ", missing) + setup.onDatabase(sql)));
    }
    List<String> schemas =
        new ArrayList<>(
            List.of("tidemark", config.auditTable().schema(), config.hwmTable().schema()));
    config.facts().forEach(fact -> schemas.add(fact.table().schema()));
    grants.addAll(rights.grantsToCreateIn(schemas));
    return grants;
  }

  public void rightsToPublish(PipelineState state) throws SQLException {
    List<Need> present = new ArrayList<>();
    List<Need> needs = needs(state);
    for (Need need : needs) {
      Optional<TableName> table = TableShape.locate(sql, need.table());
      if (table.isPresent()) {
        present.add(new Need(table.get(), need.rights()));
      } else {
        findings.problem(
            ErrorCode.NOT_INITIALIZED,
            "The warehouse has no table %s that this login can see. Run `tidemark init`, or grant %s on it. %s"
                .formatted(
                    need.table(),
                    String.join(", ", need.rights()),
                    TidemarkException.BY_ADMINISTRATOR));
      }
    }
    Optional<List<String>> grants =
        Refusals.ask(findings, "The login's rights in the warehouse", () -> grantsLacking(present));
    if (grants.isPresent() && !grants.get().isEmpty()) {
      findings.problem(
          "This login lacks rights in the warehouse:\n  " + String.join("\n  ", grants.get()));
    } else if (grants.isPresent() && present.size() == needs.size()) {
      findings.ok("This login has the rights to publish.");
    }
  }

  private List<Need> needs(PipelineState state) {
    List<Need> needs = new ArrayList<>();
    List<String> ofHistory = config.upkeep().compactAfter() == null ? APPEND : WRITE;
    for (StoredFact fact : state.facts()) {
      if (config.fact(fact.table()).isPresent()) {
        needs.add(new Need(fact.table(), ofHistory));
        if (!fact.past().isEmpty()) {
          needs.add(own("FactVersion", AMEND));
        }
        if (fact.hasAfterClose()) {
          needs.add(new Need(StoredFact.afterCloseOf(fact.table()), ofHistory));
        }
        if (fact.settings().totalsTable()) {
          needs.add(new Need(StoredFact.totalsOf(fact.table()), WRITE));
        }
        if (fact.definition().plan().hasKey()) {
          needs.add(
              new Need(StoredFact.historyOf(fact.table()), List.of("SELECT", "INSERT", "UPDATE")));
        }
        fact.workTables().names().forEach(table -> needs.add(new Need(table, REPLACE)));
      }
    }

    if (!config.archivedTables().isEmpty() && state.archiveStaging() != null) {
      needs.add(own("ChangeArchive", APPEND));
      needs.add(own("Stage_" + state.archiveStaging(), REPLACE));
    }
    needs.add(new Need(config.auditTable(), WRITE));
    needs.add(new Need(config.hwmTable(), WRITE));
    Map<String, List<String>> ownTables = new TreeMap<>(OWN_TABLES);
    ownTables.put("Publish", ofHistory);
    if (config.sourceName() != null) {
      ownTables.put("Publish", config.upkeep().compactAfter() == null ? KEEP : WRITE);
      ownTables.put("Source", AMEND);
      ownTables.put("Turn", AMEND);
    }
    if (UpkeepStatus.hasWork(config)) {
      ownTables.put("Upkeep", AMEND);
    }
    ownTables.forEach((name, needed) -> needs.add(own(name, needed)));
    return needs.stream().distinct().toList();
  }

  private static Need own(String name, List<String> rights) {
    return new Need(new TableName("tidemark", name), rights);
  }

  private List<String> grantsLacking(List<Need> needs) throws SQLException {
    Rights rights = new Rights(sql);
    List<String> grants = new ArrayList<>();
    for (Need need : needs) {
      List<String> missing = rights.missing(need.table(), need.rights());
      if (!missing.isEmpty()) {
        grants.add(rights.grant(need.table(), missing));
      }
    }
    return grants;
  }
}
