package io.tidemark.verify;

import static java.util.Objects.requireNonNull;

import io.tidemark.delta.JoinQuery;
import io.tidemark.ir.Closing;
import io.tidemark.ir.FactDefinition;
import io.tidemark.jdbc.Dialect;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.plan.OwnQuery;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.state.StagingTable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A fact to compare.
 *
 * @param inputs in the same order as the definition's
 * @param stored null if the warehouse does not know the fact yet, as during {@code adopt}
 * @param query null unless the source is to answer the fact's own query too
 */
public record Subject(
    FactDefinition fact,
    List<InputQuery> inputs,
    @Nullable DimensionRange range,
    @Nullable StoredFact stored,
    @Nullable OwnQuery query) {
  /** Only the fact's name counts. It is unique, and far quicker to hash than the plan. */
  @Override
  public int hashCode() {
    return fact.table().hashCode();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Subject subject && subject.fact.table().equals(fact.table());
  }

  List<StagingTable> hidden() {
    return stored == null
        ? List.of()
        : stored.stagingTables().stream().filter(staging -> staging.hidden().isPresent()).toList();
  }

  /**
   * Whether the source's totals may have to be joined in temporary tables. That is needed if there
   * are no hidden tables yet. For a fact without a finish it also serves to name the wrong keys, if
   * the hidden tables turn out to be wrong.
   */
  boolean mayJoinSource() {
    return fact.joins() && (stored == null || fact.plan().finish() == null);
  }

  /** The totals that its hidden tables join to, as a table for a FROM clause. */
  String joinOfHidden(Dialect dialect) {
    StoredFact own = requireNonNull(stored);
    return "(" + JoinQuery.totals(dialect, own.definition().plan(), own.hiddenTables()) + ") j";
  }

  /** The range, if its dimension is one of the input's keys. */
  @Nullable DimensionRange rangeOf(int input) {
    return range != null
            && fact.plan().finish() == null
            && fact.inputs().get(input).keys().contains(range.dimension())
        ? range
        : null;
  }

  @Nullable Closing closing() {
    return stored == null ? null : stored.closing();
  }

  /** Empty for an input without a hidden table. */
  Optional<StagingTable> hiddenOf(int input) {
    return Optional.ofNullable(stored)
        .map(fact -> fact.stagingTables().get(input))
        .filter(staging -> staging.hidden().isPresent());
  }
}
