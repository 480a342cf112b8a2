package io.tidemark.config;

import io.tidemark.model.TableName;
import io.tidemark.sql.QueryText;
import io.tidemark.sql.Refused;
import io.tidemark.sql.WholeQuery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lets a query name the {@code _Current} of another fact of its file. */
final class NamedFacts {
  private NamedFacts() {}

  /**
   * Attaches to each query the queries of the facts that it names, directly or through other facts.
   */
  static List<FactConfig> linked(List<FactConfig> facts) {
    Map<TableName, QueryText> all = new HashMap<>();
    facts.forEach(fact -> all.put(fact.table().withSuffix("_Current"), fact.query()));
    return facts.stream()
        .map(
            fact ->
                new FactConfig(
                    fact.table(), fact.query().naming(namedBy(fact.query(), all)), fact.options()))
        .toList();
  }

  private static Map<TableName, QueryText> namedBy(QueryText query, Map<TableName, QueryText> all) {
    Map<TableName, QueryText> named = new HashMap<>(all);
    try {
      List<TableName> reached =
          WholeQuery.of(query.naming(all), WholeQuery.Views.NONE).factsReached();
      named.keySet().removeIf(view -> reached.stream().noneMatch(view::matches));
      return named;
    } catch (Refused reportedLater) {
      return Map.of();
    }
  }
}
