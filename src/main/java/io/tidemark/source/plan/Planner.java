package io.tidemark.source.plan;

import static java.util.stream.Collectors.joining;

import io.tidemark.config.ArchivedTable;
import io.tidemark.config.FactConfig;
import io.tidemark.config.FeedConfig;
import io.tidemark.config.QueryObstacles;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.Identity;
import io.tidemark.ir.InputDefinition;
import io.tidemark.ir.InputDefinition.UsedColumn;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Finding;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.protocol.LowMarks;
import io.tidemark.source.cdc.CaptureInstance;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.cdc.SourceViews;
import io.tidemark.source.cdc.TableUse;
import io.tidemark.sql.Names;
import io.tidemark.sql.QueryText;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Syntax;
import io.tidemark.sql.WholeQuery;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.StoredFact;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Binds a pipeline file to the source's tables, and finds what is wrong with it. */
public final class Planner {

  private final Sql sql;
  private final FeedConfig config;
  private final PipelineState state;
  private final Predicate<TableName> mayUpgrade;
  private final SourceViews views;
  private final Map<TableName, SourceTable> tables = new HashMap<>();

  /** {@code state} shows whether a misfit is a change in the source or a mistake in the file. */
  public Planner(Sql source, FeedConfig config, PipelineState state) {
    this(source, config, state, any -> false);
  }

  /** {@code mayUpgrade} says for which facts an outdated plan may be replaced. */
  public Planner(
      Sql source, FeedConfig config, PipelineState state, Predicate<TableName> mayUpgrade) {
    this.mayUpgrade = mayUpgrade;
    this.sql = source;
    this.views = new SourceViews(source);
    this.config = config;
    this.state = state;
  }

  /** Every fact, or an error that lists all problems. */
  public List<PlannedFact> facts() throws SQLException {
    Findings findings = new Findings();
    List<PlannedFact> facts = facts(config.facts(), findings);
    archived(findings);
    findings.throwIfProblems();
    return facts;
  }

  /** The plan that the fact would run, even if CDC is not on yet. Fails on any other problem. */
  public PlannedFact preview(FactConfig fact) throws SQLException {
    Findings findings = new Findings();
    Optional<PlannedFact> planned = plan(fact, findings);
    findings.throwIfProblems();
    return planned.orElseThrow();
  }

  /** Those of the facts that have no problem. */
  public List<PlannedFact> facts(List<FactConfig> facts, Findings findings) throws SQLException {
    List<PlannedFact> planned = new ArrayList<>();
    for (FactConfig fact : facts) {
      fact(fact, findings).ifPresent(planned::add);
    }
    checkTables(planned, findings);
    return planned;
  }

  private void checkTables(List<PlannedFact> facts, Findings findings) {
    Map<SourceTable, List<SourceColumn>> used = new LinkedHashMap<>();
    facts.stream()
        .flatMap(fact -> fact.inputs().stream())
        .forEach(
            input ->
                used.computeIfAbsent(input.table(), any -> new ArrayList<>()).addAll(input.used()));
    used.forEach(
        (table, columns) -> {
          checkBlindSpots(table, columns, findings);
          // A table has one mark, so all of its facts are read through the same instance.
          if (table.instancesWith(columns).isEmpty()) {
            findings.problem(
                ErrorCode.CAPTURE_MISSING,
                "No one capture instance of %s has all the columns that its facts use: %s. Replace one with an instance that does."
                    .formatted(
                        table.name(),
                        String.join(
                            ", ", columns.stream().map(SourceColumn::name).distinct().toList())));
          }
        });
  }

  private void checkBlindSpots(SourceTable table, List<SourceColumn> read, Findings findings) {
    new BlindSpotCheck(table, config.assumedOf(table.typedName()), findings).run(read);
  }

  /** Empty if the fact has a problem. */
  private Optional<PlannedFact> fact(FactConfig fact, Findings findings) throws SQLException {
    Findings own = new Findings();
    Optional<PlannedFact> planned = plan(fact, own);
    requireCapture(fact, planned, own);
    Optional<ErrorCode> sourceChange = own.hasProblems() ? sourceChange(fact) : Optional.empty();
    own.of(Finding.Level.WARNING).forEach(warning -> findings.warning(warning.message()));
    own.of(Finding.Level.PROBLEM)
        .forEach(
            problem -> findings.problem(sourceChange.orElse(problem.code()), problem.message()));
    sourceChange.ifPresent(
        code ->
            findings.problem(
                code,
                "A column that %s uses has been dropped or retyped in the source. Nothing was written. Put that right in the source or the pipeline file, then run `tidemark init` and `tidemark resync`, and start the job."
                    .formatted(fact.table())));
    return planned.filter(any -> !own.hasProblems());
  }

  /** The archived tables that have no problem. */
  public List<SourceTable> archived(Findings findings) throws SQLException {
    List<SourceTable> archived = new ArrayList<>();
    for (ArchivedTable entry : config.archive()) {
      capturedTable(entry.table(), findings)
          .map(table -> new ArchivedColumns(table, entry))
          .filter(columns -> columns.fit(findings))
          .ifPresent(
              columns -> {
                checkBlindSpots(columns.table(), columns.read(), findings);
                archived.add(columns.table());
              });
    }
    return archived;
  }

  /** The table, if it exists and has CDC on; otherwise adds the reason to {@code findings}. */
  private Optional<SourceTable> capturedTable(TableName name, Findings findings)
      throws SQLException {
    Optional<SourceTable> table = table(name);
    if (table.isEmpty()) {
      findings.problem(codeForMissing(name), whyMissing(name));
    } else if (table.get().instances().isEmpty()) {
      explainUncaptured(table.get(), findings);
    }
    return table.filter(found -> !found.instances().isEmpty());
  }

  private ErrorCode codeForMissing(TableName name) {
    return state.capture(name).isPresent() ? ErrorCode.CAPTURE_MISSING : ErrorCode.BAD_PIPELINE;
  }

  private String whyMissing(TableName name) throws SQLException {
    Catalog catalog = new Catalog(sql);
    String otherwise = "Check its name in the pipeline file, and the database in source.url.";
    return catalog
        .whyNoTable(name)
        .orElse(
            "The source has no table %s that this user may read. %s"
                .formatted(name, Names.didYouMean(name, catalog.tableNames(), otherwise)));
  }

  private void explainUncaptured(SourceTable table, Findings findings) throws SQLException {
    TableName name = table.typedName();
    Catalog catalog = new Catalog(sql);
    Capture used = state.capture(name).orElse(null);
    Optional<SourceTable> earlier =
        used == null || used.sourceObjectId() == table.objectId()
            ? Optional.empty()
            : catalog.table(used);
    List<String> abandoned = catalog.abandonedInstances(table);
    if (earlier.isPresent()) {
      findings.problem(
          ErrorCode.CAPTURE_RECREATED,
          ("%s is now another table, without CDC. The one that was read has been renamed to %s. Run"
                  + " `tidemark enable --apply`. %s")
              .formatted(name, earlier.get().name(), LowMarks.RESYNC));
    } else if (!abandoned.isEmpty()) {
      findings.problem(
          ErrorCode.CAPTURE_MISSING,
          ("%s is not tracked by CDC, so its capture instance %s gets no changes. Drop that with"
                  + " sys.sp_cdc_disable_table, and run `tidemark enable --apply`.%s")
              .formatted(
                  name,
                  String.join(" and ", abandoned),
                  used == null ? "" : " " + LowMarks.RESYNC));
    } else {
      findings.problem(
          ErrorCode.CAPTURE_MISSING,
          "%s does not have CDC on. `tidemark enable` prints the SQL that turns it on.%s"
              .formatted(
                  name,
                  used == null
                      ? ""
                      : " Its capture instance was dropped, so changes may be lost. "
                          + LowMarks.RESYNC));
    }
  }

  private Optional<SourceTable> table(TableName name) throws SQLException {
    Optional<SourceTable> table = Optional.ofNullable(tables.get(name));
    if (table.isEmpty()) {
      table = new Catalog(sql).table(name);
      Optional<Capture> renamed = state.capture(name);
      if (table.isEmpty() && renamed.isPresent()) {
        table = new Catalog(sql).table(renamed.get());
      }
      table.ifPresent(found -> tables.put(name, found));
    }
    return table;
  }

  Optional<PlannedFact> plan(FactConfig fact, Findings findings) throws SQLException {
    QueryText text = fact.query();
    WholeQuery query;
    try {
      query = WholeQuery.of(text, views);
    } catch (Refused e) {
      findings.problem(ErrorCode.BAD_PIPELINE, fact.table() + ": " + text.explain(e));
      return Optional.empty();
    }
    List<Refused> obstacles = new ArrayList<>(QueryObstacles.in(text, query, config.source()));
    closedFactsIn(query).forEach(obstacles::add);
    CatalogSchema schema = schema();
    Optional<PlannedFact> planned = Optional.empty();
    try {
      Syntax used = query.query().database();
      if (used != null && !schema.isOwnDatabase(used.text())) {
        findings.warning(
            "%s: its query starts with USE %s, and reads the database of the source's URL instead."
                .formatted(fact.table(), used.text()));
      }
      FactDefinition stored = state.fact(fact.table()).map(StoredFact::definition).orElse(null);
      planned =
          new FactPlanner(
                  sql, schema, Dialect.of(config.warehouse()), fact.table(), fact.options().key())
              .plan(query, stored, mayUpgrade.test(fact.table()), obstacles);
    } catch (Refused e) {
      obstacles.add(e);
    }
    ErrorCode code = ErrorCode.BAD_PIPELINE;
    for (TableUse use : TableUse.in(query)) {
      if (table(use.table()).isEmpty() && codeForMissing(use.table()) != ErrorCode.BAD_PIPELINE) {
        code = codeForMissing(use.table());
      }
    }
    for (String obstacle : query.explain(obstacles)) {
      findings.problem(code, fact.table() + ": " + obstacle);
    }
    return planned.filter(any -> obstacles.isEmpty());
  }

  /**
   * Refuses to name a closed fact. The name would stand for that fact's query, which lacks the
   * totals that the close has kept.
   */
  private Stream<Refused> closedFactsIn(WholeQuery query) {
    return state.facts().stream()
        .filter(
            each ->
                each.closing() != null
                    && query.factsReached().stream()
                        .anyMatch(each.table().withSuffix("_Current")::matches))
        .map(
            closed ->
                new Refused(
                    query.query().body().at(),
                    "%s is closed, so its view no longer equals its query, and no fact can name it. Write its query here, or reopen it."
                        .formatted(closed.table())));
  }

  /**
   * The query for the source to answer by itself: the fact's own, or one that names the fact.
   * Throws {@link Refused}.
   */
  public OwnQuery ownQuery(TableName fact, QueryText query) {
    Identity known =
        state.fact(fact).map(stored -> stored.definition().identity()).orElse(Identity.UNKNOWN);
    return OwnQuery.of(WholeQuery.of(query, views), known, schema(), sql.dialect());
  }

  /** The text of each view that the facts planned so far have named. */
  Map<TableName, String> viewsRead() {
    return views.texts();
  }

  private CatalogSchema schema() {
    return new CatalogSchema(sql, name -> sql.unchecked(same -> existing(name)));
  }

  private SourceTable existing(TableName name) throws SQLException {
    Optional<SourceTable> table = table(name);
    if (table.isEmpty()) {
      throw new Refused(0, whyMissing(name));
    }
    return table.get();
  }

  /**
   * Checks that CDC captures what the fact uses. It also runs for a fact with mistakes, so that one
   * run finds every problem.
   */
  private void requireCapture(FactConfig fact, Optional<PlannedFact> planned, Findings findings)
      throws SQLException {
    for (TableUse use : TableUse.in(fact, views).toList()) {
      if (table(use.table()).isPresent()) {
        capturedTable(use.table(), findings);
      }
    }
    for (InputQuery input : planned.map(PlannedFact::inputs).orElse(List.of())) {
      SourceTable table = input.table();
      if (!table.instances().isEmpty() && table.instancesWith(input.used()).isEmpty()) {
        CaptureInstance newest = table.instances().get(0);
        findings.problem(
            ErrorCode.CAPTURE_MISSING,
            "%s: the capture instance %s does not capture %s. `tidemark enable` prints the SQL that gives %s a second instance that does. A fact that was loaded before then needs `tidemark resync`."
                .formatted(
                    fact.table(),
                    newest.name(),
                    input.used().stream()
                        .filter(column -> newest.find(column).isEmpty())
                        .map(SourceColumn::name)
                        .collect(joining(", ")),
                    input.definition().source()));
      }
    }
  }

  /** What has happened in the source to a column that the stored fact uses, if anything. */
  private Optional<ErrorCode> sourceChange(FactConfig fact) throws SQLException {
    for (InputDefinition input :
        state.fact(fact.table()).map(stored -> stored.definition().inputs()).orElse(List.of())) {
      SourceTable table =
          table(input.source()).filter(found -> !found.instances().isEmpty()).orElse(null);
      if (table == null) {
        continue;
      }
      for (UsedColumn used : input.columns()) {
        Optional<SourceColumn> column = table.column(used.name());
        if (column.isEmpty() || isAddedAgain(table, column.get())) {
          return Optional.of(ErrorCode.COLUMN_DROPPED);
        }
        if (!CatalogSchema.valueType(sql, table, column.get()).widens(used.type())) {
          return Optional.of(ErrorCode.COLUMN_RETYPED);
        }
      }
    }
    return Optional.empty();
  }

  /** Whether it was dropped and added again: an instance has its name, but not its id. */
  private static boolean isAddedAgain(SourceTable table, SourceColumn column) {
    return table.uncapturedColumns().contains(column.name())
        && table.instances().stream()
            .flatMap(instance -> instance.columns().stream())
            .anyMatch(captured -> captured.name().equalsIgnoreCase(column.name()));
  }
}
