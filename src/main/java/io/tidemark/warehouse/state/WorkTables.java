package io.tidemark.warehouse.state;

import io.tidemark.ir.Layer;
import io.tidemark.model.TableName;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The staging and hidden tables that one fact uses.
 *
 * @param byNumber those of its inputs and of its layers, by their numbers in the plan
 */
public record WorkTables(SortedMap<Integer, KeptTable> byNumber) {
  public static final WorkTables NONE = new WorkTables(Collections.emptySortedMap());

  /** One for each input. Equal inputs share a table, which is then listed twice. */
  public List<StagingTable> staging() {
    return byNumber.headMap(Layer.FIRST_TABLE).values().stream().map(KeptTable::staging).toList();
  }

  /** The hidden tables, by their numbers in the plan. */
  public Map<Integer, HiddenTable> hidden() {
    Map<Integer, HiddenTable> tables = new TreeMap<>();
    byNumber.forEach(
        (number, table) -> {
          if (table.layout().hidden()) {
            tables.put(number, table.hidden());
          }
        });
    return tables;
  }

  public Set<Integer> ids() {
    return byNumber.values().stream().map(KeptTable::id).collect(Collectors.toSet());
  }

  public List<TableName> names() {
    return Stream.concat(
            staging().stream().map(StagingTable::name),
            hidden().values().stream().map(HiddenTable::name))
        .distinct()
        .toList();
  }

  public WorkTables only(IntPredicate wanted) {
    SortedMap<Integer, KeptTable> tables = new TreeMap<>(byNumber);
    tables.values().removeIf(table -> !wanted.test(table.id()));
    return new WorkTables(tables);
  }
}
