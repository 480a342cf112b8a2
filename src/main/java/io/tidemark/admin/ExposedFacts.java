package io.tidemark.admin;

import io.tidemark.config.FeedConfig;
import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.InputDefinition;
import io.tidemark.ir.Meanings;
import io.tidemark.jdbc.Sql;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.Siblings;
import io.tidemark.warehouse.control.StoredFact;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The facts that would lose totals if the rows of some closed keys were purged.
 *
 * @param closing the facts that are being closed, and the keys of each that will then be closed
 */
record ExposedFacts(Sql sql, FeedConfig config, Map<StoredFact, ClosedKeys> closing) {
  /**
   * Names each such fact with its closed keys, if any. It searches every pipeline of the warehouse.
   */
  List<String> find() throws SQLException {
    List<String> exposed = new ArrayList<>();
    List<String> otherSources = new Siblings(sql, config).feeds();
    for (String feed : PipelineRow.names(sql)) {
      if (otherSources.contains(feed)) {
        continue;
      }
      for (StoredFact other : new Definitions(sql, feed).facts()) {
        ClosedKeys closed =
            closing.entrySet().stream()
                .filter(each -> each.getKey().id() == other.id())
                .map(Map.Entry::getValue)
                .findFirst()
                .or(other::closedKeys)
                .orElse(null);
        if (closing.entrySet().stream()
            .anyMatch(
                own ->
                    sharesTable(own.getKey(), other)
                        && (closed == null
                            || !isAsFar(own.getKey(), own.getValue(), other, closed)))) {
          exposed.add(
              other.table()
                  + (feed.equals(config.name()) ? "" : " of the pipeline " + feed)
                  + (closed == null ? "" : ", closed for " + closed.describe("before")));
        }
      }
    }
    return exposed;
  }

  private static boolean sharesTable(StoredFact one, StoredFact other) {
    return one.definition().inputs().stream()
        .map(InputDefinition::source)
        .anyMatch(
            table ->
                other.definition().inputs().stream()
                    .anyMatch(each -> each.source().matches(table)));
  }

  private static boolean isAsFar(
      StoredFact own, ClosedKeys keys, StoredFact other, ClosedKeys its) {
    for (int i = 0; i < Math.min(keys.limits().size(), its.limits().size()); i++) {
      ClosedKeys.Limit one = keys.limits().get(i);
      ClosedKeys.Limit another = its.limits().get(i);
      if (!one.value().getClass().equals(another.value().getClass())
          || !new Meanings(own.definition())
              .ofDimension(one.index())
              .equals(new Meanings(other.definition()).ofDimension(another.index()))) {
        return false;
      }
    }
    return !its.isBelow(keys);
  }
}
