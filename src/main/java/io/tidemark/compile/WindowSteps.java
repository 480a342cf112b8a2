package io.tidemark.compile;

import static java.util.Objects.requireNonNull;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Node;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.sql.Refused;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps of one {@link Rel.Window}: one that computes its calls, and one for the SELECT above
 * it. If the warehouse may order or partition texts otherwise than SQL Server, a third step between
 * them looks for such texts.
 */
final class WindowSteps {
  private static final String WHOLE = "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING";

  private final Compilation compilation;
  private final Selection select;
  private final Rel.Window window;
  private final StepColumns reads;
  private final StepColumns gives;
  private final List<Expr> partition;
  private final Map<Expr, String> doubts = new LinkedHashMap<>();

  WindowSteps(Compilation compilation, Selection select, Rel.Window window) {
    this.compilation = compilation;
    this.select = select;
    this.window = window;
    this.reads = new StepColumns(compilation);
    this.gives = new StepColumns(compilation);
    // The shown columns are read first, so that the fact table has them first and under their
    // names.
    select.columns().stream()
        .filter(
            shown -> window.columns().stream().anyMatch(column -> column.isReadBy(shown.value())))
        .forEach(shown -> reads.of(shown.value(), shown.name()));
    this.partition = window.partition().stream().map(this::read).toList();
  }

  List<Node.Step> steps(ViewPart view) {
    StepValues values =
        new StepValues(
            compilation, this::isCall, (value, name) -> gives.of(reads.of(value, name), name));
    partition.forEach(key -> Collations.requireOne(key.type(), key));
    partition.stream()
        .filter(this::mayBeInDoubt)
        .forEach(key -> doubt(key, "=", partition, exactly(key), null));
    Node.Part top = values.step(select, view, this::result).select();
    if (doubts.isEmpty()) {
      return List.of(passing(gives.values()), new Node.Step(top, false));
    }
    List<Expr> keys = partition.stream().map(this::passed).toList();
    List<Expr> spread = new ArrayList<>(gives.values().stream().map(this::passed).toList());
    // One doubtful text can change the result of any row of its partition, so all of them are
    // marked.
    Expr any =
        Typing.onlyIf(requireNonNull(Conditions.any(doubts.keySet().stream())), Typing.number(1));
    Expr found = Expr.stored(Expr.NO_INPUT, "k" + spread.size(), SqlType.INT);
    spread.add(WindowCalls.over(WindowCalls.aggregate("MAX", any, window.at()), keys, ""));
    String where = String.join(" or ", doubts.values().stream().distinct().toList());
    Node.Failure failure =
        new Node.Failure(Conditions.isNotNull(found), Reasons.ofDoubt(where), false);
    return List.of(
        passing(gives.values()),
        passing(spread),
        new Node.Step(top.failingAlso(List.of(failure)), false));
  }

  /** After {@link #steps}: the columns that the steps need of each row. */
  List<Rel.Column> reads() {
    return reads.columns();
  }

  /** The places of the partition's keys in {@link #reads()}. */
  List<Integer> partition() {
    return partition.stream().map(Expr::storedIndex).toList();
  }

  private static Node.Step passing(List<Expr> values) {
    return new Node.Step(new Node.Part(values, null, List.of(), null, List.of(), null), false);
  }

  private boolean isCall(Expr node) {
    return window.calls().stream().anyMatch(call -> call.isReadBy(node));
  }

  private Expr read(Expr value) {
    return value.is(Op.NUMBER)
        ? value
        : reads.of(
            value,
            window.columns().stream()
                .filter(column -> value.nodes().anyMatch(column::isReadBy))
                .map(Rel.Column::name)
                .findFirst()
                .orElse("Value"));
  }

  private Expr passed(Expr value) {
    return gives.of(value, "Value");
  }

  private Expr result(Expr ref, boolean withSpaces) {
    Rel.Column call =
        window.calls().stream().filter(each -> each.isReadBy(ref)).findFirst().orElseThrow();
    Expr over = call.value();
    Expr function = over.arg(0);
    List<Expr> sorts = over.args().stream().skip(1).map(sort -> sort.mapArgs(this::read)).toList();
    requireOrder(sorts, limitOf(call));
    if (function.text().equals("SUM")) {
      return sum(function, sorts, over.text(), call.name());
    }
    Expr own =
        function.mapArgs(
            arg -> read(withSpaces && !arg.is(Op.NUMBER) ? Spellings.marked(arg) : arg));
    own = withSpaces ? own.typed(own.arg(0).type()) : own;
    Expr value =
        function.text().matches("MIN|MAX") && function.type().is(Family.TEXT)
            ? extremeText(own, function.arg(0), over.text())
            : over(own, sorts, over.text(), limitOf(call));
    return withSpaces ? Spellings.unmarked(value, function.type()) : value;
  }

  private Expr sum(Expr function, List<Expr> sorts, String frame, String name) {
    Function<Expr, Expr> total =
        value -> over(WindowCalls.aggregate("SUM", read(value), function.at()), sorts, frame, null);
    Expr value = function.arg(0);
    if (function.type().is(Family.FLOAT)) {
      Expr misfits = total.apply(Typing.onlyIf(FloatSums.doesNotFit(value), Typing.number(1)));
      return Typing.of(
          Op.UNLESS,
          Reasons.ofFloat(name),
          Typing.cast(total.apply(FloatSums.inFixedPoint(value)), SqlType.FLOAT),
          Conditions.isNotNull(misfits));
    }
    // SQL Server would sum a plain number as an int.
    Expr sum =
        total.apply(value.is(Op.NUMBER) ? Typing.cast(value, Types.ofColumn(value.type())) : value);
    return Overflows.hasRange(sum.type())
        ? Typing.of(
            Op.UNLESS, Reasons.ofOverflow(name), sum, OperandLimits.isBeyond(sum, sum.type()))
        : sum;
  }

  /**
   * MIN or MAX of a text, as the first value in the collation's order. PostgreSQL's own MIN does
   * not follow that order.
   */
  private Expr extremeText(Expr function, Expr text, String frame) {
    if (!frame.isEmpty()) {
      throw new Refused(
          function.at(),
          "A running %s of a text is not supported. Remove ORDER BY, or use FIRST_VALUE."
              .formatted(function.text()));
    }
    List<Expr> sorts =
        List.of(
            Typing.of(
                Op.SORT, "DESC", read(Typing.onlyIf(Conditions.isNotNull(text), Typing.number(1)))),
            Typing.of(Op.SORT, function.text().equals("MIN") ? "ASC" : "DESC", read(text)));
    requireOrder(sorts, null);
    Expr first = Expr.of(Op.WINDOW, "FIRST_VALUE", function.args()).typed(function.type());
    return passed(
        WindowCalls.over(
            first, both(both(partition, sorts), List.of(exactly(function.arg(0)))), WHOLE));
  }

  /**
   * The call with its window. Where SQL leaves the order of rows open, all their columns break the
   * tie, so that computing a partition again gives the same rows.
   *
   * @param limit the highest rank that the query keeps, if it has one. Ties beyond it do not
   *     matter.
   */
  private Expr over(Expr function, List<Expr> sorts, String frame, @Nullable Expr limit) {
    String name = function.text();
    if (!frame.startsWith("ROWS") && !name.matches("ROW_NUMBER|NTILE|LAG|LEAD|.*_VALUE")) {
      List<Expr> order =
          frame.isEmpty()
              ? sorts
              : sorts.stream().map(sort -> sort.mapArgs(WindowSteps::narrow)).toList();
      return passed(WindowCalls.over(function, both(partition, order), frame));
    }
    List<Expr> decided = both(partition, sorts.stream().map(sort -> sort.arg(0)).toList());
    List<Expr> ties =
        window.columns().stream()
            .filter(column -> Pushdown.isStorable(column.value()))
            .map(column -> read(column.ref()))
            .filter(column -> column.type().folds() || !decided.contains(column))
            .map(
                column ->
                    Expr.of(
                        Op.SORT,
                        Expr.TIE,
                        Stream.concat(Stream.of(exactly(column).arg(0)), Stream.ofNullable(limit))
                            .toList()))
            .toList();
    if (!frame.startsWith("RANGE")) {
      return passed(WindowCalls.over(function, both(both(partition, sorts), ties), frame));
    }
    // FIRST_VALUE or LAST_VALUE over a RANGE reads either an end of the partition, or an end of the
    // rows that tie with this one.
    boolean ofPeers =
        name.equals("FIRST_VALUE")
            ? frame.contains("BETWEEN CURRENT")
            : frame.endsWith("CURRENT ROW");
    return passed(
        WindowCalls.over(function, both(ofPeers ? decided : both(partition, sorts), ties), WHOLE));
  }

  /**
   * Casts a text back to its own length. SQL Server orders a RANGE by at most 900 bytes, and a
   * stored text is wider.
   */
  private static Expr narrow(Expr key) {
    return key.type().is(Family.TEXT) ? Expr.of(Op.CAST, "CAST", key).typed(key.type()) : key;
  }

  private static Expr exactly(Expr column) {
    return Typing.of(Op.SORT, "ASC", column.typed(column.type().collated(null)));
  }

  /**
   * The n of a filter such as {@code ROW_NUMBER() <= n}, if that ranking is the window's only call.
   */
  private @Nullable Expr limitOf(Rel.Column call) {
    return select.conditions().stream()
        .flatMap(Conditions::conjuncts)
        .filter(
            any ->
                window.calls().size() == 1 && call.value().arg(0).text().matches("ROW_NUMBER|RANK"))
        .filter(
            each ->
                each.is(Op.COMPARE)
                    && each.text().matches("<|<=|=")
                    && call.isReadBy(each.arg(0))
                    && each.arg(1).is(Op.NUMBER))
        .map(each -> each.arg(1))
        .findFirst()
        .orElse(null);
  }

  private void requireOrder(List<Expr> sorts, @Nullable Expr limit) {
    for (int i = 0; i < sorts.size(); i++) {
      Expr key = sorts.get(i).arg(0);
      Collations.requireOne(key.type(), key);
      Optional<String> obstacle =
          compilation.warehouseWriter().obstacle(Typing.of(Op.COMPARE, "<", key, key));
      if (obstacle.isPresent()) {
        throw new Refused(
            key.at(),
            "The warehouse cannot match the source's result for %s. Order by another column."
                .formatted(obstacle.get()));
      }
      if (mayBeInDoubt(key)) {
        List<Expr> earlier = sorts.subList(0, i);
        Expr rank =
            WindowCalls.over(
                Expr.of(Op.WINDOW, "RANK").typed(SqlType.BIGINT), both(partition, earlier), "");
        doubt(
            key,
            "<",
            both(partition, earlier.stream().map(sort -> sort.arg(0)).toList()),
            Typing.of(Op.SORT, "ASC", key),
            limit == null || earlier.isEmpty()
                ? null
                : Typing.of(Op.COMPARE, "<=", passed(rank), limit));
      }
    }
  }

  private boolean mayBeInDoubt(Expr key) {
    return key.type().folds() && compilation.warehouseWriter().mayDoubt();
  }

  /**
   * Notes when a key is in doubt. Comparing each text with the one before it is enough: if all
   * those pairs are certain, so is the whole order.
   */
  private void doubt(Expr key, String sign, List<Expr> among, Expr order, @Nullable Expr matters) {
    Expr before =
        passed(
            WindowCalls.over(
                Expr.of(Op.WINDOW, "LAG", key).typed(key.type()), both(among, List.of(order)), ""));
    Expr inDoubt =
        Expr.of(
                Op.IN_DOUBT,
                "",
                Expr.of(Op.COMPARE, sign, before, passed(key)).typed(SqlType.CONDITION))
            .typed(SqlType.CONDITION);
    doubts.put(
        matters == null ? inDoubt : Conditions.all(matters, inDoubt),
        reads.columns().get(key.storedIndex()).name());
  }

  private static List<Expr> both(List<Expr> first, List<Expr> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
