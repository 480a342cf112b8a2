package io.tidemark.admin;

import io.tidemark.config.FeedConfig;
import io.tidemark.ir.FactDefinition;
import io.tidemark.jdbc.Database;
import io.tidemark.model.Lsn;
import io.tidemark.model.Pause;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.source.cdc.Progress;
import io.tidemark.verify.Verification;
import io.tidemark.verify.VerifyReport;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.StoredFact;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the facts that a rebuild can leave alone, by sums that cost far less than a rebuild. The
 * suppliers open connections that do not retry.
 */
public record ExactFacts(
    FeedConfig config,
    Supplier<Database> sources,
    Supplier<Database> warehouses,
    Progress progress) {
  private static final Logger LOG = LoggerFactory.getLogger(ExactFacts.class);

  /** How long to wait for the job to catch up. One that is further behind is simply rebuilt. */
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private static final Duration POLL = Duration.ofMillis(50);

  /**
   * The ids of those among the facts whose sums equal the source's. After any failure it returns
   * none, so that all are rebuilt.
   */
  public Set<Integer> among(Set<Integer> facts, Lsn reached) {
    try (Database source = sources.get();
        Database warehouse = warehouses.get()) {
      List<StoredFact> stored =
          warehouse.call(sql -> new Definitions(sql, config.name()).facts()).stream()
              .filter(fact -> facts.contains(fact.id()))
              .toList();
      List<TableName> tables = stored.stream().map(StoredFact::table).toList();
      Verification verification = new Verification(source, sources, warehouse, config, progress);
      if (!verification.hasAnyToSum(tables) || !awaitMark(warehouse, reached)) {
        return Set.of();
      }
      List<TableName> exact = new ArrayList<>();
      VerifyReport agreeing =
          new VerifyReport() {
            @Override
            public void beginFact(FactDefinition fact) {
              exact.add(fact.table());
            }
          };
      exact.removeAll(verification.run(tables, null, Verification.Depth.SUMS, agreeing).facts());
      if (!exact.isEmpty()) {
        LOG.info("The sums of {} equal the source's, so they are not rebuilt.", exact);
      }
      return stored.stream()
          .filter(fact -> exact.contains(fact.table()))
          .map(StoredFact::id)
          .collect(Collectors.toSet());
    } catch (TransientFault | TidemarkException e) {
      LOG.info("The sums could not be compared before the rebuild. {}", e.getMessage());
      return Set.of();
    }
  }

  private boolean awaitMark(Database warehouse, Lsn position) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (position.isAfter(
        warehouse.call(sql -> new PipelineRow(sql, config.name()).read()).lsn())) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      Pause.of(POLL);
    }
    return true;
  }
}
