package io.tidemark.admin;

import io.tidemark.config.FeedConfig;
import io.tidemark.ir.FactDefinition;
import io.tidemark.jdbc.Database;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.source.cdc.Progress;
import io.tidemark.verify.Verification;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.StoredFact;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the facts that a resync can leave alone, by sums that cost far less than a rebuild. The
 * suppliers open connections that do not retry.
 */
public record ExactFacts(
    FeedConfig config,
    Supplier<Database> sources,
    Supplier<Database> warehouses,
    Progress progress) {
  private static final Logger LOG = LoggerFactory.getLogger(ExactFacts.class);

  /** Takes and returns the facts' ids. If anything is amiss it returns none, so all are rebuilt. */
  public Set<Integer> among(Set<Integer> facts) {
    try (Database source = sources.get();
        Database warehouse = warehouses.get()) {
      List<StoredFact> stored =
          warehouse.call(sql -> new Definitions(sql, config.name()).facts()).stream()
              .filter(fact -> facts.contains(fact.id()))
              .toList();
      List<TableName> exact = new ArrayList<>();
      Verification.Report agreeing =
          new Verification.Report() {
            @Override
            public void beginFact(FactDefinition fact) {
              exact.add(fact.table());
            }
          };
      List<TableName> tables = stored.stream().map(StoredFact::table).toList();
      exact.removeAll(
          new Verification(source, sources, warehouse, config, progress)
              .run(tables, null, Verification.Depth.SUMS, agreeing)
              .facts());
      if (!exact.isEmpty()) {
        LOG.info(
            "The sums of {} equal the source's, so the resync has nothing to do there.", exact);
      }
      return stored.stream()
          .filter(fact -> exact.contains(fact.table()))
          .map(StoredFact::id)
          .collect(Collectors.toSet());
    } catch (TransientFault | TidemarkException e) {
      LOG.info("The resync could not compare sums first. {}", e.getMessage());
      return Set.of();
    }
  }
}
