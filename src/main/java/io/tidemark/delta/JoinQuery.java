package io.tidemark.delta;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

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
import io.tidemark.warehouse.dialect.WarehouseDialect;
import io.tidemark.warehouse.state.Column;
import io.tidemark.warehouse.state.HiddenTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The SQL that joins one branch's hidden tables, {@code i0..}, to signed rows of the node.
 *
 * <p><b>Rule.</b> A hidden row stands for as many rows as its count says. So a measure of one input
 * is multiplied by the counts of the rows that it is joined to.
 *
 * <p><b>State.</b> The hidden tables, which {@link HiddenRows} keeps.
 *
 * <p><b>Cost.</b> The whole join reads all of them. {@link JoinDelta} joins only what has changed.
 *
 * @param hidden the table of each input, by the input's number
 */
public record JoinQuery(
    Dialect dialect, Node node, Branch branch, Map<Integer, HiddenTable> hidden) {
  /** With {@link Sign#EACH}, the column that is 1 in a row's one copy and -1 in its other. */
  static final String SIDE = "sides.side";

  /** The sign that the measures get. */
  enum Sign {
    PLUS,
    MINUS,
    /** Each row comes twice, once with each sign. */
    EACH
  }

  /** The totals of all the node's joins, by the plain query over its hidden tables. */
  public static String totals(Dialect dialect, Node node, Map<Integer, HiddenTable> hidden) {
    List<Fragment> joins =
        node.joiningBranches().stream()
            .map(branch -> new JoinQuery(dialect, node, branch, hidden).whole())
            .toList();
    return Netted.select(
            numbered("k", node.dimensions()),
            numbered("m", node.measures()),
            null,
            Fragment.join(" UNION ALL ", joins))
        .text();
  }

  /**
   * A query with a row for each hidden row of an input that the join uses. {@code m0} counts its
   * joined rows that fail the condition, and {@code m1} those that meet it.
   */
  public String uses(int input, String condition) {
    List<Column> keys = table(input).keys();
    StringJoiner select = new StringJoiner(", ");
    keys.forEach(key -> select.add("i%s.%s".formatted(input, key.name())));
    select.add("CASE WHEN %s THEN 0 ELSE 1 END AS m0".formatted(condition));
    select.add("CASE WHEN %s THEN 1 ELSE 0 END AS m1".formatted(condition));
    List<Fragment> where = new ArrayList<>(List.of(Fragment.of("i%s.Version IS NOT NULL", input)));
    Fragment from = from(branch.join(), JoinOrder.start(branch.join()), any -> List.of(), where);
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

  public Fragment whole() {
    return rows(JoinOrder.start(branch.join()), Sign.PLUS, input -> List.of());
  }

  /**
   * The join of some of each input's rows.
   *
   * @param first a required input that has few of them, to start from
   * @param only gives the conditions that pick an input's rows
   */
  Fragment rows(int first, Sign sign, IntFunction<List<Fragment>> only) {
    return rows(first, Optional.empty(), sign, only);
  }

  /**
   * {@code hashes}, if present, is a query for the distinct hashes of the rows to join. It has a
   * column such as {@code h3} for the first input, and perhaps for others.
   */
  Fragment rows(int first, Optional<Fragment> hashes, Sign sign, IntFunction<List<Fragment>> only) {
    List<Fragment> where = new ArrayList<>();
    // The hashes are joined first. With many tables, the planner would apply an IN last.
    Fragment start =
        hashes
            .map(
                own ->
                    Fragment.of("(%s) h JOIN %s ON %s", own, aliased(first), hasPickedHash(first)))
            .orElse(Fragment.of("%s", aliased(first)));
    Fragment from = from(branch.join(), first, start, only, where);
    return Fragment.of(
        "SELECT %s FROM %s%s%s",
        selectList(sign),
        from,
        sign == Sign.EACH ? " CROSS JOIN (VALUES (1), (-1)) sides (side)" : "",
        where.isEmpty() ? "" : Fragment.of(" WHERE %s", all(where)));
  }

  static Fragment hasPickedHash(int input) {
    return Fragment.of("i%s.KeyHash = h.h%s", input, input);
  }

  /** The same columns from another join of the same inputs. */
  JoinQuery over(JoinBlock other) {
    return new JoinQuery(
        dialect, node, new Branch(other, branch.dimensions(), branch.measures()), hidden);
  }

  /** The condition that a row has no match among some rows of an optional part. */
  Fragment lacks(JoinBlock part, int first, IntFunction<List<Fragment>> only) {
    List<Fragment> where = new ArrayList<>();
    Fragment from = from(part, first, only, where);
    // NOT EXISTS would be planned as a join, which scans a skewed table in the hope of a match.
    return Fragment.of(
        "CASE WHEN EXISTS (SELECT 1 FROM %s WHERE %s) THEN 1 ELSE 0 END = 0", from, all(where));
  }

  /** Adds to {@code rest} the conditions that no inner join's ON has taken. */
  private Fragment from(
      JoinBlock join, int first, IntFunction<List<Fragment>> only, List<Fragment> rest) {
    return from(join, first, Fragment.of("%s", aliased(first)), only, rest);
  }

  private Fragment from(
      JoinBlock join,
      int first,
      Fragment start,
      IntFunction<List<Fragment>> only,
      List<Fragment> rest) {
    List<Expr> pending = new ArrayList<>(join.conditions());
    List<Integer> order = JoinOrder.required(join, first);
    Fragment from = start;
    rest.addAll(only.apply(first));
    for (int i = 1; i < order.size(); i++) {
      int next = order.get(i);
      List<Integer> placed = order.subList(0, i + 1);
      List<Fragment> on = take(pending, condition -> placed.containsAll(condition.inputs()));
      on.addAll(only.apply(next));
      from = Fragment.of("%s JOIN %s ON %s", from, aliased(next), all(on));
    }
    for (JoinBlock part : join.optional()) {
      List<Fragment> on = new ArrayList<>();
      Fragment inner = from(part, JoinOrder.start(join, part), only, on);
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

  private String selectList(Sign sign) {
    StringJoiner select = new StringJoiner(", ");
    for (int i = 0; i < branch.dimensions().size(); i++) {
      select.add(dimension(i) + " AS k" + i);
    }
    for (int i = 0; i < branch.measures().size(); i++) {
      select.add(
          (sign == Sign.MINUS ? "-(" : "(")
              + weighted(branch.measures().get(i), node.measures().get(i).type(), sign)
              + ") AS m"
              + i);
    }
    return select.toString();
  }

  /** The SQL of one of the node's dimensions, as it is grouped. */
  public String dimension(int index) {
    Expr key = branch.dimensions().get(index);
    return key.is(Expr.Op.STORED)
        ? sql(key)
        : dialect.asKey(sql(key), node.dimensions().get(index).type());
  }

  /**
   * The measure times the row counts of the other inputs. An input that an outer join has not
   * matched counts as one row.
   */
  private String weighted(Measure measure, ValueType type, Sign sign) {
    List<Integer> required = branch.join().required();
    Stream<String> counts =
        branch.join().inputs().stream()
            .filter(input -> input != measure.summedIn())
            .map(
                input ->
                    (required.contains(input) ? "i%s.%s" : "COALESCE(i%s.%s, 1)")
                        .formatted(input, Node.COUNT));
    String count =
        Stream.concat(counts, Stream.of(SIDE).filter(any -> sign == Sign.EACH))
            .collect(joining(" * "));
    String value = sql(measure.value());
    if (!required.contains(measure.summedIn())) {
      value =
          "COALESCE(%s, %s)".formatted(dialect.widened(value, type), dialect.widened("0", type));
    }
    return count.isEmpty() ? value : WarehouseDialect.of(dialect).times(value, type.sum(), count);
  }

  public HiddenTable table(int input) {
    return requireNonNull(hidden.get(input));
  }

  private String aliased(int input) {
    return table(input).name() + " i" + input;
  }

  private String sql(Expr expr) {
    return dialect.writer(SqlWriter::stored).write(expr);
  }
}
