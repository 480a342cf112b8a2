package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.source.cdc.SourceTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What the source evaluates for one use of a table: the keys that it groups by, and what it sums.
 */
public record PushedInput(
    SourceTable table, List<Expr> keys, List<Expr> measures, List<Expr> conditions) {
  PushedInput(SourceTable table) {
    this(table, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  /** All its conditions as one, if it has any. */
  public Optional<Expr> where() {
    return conditions.isEmpty() ? Optional.empty() : Optional.of(Conditions.all(conditions));
  }
}
