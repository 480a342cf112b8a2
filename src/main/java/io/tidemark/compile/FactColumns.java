package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.Node;
import io.tidemark.model.SqlType;
import io.tidemark.model.ValueType;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The fact table's dimensions or its measures, with the value that each branch gives them. The
 * SELECTs of a UNION ALL share a column if its name and its kind of type agree.
 */
final class FactColumns {
  private final String prefix;
  private final Set<String> takenNames;
  private final WarehouseLimits warehouse;
  private final List<Column> columns = new ArrayList<>();

  private record Column(String wanted, String name, Map<Integer, Expr> byBranch) {
    SqlType type() {
      return Types.common(byBranch.values().stream().map(Expr::type).toList());
    }

    boolean has(List<Expr> values, int firstBranch) {
      return IntStream.range(0, values.size())
          .allMatch(i -> values.get(i).equals(byBranch.get(firstBranch + i)));
    }

    boolean isFreeFor(String wantedName, SqlType type, int branch) {
      return wanted.equals(wantedName) && !byBranch.containsKey(branch) && areAlike(type(), type);
    }
  }

  /** {@code prefix} is "k" for dimensions and "m" for measures. */
  FactColumns(String prefix, Set<String> takenNames, WarehouseLimits warehouse) {
    this.warehouse = warehouse;
    this.prefix = prefix;
    this.takenNames = takenNames;
  }

  /**
   * Finds or adds the column that has these values, one for each branch from {@code firstBranch}
   * on.
   */
  Expr with(List<Expr> values, int firstBranch, String wantedName) {
    SqlType type = Types.common(values.stream().map(Expr::type).toList());
    Column column =
        first(each -> each.has(values, firstBranch))
            .or(() -> first(each -> each.isFreeFor(wantedName, type, firstBranch)))
            .orElseGet(() -> add(wantedName, wantedName));
    return fill(column, values, firstBranch, type);
  }

  /**
   * Finds or adds Tidemark's own column, which all SELECTs fill. It is never shared with a column
   * of the query, so that no edit of the query can remove it.
   */
  Expr withOwn(List<Expr> number, int firstBranch, String name) {
    Column column = first(each -> each.wanted().isEmpty()).orElseGet(() -> add("", name));
    return fill(column, number, firstBranch, SqlType.INT);
  }

  /** Adds a column with exactly this name, even if another has the same values. */
  Expr addAsNamed(List<Expr> values, int firstBranch, String name) {
    columns.add(new Column(name, name, new TreeMap<>()));
    Column column = columns.get(columns.size() - 1);
    return fill(
        column, values, firstBranch, Types.common(values.stream().map(Expr::type).toList()));
  }

  /** Adds a measure that counts failures. The caller must give each branch its value for it. */
  Expr addCount(String name) {
    return fill(add("", name), List.of(Typing.number(1)), 0, SqlType.INT);
  }

  private Expr fill(Column column, List<Expr> values, int firstBranch, SqlType type) {
    IntStream.range(0, values.size())
        .forEach(i -> column.byBranch().put(firstBranch + i, values.get(i)));
    return Expr.stored(Expr.NO_INPUT, prefix + columns.indexOf(column), type);
  }

  private Optional<Column> first(Predicate<Column> fits) {
    return columns.stream().filter(fits).findFirst();
  }

  private static boolean areAlike(SqlType one, SqlType other) {
    return one.family() == other.family()
        && one.scale() == other.scale()
        && (one.name().equals(other.name()) || one.number() || one.is(SqlType.Family.TEXT))
        && one.exactNumber() == other.exactNumber();
  }

  private Column add(String wanted, String firstChoice) {
    String name = allowed(firstChoice);
    for (int number = 2; !takenNames.add(name); number++) {
      name = allowed(firstChoice + "_" + number);
    }
    columns.add(new Column(wanted, name, new TreeMap<>()));
    return columns.get(columns.size() - 1);
  }

  private String allowed(String name) {
    return warehouse.takesName(name) ? name : Node.shortened(name);
  }

  /**
   * The branch's value for each column. {@code filler} gives it for a column that only other
   * SELECTs fill.
   */
  List<Expr> valuesIn(int branch, Function<SqlType, Expr> filler) {
    return columns.stream()
        .map(column -> column.byBranch().getOrDefault(branch, filler.apply(column.type())))
        .toList();
  }

  List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  List<Field> fields(Function<ValueType, ValueType> stored) {
    return columns.stream()
        .map(
            column ->
                new Field(column.name(), "", stored.apply(column.type().valueType().orElseThrow())))
        .toList();
  }
}
