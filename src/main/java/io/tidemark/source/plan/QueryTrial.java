package io.tidemark.source.plan;

import io.tidemark.config.FactConfig;
import io.tidemark.config.FactOptions;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Findings;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.sql.QueryText;
import io.tidemark.sql.Refused;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Asks the planner whether it would take a query that is in no file yet. */
public record QueryTrial(Sql source, Dialect warehouse) {
  private static final TableName FACT = new TableName("fact", "Trial");

  /** The first reason against it, on one line. The query must spell its tables as they do. */
  public Optional<String> obstacle(String query, List<SourceTable> tables) throws SQLException {
    Map<TableName, SourceTable> byName = new HashMap<>();
    tables.forEach(table -> byName.put(table.name(), table));
    QueryText text = new QueryText(query, "The query");
    FactConfig.Query fact = new FactConfig.Query(FACT, text, FactOptions.NONE);
    Findings findings = new Findings();
    try {
      new QueryPlanner(source, warehouse, fact, findings).compile(text.parse(), byName);
    } catch (Refused e) {
      findings.problem(String.valueOf(e.getMessage()));
    }
    return findings.all().stream()
        .flatMap(problem -> problem.message().replace(FACT + ": ", "").lines())
        .findFirst();
  }
}
