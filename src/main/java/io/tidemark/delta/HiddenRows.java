package io.tidemark.delta;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Fragment;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.state.Column;
import io.tidemark.warehouse.state.HiddenTable;
import java.util.List;

/**
 * The statements that keep an input's totals in its hidden table during one publish.
 *
 * <p><b>Rule.</b> The changes are added as signed rows under a new version, so that a join can see
 * the input as it was, as it is, or its changes alone. Afterwards they are folded into the rows
 * that they supersede.
 *
 * <p><b>State.</b> Between publishes, one row for each key whose totals are not all zero.
 *
 * <p><b>Cost.</b> A few index seeks for each changed key.
 */
public record HiddenRows(WarehouseDialect warehouse, HiddenTable table, long version) {
  /** During a publish, the version of an optional input's rows that have been superseded. */
  static final int RETIRED = 0;

  /**
   * The version for the next publish's changes. Each publish uses two: this even one for its
   * changes, and the odd one after it for the new totals of the changed keys.
   */
  public static long versionAfter(long publishes) {
    return 2 * (publishes + 1);
  }

  public Fragment clear() {
    return Fragment.of("DELETE FROM %s", table.name());
  }

  /** Nets a query's signed rows, and inserts those that do not cancel out. */
  public Fragment add(Fragment changes) {
    return insert(changes, version);
  }

  /** Like {@link #add}, for rows that are already netted. */
  public Fragment addNetted(Fragment changes) {
    String columns = Column.names(table.columns());
    return Fragment.of(
        "INSERT INTO %s (%s, Version) SELECT %s, %s FROM (%s) s",
        table.name(), columns, columns, version, changes);
  }

  /** A query for the signed rows that would turn the table's rows into {@code contents}. */
  public static Fragment differences(HiddenTable table, Fragment contents) {
    return Fragment.of("%s UNION ALL %s", contents, table.negated());
  }

  /**
   * Deletes rows that no publish could have written. A repair by {@link #differences} would leave
   * them.
   */
  public Fragment dropForeign() {
    String empty =
        table.measures().stream()
            .map(measure -> "COALESCE(%s, 0) = 0".formatted(measure.name()))
            .collect(joining(" AND "));
    return delete(
        where(
            "Version <= %s OR Version >= %s OR KeyHash IS NULL OR (%s)", RETIRED, version, empty));
  }

  /**
   * The statements that follow {@link #add}, before any join reads the table. Signed rows do not
   * show whether an optional input has a match, so such an input gets its new totals beside its old
   * ones.
   */
  public List<Fragment> prepare(boolean optional) {
    if (!optional) {
      return List.of();
    }
    Fragment touched =
        Fragment.of(
            "Version > %s AND Version <= %s AND KeyHash IN (SELECT n.KeyHash FROM %s n WHERE"
                + " n.Version = %s)",
            RETIRED, version, table.name(), version);
    Fragment old = Fragment.of("Version < %s", version);
    // Copied and deleted, since the job's login need not have the right to update these tables.
    return warehouse.rewrite(
        table.name(),
        touched,
        rows ->
            List.of(
                insert(rows, version + 1),
                insert(Fragment.of("SELECT * FROM (%s) t WHERE %s", rows, old), RETIRED)),
        old);
  }

  /** The statements that leave one row for each changed key. The last of them is a DELETE. */
  public List<Fragment> fold(boolean optional) {
    if (optional) {
      return List.of(delete(where("Version IN (%s, %s)", RETIRED, version)));
    }
    Fragment hashes =
        Fragment.of(
            "SELECT n.KeyHash FROM %s n JOIN %s o ON o.KeyHash = n.KeyHash AND o.Version < %s"
                + " WHERE n.Version = %s",
            table.name(), table.name(), version, version);
    return warehouse.rewrite(
        table.name(),
        Fragment.of("Version <= %s AND KeyHash IN (%s)", version, hashes),
        rows -> List.of(insert(rows, version + 1)),
        Fragment.of("1 = 1"));
  }

  private Fragment where(String condition, Object... parts) {
    return Fragment.of("%s WHERE %s", table.name(), Fragment.of(condition, parts));
  }

  private static Fragment delete(Fragment rows) {
    return Fragment.of("DELETE FROM %s", rows);
  }

  private Fragment insert(Fragment rows, long ofVersion) {
    return Fragment.of(
        "INSERT INTO %s (%s, Version) %s",
        table.name(),
        Column.names(table.columns()),
        Netted.select(table.groups(), table.measures(), ofVersion, rows));
  }
}
