package io.tidemark.source.read;

import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Expr;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.Meanings;
import io.tidemark.ir.Node;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.Lsn;
import io.tidemark.model.Row;
import io.tidemark.protocol.LowMarks;
import io.tidemark.protocol.SourceLog;
import io.tidemark.source.cdc.CaptureInstance;
import io.tidemark.source.cdc.TableRead;
import io.tidemark.source.plan.Plan;
import io.tidemark.source.plan.PlannedInput;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Asks the change tables whether a range of a fact's keys has had any change other than a purge.
 * Totals cannot tell: a sale whose date is moved out of a period looks like a deleted one.
 *
 * @param plan the plan of that fact alone
 * @param from null for all keys below {@code before}
 */
public record LateChanges(
    Plan plan, FactDefinition fact, @Nullable ClosedKeys from, ClosedKeys before) {
  /**
   * Whether there is such a change in {@code (after, through]}. Also true if that cannot be known,
   * as when cleanup has removed the changes.
   */
  public boolean mayExist(Sql sql, SourceLog log, Lsn after, Lsn through) throws SQLException {
    if (!through.isAfter(after)) {
      return false;
    }
    List<Capture> instances =
        LowMarks.after(log, after).choose(new Plan(plan.inputs()).followed()).orElse(null);
    if (instances == null) {
      return true;
    }
    for (Node.Branch branch : fact.plan().branches()) {
      List<Expr> keys = new Meanings(fact).keysOfOneInput(before, branch);
      if (keys.isEmpty()) {
        return true;
      }
      for (int number : branch.join().inputs()) {
        PlannedInput input = plan.inputs().get(number);
        boolean dated = number == keys.get(0).input();
        CaptureInstance capture = input.table().instanceAmong(instances);
        // Only the dated input shows a row's period. For any other input, a row that has left its
        // key may have left the period, so every such loss counts.
        Net net = new Net(dated ? row -> isAmong(row, keys) : row -> row.measure(0).signum() < 0);
        TableRead.of(sql.dialect(), input.query(), net::add)
            .readChanges(sql, capture, after, through, true);
        TableRead.of(sql.dialect(), input.query(), net::subtract)
            .readPurges(
                sql,
                capture,
                Purges.othersOfUnion(fact, input, plan.inputs(), instances),
                after,
                through);
        if ((dated ? net.isAnyNonZero() : net.isAnyFirstNegative())
            || !LowMarks.after(log, after).pass(instances)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean isAmong(Row row, List<Expr> keys) {
    List<@Nullable Object> period = new ArrayList<>();
    keys.forEach(key -> period.add(row.key().values().get(key.storedIndex())));
    return before.covers(period) && (from == null || !from.covers(period));
  }

  /** The sums of some rows, by a hash of their keys, since a purge may have millions. */
  private record Net(Predicate<Row> counts, Map<Slot, BigDecimal> sums) {
    private static final int HASHES = 65_521;

    private record Slot(int hash, int measure) {}

    Net(Predicate<Row> counts) {
      this(counts, new HashMap<>());
    }

    void add(Row row) {
      merge(row, BigDecimal.ONE);
    }

    void subtract(Row row) {
      merge(row, BigDecimal.ONE.negate());
    }

    private void merge(Row row, BigDecimal sign) {
      if (counts.test(row)) {
        int hash = Math.floorMod(row.key().hashCode(), HASHES);
        for (int i = 0; i < row.measureCount(); i++) {
          sums.merge(new Slot(hash, i), sign.multiply(row.measure(i)), BigDecimal::add);
        }
      }
    }

    boolean isAnyNonZero() {
      return sums.values().stream().anyMatch(sum -> sum.signum() != 0);
    }

    /** In a join, the first measure counts the rows. */
    boolean isAnyFirstNegative() {
      return sums.entrySet().stream()
          .anyMatch(sum -> sum.getKey().measure() == 0 && sum.getValue().signum() < 0);
    }
  }
}
