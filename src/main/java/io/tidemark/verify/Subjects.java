package io.tidemark.verify;

import io.tidemark.check.StateCheck;
import io.tidemark.config.FeedConfig;
import io.tidemark.ir.FactDefinition;
import io.tidemark.jdbc.Database;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.SourceProbe;
import io.tidemark.source.plan.OwnQuery;
import io.tidemark.source.plan.Plan;
import io.tidemark.source.plan.PlannedInput;
import io.tidemark.source.plan.Planner;
import io.tidemark.sql.Refused;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.fact.FactErrors;
import io.tidemark.warehouse.fact.FactTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which facts a {@link Verification} compares, and how. */
record Subjects(Database source, Database warehouse, FeedConfig config) {
  /**
   * The facts by their ids. Fails if one is not loaded, or its tables are not as they should be.
   *
   * @param typed if given, facts that lack its dimension are left out
   * @param asks whether the source is to run a fact's own query
   */
  Map<Integer, Subject> of(
      PipelineState state,
      Plan plan,
      List<TableName> tables,
      DimensionRange.@Nullable Typed typed,
      Predicate<TableName> asks) {
    Map<Integer, Subject> subjects = new LinkedHashMap<>();
    List<String> dimensions = new ArrayList<>();
    for (TableName table : tables) {
      StoredFact fact = state.fact(table).orElseThrow();
      List<InputQuery> inputs =
          plan.inputs().stream()
              .filter(planned -> planned.fact() == fact.id())
              .map(PlannedInput::query)
              .toList();
      FactDefinition now =
          fact.definition().withInputs(inputs.stream().map(InputQuery::definition).toList());
      now.dimensions().forEach(field -> dimensions.add(field.name()));
      DimensionRange range = typed == null ? null : typed.of(now).orElse(null);
      if (typed == null || range != null) {
        requireComparable(fact);
        // An outdated plan is known to differ from its query, and that is no drift.
        boolean asked = asks.test(now.table()) && !now.identity().outdated();
        subjects.put(
            fact.id(),
            new Subject(now, inputs, range, fact, asked ? ownQuery(state, table) : null));
      }
    }
    if (typed != null && subjects.isEmpty()) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "There is no dimension %s. Choose one of %s."
              .formatted(typed.dimension(), dimensions.stream().distinct().toList()));
    }
    return subjects;
  }

  private OwnQuery ownQuery(PipelineState state, TableName table) {
    try {
      return source.call(
          sql ->
              new Planner(sql, config, state)
                  .ownQuery(table, config.fact(table).orElseThrow().query()));
    } catch (Refused e) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          "The source cannot run the query of %s. Mend it, or verify with --quick. %s"
              .formatted(table, e.getMessage()),
          e);
    }
  }

  private void requireComparable(StoredFact fact) {
    if (fact.state() == StoredFact.State.UNLOADED) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          fact.table()
              + " has not been loaded yet, or since it changed. Start the job, and wait for its"
              + " load.");
    }
    FactErrors.naming(
        fact.table(),
        () -> new CurrentSettings(warehouse, config.name()).read(fact, this::requireSound));
  }

  private boolean requireSound(StoredFact fact) {
    Findings findings = new Findings();
    warehouse.run(sql -> StateCheck.checkFact(sql, config, fact, false, findings));
    findings.throwIfProblems();
    return true;
  }

  /** Covers those of the facts that are worth comparing by sums, and can be. */
  SumComparison sumsOf(Stream<Subject> subjects) {
    return new SumComparison(
        subjects
            .filter(each -> each.closing() == null && isLarge(each) && !hasFinerColumns(each))
            .toList(),
        source.dialect(),
        warehouse.dialect());
  }

  private boolean isLarge(Subject subject) {
    List<Integer> tables =
        subject.inputs().stream().map(input -> input.table().objectId()).distinct().toList();
    return source.call(sql -> SourceProbe.estimateRows(sql, tables)) >= SumComparison.FEWEST_ROWS;
  }

  /**
   * Whether the table has more decimals than the source gives, as an adopted one may. The sums
   * would round a difference in those away.
   */
  private boolean hasFinerColumns(Subject subject) {
    FactTable table = warehouse.call(sql -> FactTable.of(sql, subject.fact()));
    return subject.fact().fields().stream()
        .anyMatch(
            each -> each.type().summable() && table.storedType(each).scale() > each.type().scale());
  }
}
