package io.tidemark.warehouse.fact;

import static java.util.Objects.requireNonNull;

import io.tidemark.delta.Netted;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Meanings;
import io.tidemark.ir.Node;
import io.tidemark.ir.Version;
import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Fragment;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.state.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Decides what an edit does to closed keys. It compares their stored totals with those that the
 * newest version computes from the source, before that version has any rows.
 *
 * @param sourceTotals queries for the signed rows of the newest version
 */
public record ClosedComparison(
    PublishSql sql, StoredFact stored, FactStore newest, List<Fragment> sourceTotals) {
  /**
   * Whether the newest version gives the same closed totals in every column that remains. It does
   * not if any row is known to be purged or corrected, even if those columns do not show that.
   */
  public boolean givesTheSame() throws SQLException {
    for (StoredFact.Past each : stored.held()) {
      AfterClose aside = closedOf(newest.of(each.version()));
      if (each.replaced() != null
          || sql.exists(Fragment.of("%s", aside.table().totals(aside.counts())))
          || aside.hasCorrections(sql)) {
        return false;
      }
    }
    // If several edits came without a rebuild between them, only the oldest version has rows.
    Version old = stored.held().get(0).version();
    List<String> added = old.lacking(stored.definition());
    List<Field> columns = stored.definition().shownColumns();
    List<Integer> remaining =
        IntStream.range(0, columns.size())
            .filter(i -> !added.contains(columns.get(i).name()))
            .boxed()
            .toList();
    ShownRows shown = new ShownRows(newest.fact(), List.of(old));
    long sums = remaining.stream().filter(i -> !isKey(i, true)).count();
    boolean summed = sums > 0 && hasOnlySumsLikeTheNewest(old);
    FactStore tables = newest.of(old);
    String totals =
        tables.fact().totals(tables.fact().has(closedOf(tables).keys()), tables.settings());
    return !differ(
        List.of(
            side(shown, old, Fragment.of("%s", totals), remaining, summed, "-"),
            side(
                shown,
                stored.newest(),
                newest.fact().netted(closedInSource()),
                remaining,
                summed,
                "")),
        remaining.size() - (summed ? sums : 0),
        summed ? sums : 1);
  }

  /**
   * Whether both versions show only plain sums, and no column has changed between key and measure.
   * Their rows can then be added up, so a dimension may come or go without changing a total.
   */
  private boolean hasOnlySumsLikeTheNewest(Version version) {
    FactDefinition now = stored.definition();
    int keys = version.definition().dimensions().size();
    return now.plan().finish() == null
        && version.definition().plan().finish() == null
        && now.dimensions().stream().allMatch(key -> version.indexOf(key.name()) < keys)
        && now.measures().stream()
            .map(measure -> version.indexOf(measure.name()))
            .allMatch(own -> own < 0 || own >= keys);
  }

  private boolean isKey(int column, boolean summed) {
    return !summed || column < stored.definition().dimensions().size();
  }

  /**
   * One side of the comparison, as signed rows. Unless they are summed, every column is a key and
   * the one measure counts the rows.
   */
  private Fragment side(
      ShownRows shown,
      Version version,
      Fragment totals,
      List<Integer> remaining,
      boolean summed,
      String sign) {
    List<String> values = shown.values(version);
    List<ValueType> types = shown.types();
    List<String> keys = new ArrayList<>();
    List<String> measures = new ArrayList<>(summed ? List.of() : List.of(sign + "1"));
    for (int column : remaining) {
      if (isKey(column, summed)) {
        keys.add(sql.sql().dialect().asKey(values.get(column), types.get(column)));
      } else {
        measures.add(sign + values.get(column));
      }
    }
    Node.Finish finish = version.definition().plan().finish();
    // Each part of the finish repeats the query for the totals, and so its parameters.
    List<Object> parameters =
        Collections.nCopies(finish == null ? 1 : finish.parts().size(), totals.parameters())
            .stream()
            .flatMap(List::stream)
            .toList();
    return select(
        keys,
        measures,
        new Fragment(
            shown.finish(version, false, Set.of(), false).over(totals.text()), parameters));
  }

  /**
   * Whether the source has changed closed keys between the edit and this rebuild. Empty if the two
   * versions have too little in common to tell.
   */
  public Optional<Boolean> showsChangesSince(Version replaced) throws SQLException {
    Meanings before = new Meanings(replaced.definition());
    Meanings now = new Meanings(stored.definition());
    if (!before.ofRows().equals(now.ofRows())) {
      return Optional.empty();
    }
    FactStore old = newest.of(replaced);
    Map<String, String> keys = alike(before, now, FactDefinition::dimensions, "k", replaced);
    Map<String, String> measures = alike(before, now, FactDefinition::measures, "m", replaced);
    Fragment oldRows =
        old.rows("-", table -> Condition.ALWAYS.and(table.has(closedOf(old).keys())));
    if (!measures.isEmpty()
        && differ(
            List.of(
                select(List.copyOf(keys.keySet()), List.copyOf(measures.keySet()), oldRows),
                select(
                    List.copyOf(keys.values()), List.copyOf(measures.values()), closedInSource())),
            keys.size(),
            measures.size())) {
      return Optional.of(true);
    }
    return Optional.of(false)
        .filter(any -> keys.size() + measures.size() == replaced.definition().fields().size());
  }

  /**
   * Pairs the columns that mean the same in both versions, as old name to new, such as k0 to k1.
   */
  private Map<String, String> alike(
      Meanings before,
      Meanings now,
      Function<FactDefinition, List<Field>> role,
      String prefix,
      Version replaced) {
    List<Field> old = role.apply(before.fact());
    List<Field> present = role.apply(now.fact());
    Map<String, String> pairs = new LinkedHashMap<>();
    for (int i = 0; i < old.size(); i++) {
      String column = role.apply(replaced.asStored()).get(i).name();
      for (int j = 0; j < present.size(); j++) {
        if (present.get(j).name().equalsIgnoreCase(column)
            && !stored.settings().of(replaced).isLate(column)
            && before.of(old.get(i)).equals(now.of(present.get(j)))) {
          pairs.put(prefix + i, prefix + j);
        }
      }
    }
    return pairs;
  }

  private Fragment closedInSource() {
    return closedOf(newest)
        .closedAmong(
            sourceTotals.isEmpty()
                ? Fragment.of("%s WHERE 1 = 0", newest.fact().rows(""))
                : newest.fact().atOwnScale(Fragment.join(" UNION ALL ", sourceTotals)));
  }

  private static Fragment select(List<String> keys, List<String> measures, Fragment from) {
    StringJoiner select = new StringJoiner(", ");
    IntStream.range(0, keys.size()).forEach(i -> select.add(keys.get(i) + " AS x" + i));
    IntStream.range(0, measures.size()).forEach(i -> select.add(measures.get(i) + " AS y" + i));
    return Fragment.of("SELECT %s FROM (%s) v", select, from);
  }

  private boolean differ(List<Fragment> sides, long keys, long measures) throws SQLException {
    return sql.exists(
        Netted.select(
            numbered("x", keys),
            numbered("y", measures),
            null,
            Fragment.join(" UNION ALL ", sides)));
  }

  private static List<Column> numbered(String prefix, long count) {
    return Column.numbered(prefix, Collections.nCopies((int) count, ValueType.BIGINT));
  }

  private static AfterClose closedOf(FactStore tables) {
    return requireNonNull(tables.closed());
  }
}
