package io.tidemark.verify;

import io.tidemark.jdbc.Database;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.StoredFact;
import java.util.function.Function;

/**
 * Reads a fact whose settings may change meanwhile. {@code init} can give a fact a table of totals,
 * or take it away, at any moment of a comparison.
 */
record CurrentSettings(Database warehouse, String feed) {
  /**
   * Reads the fact with its present settings. If that fails and they have changed, it tries again.
   */
  <T> T read(StoredFact fact, Function<StoredFact, T> reader) {
    StoredFact now = refreshed(fact);
    while (true) {
      try {
        return reader.apply(now);
      } catch (TidemarkException e) {
        StoredFact later = refreshed(fact);
        if (later.equals(now)) {
          throw e;
        }
        now = later;
      }
    }
  }

  /** Takes only the new settings. All else must stay as it was at the position that is compared. */
  private StoredFact refreshed(StoredFact fact) {
    return fact.withSettings(
        warehouse.call(sql -> new Definitions(sql, feed).fact(fact.table())).settings());
  }
}
