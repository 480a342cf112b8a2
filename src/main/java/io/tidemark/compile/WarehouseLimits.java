package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.model.ValueType;
import io.tidemark.tsql.SqlWriter;
import java.util.function.Function;

/** What the compiler asks of the warehouse. */
public interface WarehouseLimits {
  /** Whether a column can have this name. */
  boolean takesName(String name);

  /** Whether it has a time zone of this name. */
  boolean knowsZone(String name);

  /** The warehouse's nearest type to this one. */
  ValueType storable(ValueType type);

  /** A writer for the warehouse's SQL, which leaves the columns to {@code column}. */
  SqlWriter writer(Function<Expr, String> column);
}
