package io.tidemark.check;

import io.tidemark.check.SourceCheck.Cdc;
import io.tidemark.config.Endpoint;
import io.tidemark.config.FactConfig;
import io.tidemark.config.FeedConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.config.QueryObstacles;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.Identity;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Finding;
import io.tidemark.model.Findings;
import io.tidemark.model.Mark;
import io.tidemark.model.TableName;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.Archiving;
import io.tidemark.protocol.LowMarks;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.JdbcSourceLog;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.cdc.SourceViews;
import io.tidemark.source.cdc.TableUse;
import io.tidemark.source.plan.Plan;
import io.tidemark.source.plan.PlannedFact;
import io.tidemark.source.plan.Planner;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.install.InitPlanner;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Runs every check of a pipeline that earlier findings leave possible. It only reads. */
public final class Checkup {
  private final FeedConfig config;
  private final Database source;
  private final Database warehouse;
  private final Findings findings = new Findings();
  private final List<PlannedFact> soundFacts = new ArrayList<>();
  private final List<SourceTable> tables = new ArrayList<>();
  private Cdc cdc = Cdc.UNREADABLE;
  private boolean fileFitsSource;

  private Checkup(FeedConfig config, Database source, Database warehouse) {
    this.config = config;
    this.source = source;
    this.warehouse = warehouse;
  }

  /**
   * For {@code tidemark check}. One database is checked even if the other is away.
   *
   * @param rows whether to scan the source's rows too, so that a finding can hold their values
   */
  public static Findings all(
      PipelineConfig pipeline,
      FeedConfig config,
      Database source,
      Database warehouse,
      CrossSourceCheck across,
      boolean rows) {
    Checkup checkup = new Checkup(config, source, warehouse);
    try {
      checkup.checkAll(pipeline, rows);
    } catch (TransientFault e) {
      checkup.findings.problem(
          ErrorCode.UNREACHABLE, e.getMessage() + "\nThe checks ended here. Run them again.");
    }
    // These need no database, so they are listed even if the source cannot be reached.
    checkup.findings.addAll(QueryObstacles.of(config));
    across.add(config, checkup.soundDefinitions(), checkup.tables);
    return checkup.findings;
  }

  private void checkAll(PipelineConfig pipeline, boolean rows) {
    boolean hasSource = ConnectionCheck.run(config.source(), source, findings);
    Optional<PipelineState> state =
        ConnectionCheck.run(config.warehouse(), warehouse, findings)
            ? readState()
            : Optional.empty();
    if (hasSource) {
      checkSource(state.orElse(PipelineState.EMPTY), isScanDue(state.orElse(PipelineState.EMPTY)));
    } else {
      findings.notChecked("CDC, the source's tables and the facts.");
    }
    checkJoins();
    for (FactDefinition fact : soundDefinitions()) {
      FactConfig typed = config.fact(fact.table()).orElseThrow();
      attempt(source, sql -> new TypeCheck(sql, findings).run(typed, fact));
      if (fact.identity().outdated()) {
        findings.problem(ErrorCode.DEFINITION_CHANGED, Identity.whyOutdated(fact.table()));
      }
    }
    for (PlannedFact fact : soundFacts) {
      if (fact.definition().plan().hasKey()) {
        attempt(source, sql -> new KeyCheck(sql, findings).inCatalog(fact));
      }
    }
    if (rows) {
      checkRows(state.orElse(PipelineState.EMPTY));
    }
    if (cdc == Cdc.ON) {
      attempt(source, sql -> new CaptureCheck(sql, findings).run());
    }
    if (state.isEmpty()) {
      findings.notChecked("The warehouse's settings and tables.");
      return;
    }
    checkWarehouse(state.get(), Finding.Level.PROBLEM);
    checkSetup(pipeline, state.get());
  }

  /** Advice for a file's author, which a job's start leaves out. */
  private void checkJoins() {
    for (PlannedFact fact : soundFacts) {
      if (fact.definition().joins()) {
        attempt(
            source,
            sql -> {
              findings.ok(HiddenSizes.describe(sql, fact));
              JoinCheck.run(sql, findings, fact);
              new CostCheck(findings, fact.definition(), Dialect.of(config.warehouse())).run();
            });
      }
    }
  }

  private void checkRows(PipelineState state) {
    // A resync does not read the changes that wait.
    Mark mark = state.resyncs().isEmpty() ? state.row().mark() : null;
    for (PlannedFact fact : soundFacts) {
      attempt(
          source,
          sql ->
              new RowCheck(sql.withTimeout(config.tuning().scanTimeout()), findings)
                  .run(fact, mark));
      FactConfig typed = config.fact(fact.definition().table()).orElseThrow();
      if (fact.definition().plan().hasKey()) {
        // The query leaves its language in the session, so it gets one of its own.
        try (Database own = new Database(config.source(), config.tuning())) {
          attempt(
              own,
              sql ->
                  new KeyCheck(sql.withTimeout(config.tuning().scanTimeout()), findings)
                      .inRows(new Planner(sql, config, state), typed));
        }
      }
    }
  }

  private List<FactDefinition> soundDefinitions() {
    return soundFacts.stream().map(PlannedFact::definition).toList();
  }

  private Optional<PipelineState> readState() {
    Optional<PipelineState> state =
        findings.attemptFor(() -> warehouse.call(sql -> PipelineState.read(sql, config.name())));
    if (state.isEmpty()) {
      attempt(
          warehouse,
          sql -> new WarehouseCheck(sql, findings, config).rightsToPublish(PipelineState.EMPTY));
    }
    return state;
  }

  /** Fails unless a job may become the writer. Warnings are handed over only if it may. */
  public static Plan beforeStart(
      FeedConfig config, Database source, Database warehouse, Consumer<String> warnings) {
    return new Checkup(config, source, warehouse).requireFit(false, warnings);
  }

  /** The same, for a job that will find a resync pending. */
  public static Plan beforeResync(
      FeedConfig config, Database source, Database warehouse, Consumer<String> warnings) {
    return new Checkup(config, source, warehouse).requireFit(true, warnings);
  }

  /** The checks before a start. They leave out the gap test, which the job makes at every read. */
  private Plan requireFit(boolean resyncing, Consumer<String> warnings) {
    PipelineState state = warehouse.call(sql -> PipelineState.read(sql, config.name()));
    checkSource(state, !resyncing && isScanDue(state));
    checkWarehouse(state, Finding.Level.WARNING);
    for (Endpoint endpoint : List.of(config.source(), config.warehouse())) {
      attempt(source, sql -> ConnectionCheck.exposure(endpoint).ifPresent(findings::warning));
    }
    if (fileFitsSource) {
      // A stalled capture is only a warning here, since the job waits for it.
      Findings capture = new Findings();
      capture.attempt(() -> source.run(sql -> new CaptureCheck(sql, capture).run()));
      capture.all().stream()
          .filter(finding -> finding.level() != Finding.Level.OK)
          .forEach(finding -> findings.warning(finding.message()));
    }
    findings.throwIfProblems();
    Plan plan = StateCheck.bind(source, warehouse, config, state, resyncing);
    findings.of(Finding.Level.WARNING).forEach(warning -> warnings.accept(warning.message()));
    return plan;
  }

  /** Whether the job's next work is to scan the live tables. */
  private boolean isScanDue(PipelineState state) {
    if (!state.resyncs().isEmpty()) {
      return state.resyncs().get(0).dbSnapshot() == null;
    }
    return config.facts().stream().anyMatch(fact -> live(state, fact).isEmpty());
  }

  private static Optional<StoredFact> live(PipelineState state, FactConfig fact) {
    return state.fact(fact.table()).filter(stored -> stored.state() == StoredFact.State.LIVE);
  }

  private void checkSource(PipelineState state, boolean scanDue) {
    attempt(
        source,
        sql -> {
          SourceCheck check = new SourceCheck(sql, findings);
          cdc = check.cdc();
          if (cdc == Cdc.UNREADABLE) {
            findings.notChecked("Capture, the source's tables and the facts.");
            return;
          }
          check.scanning(cdc, scanDue);
          checkFile(sql, state, checkTables(sql, check));
        });
  }

  /** Returns the tables that the login may not read. */
  private List<TableName> checkTables(Sql sql, SourceCheck check) throws SQLException {
    List<TableName> unreadable = new ArrayList<>();
    Map<SourceTable, List<SourceColumn>> used = new LinkedHashMap<>();
    for (TableUse use : TableUse.in(config, new SourceViews(sql))) {
      Optional<SourceTable> table = new Catalog(sql).table(use.table());
      if (table.isPresent()) {
        used.computeIfAbsent(table.get(), key -> new ArrayList<>())
            .addAll(use.columnsOf(table.get(), sql));
      }
    }
    for (Map.Entry<SourceTable, List<SourceColumn>> each : used.entrySet()) {
      tables.add(each.getKey());
      new TableCheck(sql, findings, each.getKey(), each.getValue()).run();
      if (!check.mayRead(each.getKey(), each.getValue())) {
        unreadable.add(each.getKey().name());
      }
    }
    return unreadable;
  }

  private void checkFile(Sql sql, PipelineState state, List<TableName> unreadable)
      throws SQLException {
    List<FactConfig> readable = new ArrayList<>();
    SourceViews views = new SourceViews(sql);
    for (FactConfig fact : config.facts()) {
      if (TableUse.in(fact, views)
          .anyMatch(use -> unreadable.stream().anyMatch(use.table()::matches))) {
        findings.notChecked("The columns of " + fact.table() + ", whose source cannot be read.");
      } else {
        readable.add(fact);
      }
    }
    Planner planner = new Planner(sql, config, state);
    Findings ofFile = new Findings();
    soundFacts.addAll(planner.facts(readable, ofFile));
    planner.archived(ofFile);
    soundDefinitions()
        .forEach(fact -> findings.ok(fact.table() + " can be built from the source."));
    findings.addAll(ofFile);
    fileFitsSource = unreadable.isEmpty() && !ofFile.hasProblems();
  }

  /**
   * {@code ofOutgrown} is the level to report for a column that is narrower than the source's. A
   * job's start only warns, since no value may ever need the room.
   */
  private void checkWarehouse(PipelineState state, Finding.Level ofOutgrown) {
    attempt(
        warehouse,
        sql -> {
          WarehouseCheck check = new WarehouseCheck(sql, findings, config);
          check.isolation();
          if (state.equals(PipelineState.EMPTY)) {
            check.rightsToInitialize();
          } else {
            check.rightsToPublish(state);
          }
          ShapeCheck shapes = new ShapeCheck(sql, findings);
          shapes.auditAndMarks(config);
          for (FactDefinition fact : soundDefinitions()) {
            shapes.fact(fact, config.sourceName() != null);
            shapes.outgrown(fact, state, ofOutgrown);
          }
        });
  }

  /**
   * Asks what {@code init} would ask of new and changed facts, and what the job would of known
   * ones.
   */
  private void checkSetup(PipelineConfig pipeline, PipelineState state) {
    boolean hasNew =
        config.facts().stream().anyMatch(fact -> state.fact(fact.table()).isEmpty())
            || (!config.archivedTables().isEmpty() && state.archiveStaging() == null);
    for (FactDefinition fact : soundDefinitions()) {
      if (state.fact(fact.table()).filter(stored -> stored.definition().equals(fact)).isEmpty()) {
        attempt(
            warehouse,
            sql ->
                InitPlanner.plan(
                        sql,
                        pipeline,
                        List.of(new InitPlanner.Bound(config, List.of(fact))),
                        Set.of(InitPlanner.Option.PREVIEW))
                    .warnings()
                    .forEach(findings::warning));
      }
    }
    if (hasNew) {
      findings.warning("The warehouse is not set up for this file yet. Run `tidemark init`.");
    } else if (!fileFitsSource) {
      findings.notChecked("Whether the job can go on from the warehouse's mark.");
    } else {
      findings
          .attemptFor(() -> StateCheck.bind(source, warehouse, config, state, false))
          .ifPresent(plan -> attempt(source, sql -> checkMark(plan, state)));
    }
  }

  private void checkMark(Plan plan, PipelineState state) {
    Mark mark = state.row().mark();
    if (mark == null || !state.resyncs().isEmpty()) {
      findings.ok("The warehouse is set up, and the job's next work is a load or a resync.");
      return;
    }
    List<Integer> live =
        config.facts().stream()
            .flatMap(fact -> live(state, fact).stream())
            .map(StoredFact::id)
            .toList();
    LowMarks marks = LowMarks.after(new JdbcSourceLog(source), mark);
    marks.require(plan.of(live).followed(), state.captures());
    Archiving.require(plan.archive().followed(), marks, state.captures());
    findings.ok("The source has every change after the mark " + mark.lsn() + ".");
  }

  private void attempt(Database database, Database.Action action) {
    findings.attempt(() -> database.run(action));
  }
}
