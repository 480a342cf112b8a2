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
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.plan.Archive;
import io.tidemark.source.plan.Plan;
import io.tidemark.source.plan.PlannedInput;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Asks the change tables whether some keys of a fact have had anything but a purge. Totals cannot
 * tell: a sale that is re-dated out of a period looks like a deleted one.
 *
 * @param plan of that fact alone
 * @param from null for all keys below {@code before}
 */
public record LateChanges(
    Plan plan, FactDefinition fact, @Nullable ClosedKeys from, ClosedKeys before) {
  /** In {@code (after, through]}. True too if that cannot be known, as once cleanup has passed. */
  public boolean mayExist(Sql sql, SourceLog log, Lsn after, Lsn through) throws SQLException {
    if (!through.isAfter(after)) {
      return false;
    }
    for (Node.Branch branch : fact.plan().branches()) {
      List<Expr> keys = new Meanings(fact).keysOfOneInput(before, branch);
      if (keys.isEmpty()) {
        return true;
      }
      PlannedInput input = plan.inputs().get(keys.get(0).input());
      List<Capture> instance =
          LowMarks.after(log, after)
              .choose(new Plan(List.of(input), Archive.NONE).followed())
              .orElse(null);
      if (instance == null
          || hasAny(sql, input.query(), input.table().instanceAmong(instance), keys, after, through)
          || !LowMarks.after(log, after).pass(instance)) {
        return true;
      }
    }
    return false;
  }

  private boolean hasAny(
      Sql sql, InputQuery input, CaptureInstance instance, List<Expr> keys, Lsn after, Lsn through)
      throws SQLException {
    Map<List<Object>, BigDecimal> net = new HashMap<>();
    Function<BigDecimal, Consumer<Row>> adding =
        sign ->
            row -> {
              List<@Nullable Object> all = row.key().values();
              List<@Nullable Object> period = new ArrayList<>();
              keys.forEach(key -> period.add(all.get(key.storedIndex())));
              if (before.covers(period) && (from == null || !from.covers(period))) {
                for (int i = 0; i < row.measureCount(); i++) {
                  net.merge(List.of(period, i), sign.multiply(row.measure(i)), BigDecimal::add);
                }
              }
            };
    input.readChanges(sql, instance, after, through, true, adding.apply(BigDecimal.ONE));
    input.readPurges(
        sql, instance, List.of(), after, through, adding.apply(BigDecimal.ONE.negate()));
    return net.values().stream().anyMatch(sum -> sum.signum() != 0);
  }
}
