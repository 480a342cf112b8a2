package io.tidemark.source.plan;

import static java.util.Objects.requireNonNull;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.sql.QueryText;
import io.tidemark.sql.Refused;
import io.tidemark.sql.WholeQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Asks the planner whether it would take a query that is in no file yet. */
public record QueryTrial(Sql source, Dialect warehouse) {
  private static final TableName FACT = new TableName("fact", "Trial");

  /**
   * The first obstacle, on one line. The query must spell table names exactly as {@code tables} do.
   */
  public Optional<String> obstacle(String query, List<SourceTable> tables) throws SQLException {
    return obstacle(query, tables, List.of());
  }

  /** The first obstacle for a fact with this key. */
  public Optional<String> obstacle(String query, List<SourceTable> tables, List<String> key)
      throws SQLException {
    Map<TableName, SourceTable> byName = new HashMap<>();
    tables.forEach(table -> byName.put(table.name(), table));
    CatalogSchema schema = new CatalogSchema(source, name -> requireNonNull(byName.get(name)));
    List<Refused> obstacles = new ArrayList<>();
    try {
      new FactPlanner(source, schema, warehouse, FACT, key)
          .plan(
              WholeQuery.of(new QueryText(query, ""), WholeQuery.Views.NONE),
              null,
              false,
              obstacles);
    } catch (Refused e) {
      obstacles.add(e);
    }
    return obstacles.stream()
        .flatMap(each -> String.valueOf(each.getMessage()).lines())
        .findFirst();
  }
}
