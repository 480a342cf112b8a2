package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.model.ValueType;
import io.tidemark.source.cdc.SourceColumn;
import io.tidemark.source.cdc.SourceTable;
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
