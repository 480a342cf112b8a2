package io.tidemark.delta;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.JoinBlock;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.dialect.SetupDialect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An index by which a join finds the rows of a hidden table.
 *
 * @param sql what follows the table's name in CREATE INDEX
 */
public record Index(List<String> columns, String sql) {
  /** An index key has at most 1,700 bytes on SQL Server, and about 2,700 on PostgreSQL. */
  private static final int INDEXED_CHARACTERS = 600;

  /** Those of one input, given its keys with the types that their values have. */
  public static List<Index> of(Dialect dialect, JoinBlock join, int input, List<Field> keys) {
    List<Index> indexes = new ArrayList<>();
    for (List<String> wanted : joinedOn(join, input)) {
      List<String> fitting = new ArrayList<>();
      int room = INDEXED_CHARACTERS;
      for (String key : wanted) {
        ValueType type = keys.get(Integer.parseInt(key.substring(1))).type();
        if (type.kind() != ValueType.Kind.TEXT) {
          fitting.add(key);
        } else if (type.size() > 0 && type.size() <= room) {
          fitting.add(key);
          room -= type.size();
        } else {
          // A text that outgrew an ordinary index would fail a publish.
          SetupDialect.of(dialect)
              .longTextIndex(key)
              .ifPresent(sql -> indexes.add(new Index(List.of(key), sql)));
        }
      }
      if (!fitting.isEmpty()) {
        indexes.add(new Index(fitting, "(" + String.join(", ", fitting) + ")"));
      }
    }
    return indexes;
  }

  /**
   * For each other input, or expression of several, the keys of this one that are equated with it.
   */
  private static List<List<String>> joinedOn(JoinBlock join, int input) {
    Map<Set<Integer>, List<String>> byOthers =
        Equality.among(join.allConditions())
            .filter(each -> each.finds(input))
            .collect(
                groupingBy(
                    each -> each.value().inputs(),
                    LinkedHashMap::new,
                    mapping(each -> each.key().text(), toList())));
    List<List<String>> all =
        byOthers.values().stream()
            .map(keys -> keys.stream().distinct().toList())
            .distinct()
            .toList();
    return all.stream()
        .filter(keys -> all.stream().noneMatch(other -> startsWith(other, keys)))
        .toList();
  }

  /** Whether an index on the first serves for the second too. */
  private static boolean startsWith(List<String> longer, List<String> keys) {
    return longer.size() > keys.size() && longer.subList(0, keys.size()).equals(keys);
  }
}
