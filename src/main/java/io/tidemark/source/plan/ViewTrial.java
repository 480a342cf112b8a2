package io.tidemark.source.plan;

import io.tidemark.config.FactConfig;
import io.tidemark.config.FactOptions;
import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Finding;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.sql.QueryText;
import io.tidemark.warehouse.control.PipelineState;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/** Asks the planner whether a fact could keep a view that is in no file yet. It needs no CDC. */
public record ViewTrial(Sql source, FeedConfig config) {
  private static final TableName FACT = new TableName("fact", "Trial");

  /** The tables beneath a view, or else all that stands against it. */
  public record Verdict(List<TableName> tables, List<String> obstacles) {}

  public Verdict of(TableName view) throws SQLException {
    FactConfig fact = new FactConfig(FACT, QueryText.ofView(view, "Its result"), FactOptions.NONE);
    Findings findings = new Findings();
    List<TableName> tables =
        new Planner(source, config, PipelineState.EMPTY)
            .plan(fact, findings).stream()
                .flatMap(planned -> planned.inputs().stream())
                .map(input -> input.table().name())
                .distinct()
                .toList();
    return new Verdict(
        tables,
        findings.of(Finding.Level.PROBLEM).stream()
            .map(problem -> problem.message().replaceFirst("^" + Pattern.quote(FACT + ": "), ""))
            .toList());
  }
}
