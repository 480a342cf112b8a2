package io.tidemark.explain;

import static java.util.stream.Collectors.joining;

import io.tidemark.config.FactConfig;
import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Printable;
import io.tidemark.source.cdc.SourceProbe;
import io.tidemark.source.plan.PlannedFact;
import io.tidemark.source.plan.Planner;
import io.tidemark.warehouse.control.PipelineState;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Explains the facts of one source. It reads the catalog, and no row of the user's tables. */
public record Explanation(Sql source, FeedConfig config, PipelineState state) {
  /** The plan that the job would run and, for {@code from}, the query that it stands for. */
  public String of(FactConfig fact) throws SQLException {
    PlannedFact planned = new Planner(source, config, state).preview(fact);
    Map<Integer, Long> rows = new HashMap<>();
    for (int i = 0; i < planned.inputs().size(); i++) {
      int table = planned.inputs().get(i).table().objectId();
      rows.put(i, SourceProbe.estimateRows(source, List.of(table)));
    }
    String plan = PlanText.of(planned.definition(), Dialect.of(config.warehouse()), rows);
    return fact.query().isShorthand() ? plan + asEntry(fact.query().text()) : plan;
  }

  /**
   * The query as an entry of the pipeline file. It keeps its tabs, and has the usual indent, so
   * that it can be pasted there.
   */
  private static String asEntry(String query) {
    return query
        .lines()
        .map(
            line ->
                "      "
                    + Stream.of(line.split("\t", -1)).map(Printable::of).collect(joining("\t"))
                    + "\n")
        .collect(joining("", "  It stands for\n    query: |\n", ""));
  }
}
