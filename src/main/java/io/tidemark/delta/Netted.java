package io.tidemark.delta;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Fragment;
import io.tidemark.warehouse.state.Column;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that sums by key.
 *
 * <p><b>Rule.</b> Signed rows are netted to one for each key, without those that cancel out. A sum
 * is linear, so the change of the totals is the same query over the changes.
 *
 * <p><b>State.</b> None.
 *
 * <p><b>Cost.</b> One pass over the rows.
 */
public final class Netted {
  private Netted() {}

  /** Selects the groups, the sums and then the label, if there is one: an audit id or a version. */
  public static Fragment select(
      List<Column> groups, List<Column> measures, @Nullable Long label, Fragment rows) {
    List<String> sums = measures.stream().map(measure -> "SUM(" + measure.name() + ")").toList();
    StringJoiner select = new StringJoiner(", ");
    groups.forEach(group -> select.add(group.name()));
    for (int i = 0; i < sums.size(); i++) {
      select.add(sums.get(i) + " AS " + measures.get(i).name());
    }
    return Fragment.of(
        "SELECT %s%s FROM (%s) s%s HAVING %s",
        select,
        label == null ? "" : Fragment.of(", %s AS Label", label),
        rows,
        groups.isEmpty() ? "" : " GROUP BY " + Column.names(groups),
        sums.stream().map(sum -> sum + " <> 0").collect(joining(" OR ")));
  }
}
