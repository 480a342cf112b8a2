package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.model.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the source evaluates for one use of a table: the keys that it groups by, and what it sums.
 *
 * @param names for each key or measure ({@code k0..}, {@code m0..}) that is a column of the fact as
 *     it stands, that column's name
 */
public record TableTotals(
    TableName table,
    List<Expr> keys,
    List<Expr> measures,
    List<Expr> conditions,
    Map<String, String> names) {
  TableTotals(TableName table) {
    this(table, new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new HashMap<>());
  }

  /** All its conditions as one, if it has any. */
  public Optional<Expr> where() {
    return conditions.isEmpty() ? Optional.empty() : Optional.of(Conditions.all(conditions));
  }
}
