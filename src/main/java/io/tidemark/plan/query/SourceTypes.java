package io.tidemark.plan.query;

import io.tidemark.cdc.SourceColumn;
import io.tidemark.cdc.SourceTable;
import io.tidemark.model.Expr;
import io.tidemark.model.ValueType;
import java.util.Optional;

/**
 * Asks the source for types. It is right where T-SQL's rules, as the compiler has them, are not.
 */
public interface SourceTypes {
  ValueType of(SourceTable table, SourceColumn column);

  /**
   * Empty for a type that can be neither key nor measure.
   *
   * @throws io.tidemark.sql.Refused if the source cannot evaluate it
   */
  Optional<ValueType> of(SourceTable table, Expr value);
}
