package io.tidemark.warehouse.publish;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Expr;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Node;
import io.tidemark.ir.Node.Branch;
import io.tidemark.ir.Node.Measure;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Fragment;
import io.tidemark.model.ValueType;
import io.tidemark.tsql.SqlWriter;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.Netted;
import io.tidemark.warehouse.state.Column;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/** The SQL that joins one branch's hidden tables, {@code i0..}, to signed rows of the fact. */
public record JoinQuery(Dialect dialect, StoredFact fact, Branch branch) {
  /** The totals of all the fact's joins, by the plain query over its hidden tables. */
  public static String totals(Dialect dialect, StoredFact fact) {
    Node plan = fact.definition().plan();
    List<Fragment> joins =
        plan.joiningBranches().stream()
            .map(branch -> new JoinQuery(dialect, fact, branch).whole())
            .toList();
    return Netted.select(
            numbered("k", plan.dimensions()),
            numbered("m", plan.measures()),
            null,
            Fragment.join(" UNION ALL ", joins))
        .text();
  }

  /**
   * A query for each of an input's hidden rows that the join uses, with how many of the joined rows
   * have open keys as {@code m0}, and closed ones as {@code m1}.
   */
  public String uses(int input, ClosedKeys closed) {
    String isClosed = FactTable.isBelow(dialect, dimension(closed.index()), closed);
    List<Column> keys = fact.stagingTables().get(input).keys();
    StringJoiner select = new StringJoiner(", ");
    keys.forEach(key -> select.add("i%s.%s".formatted(input, key.name())));
    select.add("CASE WHEN %s THEN 0 ELSE 1 END AS m0".formatted(isClosed));
    select.add("CASE WHEN %s THEN 1 ELSE 0 END AS m1".formatted(isClosed));
    List<Fragment> where = new ArrayList<>(List.of(Fragment.of("i%s.Version IS NOT NULL", input)));
    Fragment from = from(branch.join(), branch.join().required().get(0), any -> List.of(), where);
    return Netted.select(
            keys,
            Column.numbered("m", List.of(ValueType.BIGINT, ValueType.BIGINT)),
            null,
            Fragment.of("SELECT %s FROM %s WHERE %s", select, from, all(where)))
        .text();
  }

  private static List<Column> numbered(String prefix, List<Field> fields) {
    return Column.numbered(prefix, fields.stream().map(Field::type).toList());
  }

  Fragment whole() {
    return rows(branch.join().required().get(0), "", input -> List.of());
  }

  /**
   * The join of some of each input's rows.
   *
   * @param first a required input that has few of them, to start from
   * @param sign of the measures: a minus, or nothing
   * @param only gives the conditions that pick an input's rows
   */
  Fragment rows(int first, String sign, IntFunction<List<Fragment>> only) {
    List<Fragment> where = new ArrayList<>();
    Fragment from = from(branch.join(), first, only, where);
    return Fragment.of(
        "SELECT %s FROM %s%s",
        selectList(sign), from, where.isEmpty() ? "" : Fragment.of(" WHERE %s", all(where)));
  }

  /** Adds to {@code rest} the conditions that no inner join's ON has taken. */
  private Fragment from(
      JoinBlock join, int first, IntFunction<List<Fragment>> only, List<Fragment> rest) {
    List<Expr> pending = new ArrayList<>(join.conditions());
    Set<Integer> placed = new HashSet<>(Set.of(first));
    Fragment from = Fragment.of("%s", table(first));
    rest.addAll(only.apply(first));
    while (placed.size() < join.required().size()) {
      int next = nearest(join, placed);
      placed.add(next);
      List<Fragment> on = take(pending, condition -> placed.containsAll(condition.inputs()));
      on.addAll(only.apply(next));
      from = Fragment.of("%s JOIN %s ON %s", from, table(next), all(on));
    }
    for (JoinBlock part : join.optional()) {
      List<Fragment> on = new ArrayList<>();
      Fragment inner = from(part, nearest(part, Set.copyOf(join.required())), only, on);
      from =
          Fragment.of(
              part.inputs().size() == 1 ? "%s LEFT JOIN %s ON %s" : "%s LEFT JOIN (%s) ON %s",
              from,
              inner,
              all(on));
    }
    rest.addAll(take(pending, any -> true));
    return from;
  }

  /**
   * An optimizer that gives up on many tables keeps this order, so each follows one that it has a
   * key of.
   */
  private static int nearest(JoinBlock join, Set<Integer> placed) {
    return join.required().stream()
        .filter(input -> !placed.contains(input))
        .max(
            Comparator.comparing(
                input ->
                    join.conditions().stream()
                        .anyMatch(
                            condition ->
                                condition.equatesKeys()
                                    && condition.inputs().contains(input)
                                    && condition.inputs().stream().anyMatch(placed::contains))))
        .orElseThrow();
  }

  private List<Fragment> take(List<Expr> pending, Predicate<Expr> wanted) {
    List<Fragment> taken = new ArrayList<>();
    pending.stream()
        .filter(wanted)
        .forEach(condition -> taken.add(Fragment.of("%s", sql(condition))));
    pending.removeIf(wanted);
    return taken;
  }

  private static Fragment all(List<Fragment> conditions) {
    return conditions.isEmpty() ? Fragment.of("1 = 1") : Fragment.join(" AND ", conditions);
  }

  private String selectList(String sign) {
    Node plan = fact.definition().plan();
    StringJoiner select = new StringJoiner(", ");
    for (int i = 0; i < branch.dimensions().size(); i++) {
      select.add(dimension(i) + " AS k" + i);
    }
    for (int i = 0; i < branch.measures().size(); i++) {
      select.add(
          sign
              + "("
              + weighted(branch.measures().get(i), plan.measures().get(i).type())
              + ") AS m"
              + i);
    }
    return select.toString();
  }

  private String dimension(int index) {
    Expr key = branch.dimensions().get(index);
    return key.is(Expr.Op.STORED)
        ? sql(key)
        : dialect.asKey(sql(key), fact.definition().dimensions().get(index).type());
  }

  /** A hidden row stands for as many source rows as its count says, and a missing one for one. */
  private String weighted(Measure measure, ValueType type) {
    List<Integer> required = branch.join().required();
    String count =
        branch.join().inputs().stream()
            .filter(input -> input != measure.summedIn())
            .map(
                input ->
                    (required.contains(input) ? "i%s.%s" : "COALESCE(i%s.%s, 1)")
                        .formatted(input, Node.COUNT))
            .collect(joining(" * "));
    String value = sql(measure.value());
    if (!required.contains(measure.summedIn())) {
      value =
          "COALESCE(%s, %s)".formatted(dialect.widened(value, type), dialect.widened("0", type));
    }
    return WarehouseDialect.of(dialect).times(value, type.sum(), count);
  }

  private String table(int input) {
    return fact.stagingTables().get(input).hiddenName() + " i" + input;
  }

  private String sql(Expr expr) {
    return dialect.writer(SqlWriter::stored).write(expr);
  }
}
