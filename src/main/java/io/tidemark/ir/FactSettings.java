package io.tidemark.ir;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How {@code init} has set a fact up, beside its definition. The warehouse stores this as JSON.
 *
 * @param totalsTable whether {@code _Current} reads a table of totals
 * @param plainText whether the views show text dimensions as they are stored, so that a filter can
 *     use an index
 * @param lateMeasures those that formats 1 and 2 added to existing rows, while their version lasts
 * @param renamed the columns' former names and their present ones, so that a rename can be undone
 * @param bySource whether its tables and views have the column that names a row's source
 * @param version the number of its newest {@link Version}
 * @param currentVersions the older ones that {@code _Current} reads, since they may have totals
 * @param guardsLoad whether {@code _Current} fails until the first load
 */
public record FactSettings(
    boolean totalsTable,
    boolean plainText,
    List<String> lateMeasures,
    Map<String, String> renamed,
    boolean bySource,
    int version,
    List<Integer> currentVersions,
    boolean guardsLoad) {
  /** Of a fact that the first release set up. */
  public static final FactSettings NONE =
      new FactSettings(false, false, List.of(), Map.of(), false, 1, List.of(), false);

  /** Format 2 has no versions. */
  public FactSettings {
    version = Math.max(1, version);
    currentVersions = Objects.requireNonNullElse(currentVersions, List.of());
  }

  /** The value of {@link Version#COLUMN} in new rows. It is null for the first version. */
  public @Nullable Integer rowVersion() {
    return version == 1 ? null : version;
  }

  /** These settings, with the late measures of one version. */
  public FactSettings of(Version own) {
    return new FactSettings(
        totalsTable,
        plainText,
        own.names().lateMeasures(),
        renamed,
        bySource,
        version,
        currentVersions,
        guardsLoad);
  }

  public boolean isLate(String measure) {
    return lateMeasures.stream().anyMatch(measure::equalsIgnoreCase);
  }
}
