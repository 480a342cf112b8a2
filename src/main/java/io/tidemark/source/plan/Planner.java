package io.tidemark.source.plan;

import io.tidemark.config.ArchivedTable;
import io.tidemark.config.FactConfig;
import io.tidemark.config.FactConfig.Entry;
import io.tidemark.config.FactConfig.Join;
import io.tidemark.config.FeedConfig;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition;
import io.tidemark.ir.InputDefinition.UsedColumn;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.protocol.LowMarks;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.cdc.TableUse;
import io.tidemark.sql.Expression;
import io.tidemark.sql.Names;
import io.tidemark.sql.Select;
import io.tidemark.warehouse.control.PipelineState;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Binds a pipeline file to the source's tables, and finds what is wrong with it. */
public final class Planner {
  private static final Entry COUNT = new Entry("rows", new Expression("1"));

  private final Sql sql;
  private final FeedConfig config;
  private final PipelineState state;
  private final Map<TableName, SourceTable> tables = new HashMap<>();

  /** {@code state} shows whether a misfit is a change in the source or a mistake in the file. */
  public Planner(Sql source, FeedConfig config, PipelineState state) {
    this.sql = source;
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
    Optional<PlannedFact> planned =
        fact instanceof FactConfig.Query query
            ? plan(query, own)
            : plan((FactConfig.Listed) fact, own);
    Optional<ErrorCode> sourceChange = own.hasProblems() ? sourceChange(fact) : Optional.empty();
    own.all()
        .forEach(
            problem -> findings.problem(sourceChange.orElse(problem.code()), problem.message()));
    sourceChange.ifPresent(
        code ->
            findings.problem(
                code,
                "A column that %s uses has been dropped or retyped in the source. Nothing was written. Put that right in the source or the pipeline file, then run `tidemark init` and `tidemark resync`, and start the job."
                    .formatted(fact.table())));
    return planned;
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
      List<TableName> known = new Catalog(sql).tableNames();
      String otherwise = "Check its name in the pipeline file, and the database in source.url.";
      findings.problem(
          state.capture(name).isPresent() ? ErrorCode.CAPTURE_MISSING : ErrorCode.BAD_PIPELINE,
          new Catalog(sql)
              .whyNoTable(name)
              .orElse(
                  "The source has no table %s that this user may read. %s"
                      .formatted(name, Names.didYouMean(name, known, otherwise))));
    } else if (table.get().instances().isEmpty()) {
      explainUncaptured(table.get(), findings);
    }
    return table.filter(found -> !found.instances().isEmpty());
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

  private Optional<PlannedFact> plan(FactConfig.Query fact, Findings findings) throws SQLException {
    List<Select> union = fact.query().parse();
    Map<TableName, SourceTable> found = new HashMap<>();
    boolean complete = true;
    for (Select.Table named : union.stream().flatMap(Select::tables).toList()) {
      Findings own = new Findings();
      capturedTable(named.name(), own);
      table(named.name()).ifPresent(table -> found.put(named.name(), table));
      boolean exists = found.containsKey(named.name());
      own.all()
          .forEach(
              problem ->
                  findings.problem(
                      problem.code(),
                      exists
                          ? problem.message()
                          : fact.table()
                              + ": "
                              + fact.query().explain(named.at(), problem.message())));
      complete &= exists;
    }
    return complete
        ? new QueryPlanner(sql, Dialect.of(config.warehouse()), fact, findings).plan(union, found)
        : Optional.empty();
  }

  private Optional<PlannedFact> plan(FactConfig.Listed fact, Findings findings)
      throws SQLException {
    // The columns of a table without CDC are checked too, so that one run finds every mistake.
    capturedTable(fact.from(), findings);
    Optional<SourceTable> lines = table(fact.from());
    List<SourceTable> parents = new ArrayList<>();
    for (Join join : fact.joins()) {
      capturedTable(join.from(), findings);
      table(join.from()).ifPresent(parents::add);
    }
    if (lines.isEmpty() || parents.size() < fact.joins().size()) {
      return Optional.empty();
    }
    List<InputQuery> inputs = new ArrayList<>();
    List<Entry> lineKeys = new ArrayList<>();
    for (int i = 0; i < parents.size(); i++) {
      Join join = fact.joins().get(i);
      JoinKeys keys = JoinKeys.of(fact, join, lines.get(), parents.get(i), findings);
      lineKeys.addAll(keys.ofLine());
      resolve(
              fact,
              join.from(),
              parents.get(i),
              findings,
              new InputResolver.Request(
                  keys.ofParent(), join.dimensions(), List.of(COUNT), join.where(), Map.of()))
          .ifPresent(inputs::add);
    }
    resolve(
            fact,
            fact.from(),
            lines.get(),
            findings,
            new InputResolver.Request(
                lineKeys, fact.dimensions(), fact.measures(), fact.where(), Map.of()))
        .ifPresent(input -> inputs.add(0, input));
    if (findings.hasProblems()) {
      return Optional.empty();
    }
    FactDefinition definition =
        new FactDefinition(
            fact.table(), inputs.stream().map(InputQuery::definition).toList(), null);
    JoinKeys.requireComparable(definition, findings);
    return findings.hasProblems()
        ? Optional.empty()
        : Optional.of(new PlannedFact(definition, inputs));
  }

  private Optional<InputQuery> resolve(
      FactConfig fact,
      TableName name,
      SourceTable table,
      Findings findings,
      InputResolver.Request request)
      throws SQLException {
    List<SourceTable> joined = new ArrayList<>();
    for (TableUse use : TableUse.in(fact).toList()) {
      table(use.table()).ifPresent(joined::add);
    }
    return new InputResolver(sql, table, name, joined, fact.table(), findings)
        .resolve(request, Dialect.of(config.warehouse()));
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
        if (!InputResolver.typeOf(sql, table, column.get()).widens(used.type())) {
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
