package io.tidemark.source.cdc;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.tidemark.jdbc.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A table's primary key and foreign keys, by the ids of their columns.
 *
 * @param primary empty if it has none
 * @param foreign in the order of their first columns, and each once however often it is declared
 */
public record DeclaredKeys(List<Integer> primary, List<ForeignKey> foreign) {

  /**
   * A reference to another table's unique key.
   *
   * @param enforced false if rows may break it: it is disabled, or was added without a check
   */
  public record ForeignKey(
      int parentId, List<Integer> columns, List<Integer> parentColumns, boolean enforced) {}

  private record Part(int key, int parentId, int column, int parentColumn, boolean enforced) {}

  public static DeclaredKeys of(Sql sql, SourceTable table) throws SQLException {
    SourceDialect server = SourceDialect.of(sql.dialect());
    Map<Integer, List<Part>> byKey = new LinkedHashMap<>();
    sql.list(
            server.foreignKeysQuery(),
            row ->
                new Part(
                    row.getInt(1), row.getInt(2), row.getInt(3), row.getInt(4), row.getInt(5) == 1),
            table.objectId())
        .forEach(part -> byKey.computeIfAbsent(part.key(), any -> new ArrayList<>()).add(part));
    return new DeclaredKeys(
        sql.list(server.primaryKeyQuery(), row -> row.getInt(1), table.objectId()),
        byKey.values().stream()
            .map(DeclaredKeys::foreignKey)
            .distinct()
            .sorted(Comparator.comparing(key -> key.columns().get(0)))
            .toList());
  }

  /** The columns of each unique index that is enforced and has no filter. */
  public static Collection<List<Integer>> unique(Sql sql, SourceTable table) throws SQLException {
    return sql
        .list(
            SourceDialect.of(sql.dialect()).uniqueIndexesQuery(),
            row -> Map.entry(row.getInt(1), row.getInt(2)),
            table.objectId())
        .stream()
        .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())))
        .values();
  }

  /** Whether another table has a foreign key to it. */
  public static boolean isReferredTo(Sql sql, SourceTable table) throws SQLException {
    return sql.number(SourceDialect.of(sql.dialect()).referrersQuery(), table.objectId()) > 0;
  }

  private static ForeignKey foreignKey(List<Part> parts) {
    return new ForeignKey(
        parts.get(0).parentId(),
        parts.stream().map(Part::column).toList(),
        parts.stream().map(Part::parentColumn).toList(),
        parts.get(0).enforced());
  }

  public boolean isForeign(SourceColumn column) {
    return foreign.stream().anyMatch(key -> key.columns().contains(column.id()));
  }
}
