package io.tidemark.delta;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.tidemark.ir.Expr;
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
 * @param terms the SQL of each column, as the join compares it
 * @param hashed whether it is a hash index, for one text that may be too long for an ordinary one
 */
public record Index(List<String> columns, List<String> terms, boolean hashed) {
  /** An index key has at most 1,700 bytes on SQL Server, and about 2,700 on PostgreSQL. */
  private static final int INDEXED_CHARACTERS = 600;

  /**
   * The indexes that one input needs. {@code keys} must have the source's types, not the wider
   * stored ones.
   */
  public static List<Index> of(Dialect dialect, JoinBlock join, int input, List<Field> keys) {
    List<Index> indexes = new ArrayList<>();
    for (List<Expr> wanted : joinedOn(join, input)) {
      List<Expr> fitting = new ArrayList<>();
      int room = INDEXED_CHARACTERS;
      for (Expr key : wanted) {
        ValueType type = keys.get(key.storedIndex()).type();
        if (type.kind() != ValueType.Kind.TEXT) {
          fitting.add(key);
        } else if (type.size() > 0 && type.size() <= room) {
          fitting.add(key);
          room -= type.size();
        } else if (SetupDialect.of(dialect).indexesLongText()) {
          // An ordinary index would fail the publish on a text that is too long for it.
          indexes.add(on(dialect, List.of(key), true));
        }
      }
      if (!fitting.isEmpty()) {
        indexes.add(on(dialect, fitting, false));
      }
    }
    return indexes.stream().distinct().toList();
  }

  private static Index on(Dialect dialect, List<Expr> keys, boolean hashed) {
    return new Index(
        keys.stream().map(Expr::text).toList(),
        keys.stream().map(dialect.writer(Expr::text)::grouped).toList(),
        hashed);
  }

  /**
   * The lists of this input's keys that it is looked up by: one for each other input, or set of
   * inputs, that leads to it.
   */
  private static List<List<Expr>> joinedOn(JoinBlock join, int input) {
    Map<Set<Integer>, List<Expr>> byOthers =
        Equality.among(join.allConditions())
            .filter(each -> each.finds(input))
            .collect(
                groupingBy(
                    each -> each.value().inputs(),
                    LinkedHashMap::new,
                    mapping(Equality::key, toList())));
    List<List<Expr>> all =
        byOthers.values().stream()
            .map(keys -> keys.stream().distinct().toList())
            .distinct()
            .toList();
    return all.stream()
        .filter(keys -> all.stream().noneMatch(other -> startsWith(other, keys)))
        .toList();
  }

  /** Whether an index on the first serves for the second too. */
  private static boolean startsWith(List<Expr> longer, List<Expr> keys) {
    return longer.size() > keys.size() && longer.subList(0, keys.size()).equals(keys);
  }
}
