package io.tidemark.ir;

import java.util.List;
import java.util.Map;

/**
 * How {@code init} has set a fact up, beside its definition. The warehouse stores this as JSON.
 *
 * @param totalsTable whether {@code _Current} reads a table of totals
 * @param plainText whether the views show text dimensions as they are stored, so that a filter can
 *     use an index
 * @param lateMeasures those that an edit has added, which older rows lack
 * @param renamed the columns' former names and their present ones, so that a rename can be undone
 * @param bySource whether its tables and views have the column that names a row's source
 */
public record FactSettings(
    boolean totalsTable,
    boolean plainText,
    List<String> lateMeasures,
    Map<String, String> renamed,
    boolean bySource) {

  /** Of a fact that the first release set up. */
  public static final FactSettings NONE =
      new FactSettings(false, false, List.of(), Map.of(), false);

  public boolean isLate(String measure) {
    return lateMeasures.stream().anyMatch(measure::equalsIgnoreCase);
  }
}
