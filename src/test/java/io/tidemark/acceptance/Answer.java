package io.tidemark.acceptance;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Rows of an {@link EditedQuery}, with each value by its column's id. */
record Answer(List<Map<Integer, String>> rows) {
  /** The id under which a row has the name of its source, if there are several. */
  static final int SOURCE = -1;

  /** Takes rows as {@link Db} gives them: the query's columns, and perhaps the source. */
  static Answer of(EditedQuery query, List<String> rows) {
    List<Map<Integer, String>> all = new ArrayList<>();
    for (String row : rows) {
      String[] values = row.split("\\|", -1);
      Map<Integer, String> byId = new HashMap<>();
      for (int i = 0; i < values.length; i++) {
        byId.put(i < query.columns().size() ? query.columns().get(i).id() : SOURCE, values[i]);
      }
      all.add(byId);
    }
    return new Answer(all);
  }

  Answer ofDays(Predicate<LocalDate> wanted) {
    return new Answer(
        rows.stream().filter(row -> wanted.test(LocalDate.parse(row.get(0)))).toList());
  }

  /** In some columns, of which those that it lacks are NULL. Sorted. */
  List<String> in(List<Integer> ids) {
    return rows.stream().map(row -> text(row, ids)).sorted().toList();
  }

  /** The sums of some columns by others, which a further dimension does not change. */
  Map<String, List<BigDecimal>> summed(List<Integer> keys, List<Integer> measures) {
    Map<String, List<BigDecimal>> sums = new TreeMap<>();
    for (Map<Integer, String> row : rows) {
      List<BigDecimal> sum =
          sums.computeIfAbsent(
              text(row, keys),
              any -> new ArrayList<>(Collections.nCopies(measures.size(), BigDecimal.ZERO)));
      for (int i = 0; i < measures.size(); i++) {
        String value = row.getOrDefault(measures.get(i), "NULL");
        sum.set(
            i,
            sum.get(i)
                .add(value.equals("NULL") ? BigDecimal.ZERO : new BigDecimal(value))
                .stripTrailingZeros());
      }
    }
    return sums;
  }

  private static String text(Map<Integer, String> row, List<Integer> ids) {
    return Stream.concat(ids.stream(), Stream.of(SOURCE))
        .map(id -> row.getOrDefault(id, "NULL"))
        .collect(joining("|"));
  }
}
