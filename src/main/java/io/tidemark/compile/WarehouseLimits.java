package io.tidemark.compile;

import io.tidemark.model.ValueType;

/** What the compiler asks of the warehouse. */
public interface WarehouseLimits {
  /** Whether a column can have this name. */
  boolean takesName(String name);

  /** The nearest type that it has. */
  ValueType storable(ValueType type);
}
