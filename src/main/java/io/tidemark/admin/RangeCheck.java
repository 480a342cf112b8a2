package io.tidemark.admin;

import io.tidemark.config.FeedConfig;
import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Closing;
import io.tidemark.jdbc.Database;
import io.tidemark.model.Key;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.Progress;
import io.tidemark.verify.Difference;
import io.tidemark.verify.DimensionRange;
import io.tidemark.verify.Verification;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds the keys between two bounds of a fact against the source. */
record RangeCheck(Database source, Database warehouse, FeedConfig config, Progress progress) {
  /**
   * How many keys differ.
   *
   * @param drift open ones, and those of a join's hidden tables
   * @param unseen closed ones, and hidden rows that only closed ones use
   */
  record Found(long drift, long unseen) {}

  /** Takes null as {@code from} for all keys below {@code before}. */
  Found between(TableName fact, @Nullable ClosedKeys from, ClosedKeys before) {
    Predicate<Key> within = key -> before.covers(key) && (from == null || !from.covers(key));
    AtomicLong drift = new AtomicLong();
    AtomicLong unseen = new AtomicLong();
    Closing.Limit last = before.bound().get(0);
    new Verification(
            source,
            () -> new Database(config.source(), config.tuning()),
            warehouse,
            config,
            progress)
        .run(
            List.of(fact),
            new DimensionRange.Typed(
                last.dimension(),
                from == null ? null : from.bound().get(0).before(),
                last.before()),
            Verification.Depth.TOTALS,
            new Verification.Report() {
              @Override
              public void difference(Difference difference) {
                drift.addAndGet(within.test(difference.key()) ? 1 : 0);
              }

              @Override
              public void unseen(Difference difference) {
                unseen.addAndGet(within.test(difference.key()) ? 1 : 0);
              }

              @Override
              public void endFact(Verification.Outcome outcome) {
                for (Verification.HiddenTable table : outcome.hidden()) {
                  drift.addAndGet(table.counts().differing());
                  unseen.addAndGet(table.purged());
                }
              }
            });
    return new Found(drift.get(), unseen.get());
  }
}
