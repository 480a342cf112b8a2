package io.tidemark.warehouse.fact;

import static java.util.stream.Collectors.joining;

import io.tidemark.warehouse.dialect.Query;
import io.tidemark.warehouse.dialect.StagingTable;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The SQL that nets signed rows to one for each key, without those that cancel out. */
public final class Netted {
  private Netted() {}

  /** Selects the groups, the sums and then the label, if there is one: an audit id or a version. */
  public static Query select(
      List<StagingTable.Column> groups,
      List<StagingTable.Column> measures,
      @Nullable Long label,
      Query rows) {
    List<String> sums = measures.stream().map(measure -> "SUM(" + measure.name() + ")").toList();
    StringJoiner select = new StringJoiner(", ");
    groups.forEach(group -> select.add(group.name()));
    for (int i = 0; i < sums.size(); i++) {
      select.add(sums.get(i) + " AS " + measures.get(i).name());
    }
    return Query.of(
        "SELECT %s%s FROM (%s) s%s HAVING %s",
        select,
        label == null ? "" : Query.of(", %s AS Label", label),
        rows,
        groups.isEmpty() ? "" : " GROUP BY " + StagingTable.names(groups),
        sums.stream().map(sum -> sum + " <> 0").collect(joining(" OR ")));
  }
}
