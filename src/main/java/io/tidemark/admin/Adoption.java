package io.tidemark.admin;

import static java.util.stream.Collectors.joining;

import io.tidemark.config.FeedConfig;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.source.cdc.CaptureInstance;
import io.tidemark.source.cdc.CaptureWait;
import io.tidemark.source.cdc.Progress;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.cdc.SourceTotals;
import io.tidemark.source.plan.Plan;
import io.tidemark.source.plan.PlannedFact;
import io.tidemark.source.plan.PlannedInput;
import io.tidemark.source.plan.Planner;
import io.tidemark.verify.Comparison;
import io.tidemark.verify.FactOutcome;
import io.tidemark.verify.Position;
import io.tidemark.verify.Subject;
import io.tidemark.verify.VerifyReport;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.StoredFact.State;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.Visibility;
import io.tidemark.warehouse.install.ProcedureTables;
import io.tidemark.warehouse.install.Script;
import io.tidemark.warehouse.state.WorkTables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Takes over the tables that a stored procedure has been filling. It trusts the procedure's mark
 * only once the totals agree, and writes in one transaction at the end.
 */
public record Adoption(Database source, Database warehouse, FeedConfig config, Progress progress) {

  /**
   * What was done.
   *
   * @param adopted empty if the pipeline has all its tables already
   * @param matches false if a resync must come before the job starts
   */
  public record Outcome(List<TableName> adopted, boolean matches, List<String> notes) {}

  /**
   * Adopts the filled tables. {@code report} gets each fact and its differences.
   *
   * @param leaveOut the tables' columns that the file is meant to lack
   */
  public Outcome run(List<String> leaveOut, VerifyReport report) {
    PipelineState state = warehouse.call(sql -> PipelineState.read(sql, config.name()));
    boolean underWay = state.row().mark() != null;
    List<String> notes = new ArrayList<>();
    List<PlannedFact> filled = new ArrayList<>();
    for (PlannedFact fact : source.call(sql -> new Planner(sql, config, state).facts())) {
      FactDefinition definition = fact.definition();
      boolean ours = underWay && state.fact(definition.table()).isPresent();
      if (!ours && definition.plan().finish() != null) {
        warehouse.run(sql -> requireNoRows(sql, definition));
      } else if (!ours && warehouse.call(sql -> tables(sql).isFilled(definition))) {
        warehouse.run(
            sql ->
                new Visibility(
                        sql.withTimeout(config.tuning().scanTimeout()),
                        FactTable.of(sql, definition))
                    .requireWhole(WorkTables.NONE, true));
        filled.add(fact);
        List<String> leftOut =
            warehouse.call(sql -> tables(sql).columnsLeftOut(definition, leaveOut));
        if (!leftOut.isEmpty()) {
          notes.add(
              "The pipeline file leaves out %s of %s, so new rows get the default there."
                  .formatted(String.join(", ", leftOut), definition.table()));
        }
      }
    }
    List<TableName> names = filled.stream().map(fact -> fact.definition().table()).toList();
    if (filled.isEmpty()) {
      if (underWay) {
        return new Outcome(names, true, notes);
      }
      throw ProcedureTables.refusal(
          "No fact table of the pipeline file has rows. To start afresh, run `tidemark init`.");
    }
    warehouse.run(sql -> tables(sql).requireAuditTable());
    if (underWay) {
      notes.addAll(Init.adopt(warehouse, config, sql -> {}).warnings());
      notes.add(
          "The pipeline has a mark of its own. When the job next starts, it appends what each"
              + " adopted table lacks at that mark.");
      return new Outcome(names, true, notes);
    }
    return new Outcome(names, takeOver(filled, report, notes), notes);
  }

  /** A fact with a finish stores columns that no procedure fills, so it must start empty. */
  private void requireNoRows(Sql sql, FactDefinition fact) throws SQLException {
    Optional<TableShape> table = TableShape.find(sql, fact.table());
    if (table.isPresent() && table.get().hasRows(sql)) {
      throw ProcedureTables.refusal(fact.table() + " has rows, and " + whyNotAdopted(fact));
    }
  }

  private String whyNotAdopted(FactDefinition fact) {
    if (!config.fact(fact.table()).orElseThrow().query().isShorthand()) {
      return "is a query. A query's table has columns that no procedure fills, such as a count of"
          + " rows. Adopt it with `from`, or give the query a new table.";
    }
    List<String> keys = fact.dimensions().stream().map(Field::name).toList();
    List<String> floats =
        fact.shownColumns().stream()
            .filter(column -> column.type().kind() == ValueType.Kind.FLOAT)
            .map(Field::name)
            .filter(name -> !keys.contains(name))
            .toList();
    return floats.isEmpty()
        ? "needs columns that no procedure fills, such as a count of rows. Give it a new table."
        : "sums floats in %s, which takes columns that no procedure fills. Make each a decimal, in the table and with a cast in the pipeline file, as in CAST(value AS decimal(19,4)). Or give the fact a new table."
            .formatted(String.join(", ", floats));
  }

  private boolean takeOver(List<PlannedFact> facts, VerifyReport report, List<String> notes) {
    List<PlannedInput> inputs =
        facts.stream()
            .flatMap(fact -> fact.inputs().stream())
            .map(q -> new PlannedInput(0, 0, q))
            .toList();
    Map<CaptureInstance, Lsn> marks = procedureMarks(new Plan(inputs));
    Mark mark = source.call(sql -> AdoptedMark.choose(sql, marks));

    Map<Capture, Lsn> found = new HashMap<>();
    marks.forEach(
        (instance, lsn) -> {
          found.put(instance.identity(), lsn);
          if (mark.lsn().isAfter(lsn)) {
            notes.add(
                "The mark of %s moves from %s to %s.".formatted(instance.name(), lsn, mark.lsn()));
          }
        });
    Map<TableName, State> states = compare(facts, List.copyOf(found.keySet()), mark, report);
    Script script = Init.adopt(warehouse, config, sql -> tables(sql).takeOver(found, mark, states));

    notes.addAll(script.notes());
    notes.addAll(script.warnings());
    return !states.containsValue(State.CHANGED);
  }

  /** For each source table, the instance that the procedure reads and how far it has come. */
  private Map<CaptureInstance, Lsn> procedureMarks(Plan plan) {
    Map<CaptureInstance, Lsn> marks = new LinkedHashMap<>();
    for (SourceTable table : plan.tables()) {
      marks.putAll(warehouse.call(sql -> procedureMark(sql, table, plan.columnsUsed(table))));
    }
    return marks;
  }

  private Map<CaptureInstance, Lsn> procedureMark(
      Sql sql, SourceTable table, List<SourceColumn> needed) throws SQLException {
    List<CaptureInstance> usable =
        table.instances().stream().filter(instance -> instance.captures(needed)).toList();
    for (CaptureInstance instance : usable) {
      Optional<Lsn> mark = tables(sql).mark(instance.name());
      if (mark.isPresent()) {
        return Map.of(instance, mark.get());
      }
    }
    throw ProcedureTables.refusal(
        "%s has no row for %s, so nothing says how far %s has been read. Add one; if the LSN is unknown, give it %s."
            .formatted(
                config.hwmTable(),
                usable.stream().map(CaptureInstance::name).collect(joining(" or ")),
                table.name(),
                Lsn.ZERO));
  }

  private Map<TableName, State> compare(
      List<PlannedFact> facts, List<Capture> through, Mark mark, VerifyReport report) {
    List<Subject> subjects =
        facts.stream()
            .map(fact -> new Subject(fact.definition(), fact.inputs(), null, null, null))
            .toList();
    Map<TableName, State> states = new HashMap<>();
    try (Comparison comparison = new Comparison(subjects, config, progress);
        Database scanning = new Database(config.source(), config.tuning())) {
      comparison.readSource(
          new SourceTotals(scanning, new CaptureWait(source, progress), config.tuning()),
          mark.lsn(),
          through);
      report.begin(mark);
      for (Subject subject : subjects) {
        FactOutcome outcome = comparison.report(subject, warehouse, Position.ALL_ROWS, report);
        report.endFact(outcome);
        boolean matches = outcome.drift() == 0;
        // Even a join that matches needs a load, to fill its hidden tables.
        State ifEqual = subject.fact().joins() ? State.UNLOADED : State.LIVE;
        states.put(subject.fact().table(), matches ? ifEqual : State.CHANGED);
      }
    }
    return states;
  }

  private ProcedureTables tables(Sql sql) {
    return new ProcedureTables(sql, config);
  }
}
