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
import io.tidemark.verify.FactOutcome;
import io.tidemark.verify.HiddenOutcome;
import io.tidemark.verify.Verification;
import io.tidemark.verify.VerifyReport;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Compares the keys between two bounds of a fact with the source. */
record RangeCheck(Database source, Database warehouse, FeedConfig config, Progress progress) {
  /**
   * How many keys differ.
   *
   * @param drift open keys, and keys of a join's hidden tables
   * @param unseen closed keys, and hidden rows that only closed keys use
   */
  record Found(long drift, long unseen) {}

  /** With null as {@code from}, it compares all keys below {@code before}. */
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
            new VerifyReport() {
              @Override
              public void difference(Difference difference) {
                drift.addAndGet(within.test(difference.key()) ? 1 : 0);
              }

              @Override
              public void unseen(Difference difference) {
                unseen.addAndGet(within.test(difference.key()) ? 1 : 0);
              }

              @Override
              public void endFact(FactOutcome outcome) {
                for (HiddenOutcome table : outcome.hidden()) {
                  drift.addAndGet(table.counts().differing());
                  unseen.addAndGet(table.purged());
                }
              }
            });
    return new Found(drift.get(), unseen.get());
  }
}
