package io.tidemark.verify;

import io.tidemark.delta.JoinQuery;
import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Node;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.Key;
import io.tidemark.model.Row;
import io.tidemark.model.ValueType;
import io.tidemark.source.cdc.Progress;
import io.tidemark.spill.Totals;
import io.tidemark.spill.Workspace;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.state.HiddenTable;
import io.tidemark.warehouse.state.StagingTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Compares one hidden table with the source table whose totals it holds. */
final class HiddenComparison {
  private final Workspace workspace;
  private final StoredFact fact;
  private final int input;
  private final Totals source;
  private final Totals warehouse;

  /**
   * For a closed fact, how many joined rows of open keys and of closed keys use each hidden row.
   */
  private final Totals uses;

  private boolean exact;

  HiddenComparison(Workspace workspace, StoredFact fact, int input) {
    this.workspace = workspace;
    this.fact = fact;
    this.input = input;
    this.source = new Totals(workspace);
    this.warehouse = new Totals(workspace);
    this.uses = new Totals(workspace);
  }

  /** Where the source's totals go. */
  Totals source() {
    return source;
  }

  List<HiddenTotals.Reader> readers(Dialect dialect, Progress progress) {
    StagingTable staging = fact.stagingTables().get(input);
    List<HiddenTotals.Reader> readers = new ArrayList<>();
    readers.add(
        new HiddenTotals.Reader(
            table().name().toString(),
            staging.layout(),
            warehouse.andThen(row -> progress.summed(1))));
    fact.closedKeys()
        .ifPresent(
            closed ->
                readers.add(
                    new HiddenTotals.Reader(
                        "(" + uses(dialect, closed) + ") j",
                        new StagingTable.Layout(
                            staging.layout().keys(),
                            List.of(ValueType.BIGINT, ValueType.BIGINT),
                            false),
                        uses)));
    return readers;
  }

  private String uses(Dialect dialect, ClosedKeys closed) {
    JoinQuery join =
        new JoinQuery(dialect, fact.definition().plan(), branch(), fact.hiddenTables());
    return join.uses(input, FactTable.isBelow(dialect, join::dimension, closed));
  }

  /**
   * Counts the keys that differ. Rows that are left over from a purge that CDC has not seen are
   * counted apart, since they are no drift.
   */
  HiddenOutcome compare(Predicate<Key> wanted, Progress progress) {
    Optional<ClosedKeys> closed = fact.closedKeys();
    Totals leftOver = new Totals(workspace);
    Difference.Counts counts =
        Difference.between(
            source,
            warehouse,
            wanted,
            progress,
            difference -> {
              if (closed.isPresent()
                  && difference.facts().stream().anyMatch(sum -> sum.signum() != 0)) {
                leftOver.accept(new Row(difference.key(), BigDecimal.ONE));
              }
            });
    exact = counts.differing() == 0;
    long[] harmless = {0};
    Totals.inNettedParts(
        leftOver,
        uses,
        (rows, used) ->
            harmless[0] +=
                rows.keySet().stream()
                    .filter(key -> isHarmless(used.get(key), closed.orElseThrow()))
                    .count());
    return new HiddenOutcome(
        table().name().toString(),
        fact.definition().inputs().get(input).source(),
        new Difference.Counts(counts.compared(), counts.differing() - harmless[0]),
        harmless[0]);
  }

  /** Whether {@link #compare} has found no difference at all, not even a purge's rows. */
  boolean isExact() {
    return exact;
  }

  /** Whether the open keys would be the same without the row. */
  private boolean isHarmless(@Nullable Row use, ClosedKeys closed) {
    if (use != null && use.measure(0).signum() != 0) {
      return false;
    }
    // If an optional row went, its partners would be unmatched. That is harmless only if their keys
    // would stay closed, so the bound's dimensions must come from required inputs.
    List<Integer> required = branch().join().required();
    return required.contains(input)
        || (use != null
            && closed.limits().stream()
                .allMatch(
                    limit ->
                        required.containsAll(branch().dimensions().get(limit.index()).inputs())));
  }

  private HiddenTable table() {
    return fact.stagingTables().get(input).hidden().orElseThrow();
  }

  private Node.Branch branch() {
    return fact.definition().plan().joiningBranches().stream()
        .filter(branch -> branch.join().inputs().contains(input))
        .findFirst()
        .orElseThrow();
  }
}
