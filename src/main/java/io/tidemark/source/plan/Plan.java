package io.tidemark.source.plan;

import static io.tidemark.model.TidemarkException.notInitialized;

import io.tidemark.config.FeedConfig;
import io.tidemark.ir.DefinitionChanges;
import io.tidemark.ir.FactDefinition;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.protocol.FollowedTable;
import io.tidemark.protocol.LowMarks;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceDialect;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.StoredFact;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The pipeline's inputs, checked against the definitions that the warehouse stores.
 *
 * @param views the text of each view of the source that its facts name
 */
public record Plan(List<PlannedInput> inputs, Archive archive, Map<TableName, String> views) {
  public Plan(List<PlannedInput> inputs) {
    this(inputs, Archive.NONE, Map.of());
  }

  /** Fails unless each fact of the file means what its stored rows mean. */
  public static Plan bind(Sql source, FeedConfig config, PipelineState state) throws SQLException {
    Findings findings = new Findings();
    List<PlannedInput> inputs = new ArrayList<>();
    Planner planner = new Planner(source, config, state);
    for (PlannedFact planned : planner.facts()) {
      TableName table = planned.definition().table();
      StoredFact stored = state.fact(table).orElseThrow(() -> notInitialized(table.toString()));
      if (isSame(stored, planned.definition(), findings)) {
        for (int i = 0; i < planned.inputs().size(); i++) {
          InputQuery query =
              planned.inputs().get(i).allowingNullsOf(stored.definition().inputs().get(i));
          inputs.add(new PlannedInput(stored.id(), stored.stagingTables().get(i).id(), query));
        }
      }
    }
    findings.throwIfProblems();
    Plan plan =
        new Plan(
            inputs,
            Archive.bind(source, planner.archived(findings), config.archive(), state),
            planner.viewsRead());
    for (SourceTable table : plan.tables()) {
      table
          .maskProblem(plan.columnsRead(table))
          .ifPresent(problem -> findings.problem(ErrorCode.CHECK_FAILED, problem));
    }
    findings.throwIfProblems();
    return plan;
  }

  private static boolean isSame(StoredFact stored, FactDefinition now, Findings findings) {
    DefinitionChanges changes = DefinitionChanges.between(stored.definition(), now);
    List<String> redeclared = stored.definition().identity().redeclaredIn(now.identity());
    if (!changes.edits().isEmpty() && !redeclared.isEmpty()) {
      // A column has changed in the source. Listing how the plans differ would suggest an edit of
      // the file.
      changes = new DefinitionChanges(List.of(), redeclared);
    }
    if (!changes.edits().isEmpty()) {
      findings.problem(
          ErrorCode.DEFINITION_CHANGED,
          now.table()
              + " is defined differently than its rows were built:\n  "
              + String.join("\n  ", changes.edits())
              + "\n"
              + "Nothing was written. Run `tidemark init`, then start the job, which rebuilds the"
              + " fact.");
    } else if (!changes.isEmpty() || !stored.canStage(now)) {
      String what =
          changes.isEmpty()
              ? "a text has outgrown its staging column"
              : String.join("; ", changes.retypes());
      findings.problem(
          ErrorCode.COLUMN_RETYPED,
          "A type that "
              + now.table()
              + " uses has changed: "
              + what
              + ".\n"
              + "Nothing was written. Run `tidemark init` and `tidemark resync`, then start the"
              + " job.");
    } else {
      return true;
    }
    return false;
  }

  public Set<Integer> facts() {
    return inputs.stream().map(PlannedInput::fact).collect(Collectors.toCollection(TreeSet::new));
  }

  /** The part that feeds these facts, without the archive. */
  public Plan of(Collection<Integer> facts) {
    return new Plan(inputs.stream().filter(input -> facts.contains(input.fact())).toList());
  }

  /** The facts that share an input with one of these. That includes facts that share a layer. */
  public Set<Integer> sharingWith(Set<Integer> facts) {
    List<Integer> used = of(facts).inputs.stream().map(PlannedInput::staging).toList();
    return new Plan(inputs.stream().filter(input -> used.contains(input.staging())).toList())
        .facts();
  }

  /** One input for each staging table, since equal inputs share theirs. */
  public List<PlannedInput> distinctInputs() {
    Map<Integer, PlannedInput> byStaging = new LinkedHashMap<>();
    inputs.forEach(input -> byStaging.putIfAbsent(input.staging(), input));
    return List.copyOf(byStaging.values());
  }

  /** The facts' tables and the archived ones. */
  public List<SourceTable> tables() {
    return Stream.concat(factTables().stream(), archive.tables().stream()).distinct().toList();
  }

  private List<SourceTable> factTables() {
    Map<Integer, SourceTable> byId = new LinkedHashMap<>();
    inputs.forEach(input -> byId.putIfAbsent(input.table().objectId(), input.table()));
    return List.copyOf(byId.values());
  }

  /** The columns that the facts use, plus those that the archive reads. */
  public List<SourceColumn> columnsRead(SourceTable table) {
    List<SourceColumn> read = new ArrayList<>(columnsUsed(table));
    read.addAll(archive.columnsRead(table.objectId()));
    return read;
  }

  public List<SourceColumn> columnsUsed(SourceTable table) {
    return inputs.stream()
        .filter(input -> input.table().objectId() == table.objectId())
        .flatMap(input -> input.query().used().stream())
        .toList();
  }

  /** The facts' tables, each with the instances that have the columns used. */
  public List<FollowedTable> followed() {
    return factTables().stream()
        .map(table -> table.followedThrough(table.instancesWith(columnsUsed(table))))
        .toList();
  }

  /** Whether the source's catalog still is as it was when this was bound. */
  public boolean isCurrent(Sql source, LowMarks gap) throws SQLException {
    for (Map.Entry<TableName, String> view : views.entrySet()) {
      if (!SourceDialect.of(source.dialect())
          .textOfView(source, view.getKey())
          .equals(Optional.of(view.getValue()))) {
        return false;
      }
    }
    return new Catalog(source).areUnchanged(tables(), gap.instances())
        && archive.hasSameAuthors(source, gap);
  }
}
