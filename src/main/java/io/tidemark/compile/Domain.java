package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The distinct values that a subquery's parameters have in the outer rows. Each combination is an
 * <i>element</i>. Joining the subquery to these computes it once for each element, however it uses
 * its parameters.
 *
 * @param parameters each with its argument
 */
record Domain(Compilation compilation, Rel outer, List<Rel.Column> parameters) {
  /** A binary collation, because the subquery may give 'a' and 'A' different results. */
  private static final String EXACT = "Latin1_General_100_BIN2";

  /**
   * Rows that each belong to one element. {@code element} has its {@link #identity}, and then the
   * parameters' values.
   */
  record Joined(Rel rows, List<Expr> element) {}

  /** The equalities that join an outer row to the rows of its element. */
  List<Expr> matches(Joined joined) {
    return same(joined.element(), identity());
  }

  /**
   * The operator's rows for every element.
   *
   * @param isTotal whether the caller left-joins this grand total, so that an element without rows
   *     needs no row of it
   */
  Joined join(Rel rel, boolean isTotal) {
    compilation.countStep(0);
    if (!isCorrelated(rel)) {
      Joined all = elements();
      return new Joined(
          rel instanceof Rel.Numbers one && one.count() == 1
              ? all.rows()
              : new Rel.Join(all.rows(), rel, at()),
          all.element());
    } else if (rel instanceof Rel.Union union) {
      return union(union);
    } else if (rel instanceof Rel.Join || rel instanceof Rel.LeftJoin) {
      return pairs(rel);
    }
    Joined below = join(rel.children().get(0), false);
    Rel own = rel.map(any -> below.rows(), expr -> given(expr, below));
    if (!(own instanceof Rel.Reduce || own instanceof Rel.Window)) {
      return new Joined(own, below.element());
    }
    List<Rel.Column> carried = columnsFor(below.element());
    if (own instanceof Rel.Reduce total && total.keys().isEmpty() && !isTotal) {
      return forEveryElement(total, carried);
    }
    return new Joined(splitBy(own, carried, identity().size()), refs(carried));
  }

  /**
   * Adds columns to a reduce or a window. A reduce groups by all of them, and a window is
   * partitioned by the first {@code splitting}.
   */
  static Rel splitBy(Rel rel, List<Rel.Column> more, int splitting) {
    if (rel instanceof Rel.Reduce reduce) {
      return new Rel.Reduce(
          reduce.input(),
          Stream.concat(reduce.keys().stream(), more.stream()).toList(),
          reduce.aggregates(),
          reduce.at());
    }
    Rel.Window window = (Rel.Window) rel;
    return new Rel.Window(
        window.input(),
        Stream.concat(window.columns().stream(), more.stream()).toList(),
        Stream.concat(window.partition().stream(), refs(more).stream().limit(splitting)).toList(),
        window.calls(),
        window.at());
  }

  private Joined forEveryElement(Rel.Reduce total, List<Rel.Column> carried) {
    List<Rel.Column> inner =
        total.aggregates().stream()
            .map(each -> compilation.newColumn(each.name(), each.value()))
            .toList();
    Joined all = elements();
    Rel groups = new Rel.Reduce(total.input(), carried, inner, total.at());
    return new Joined(
        new Rel.Project(
            new Rel.LeftJoin(
                all.rows(), groups, Conditions.all(same(refs(carried), all.element())), total.at()),
            IntStream.range(0, inner.size())
                .mapToObj(i -> total.aggregates().get(i).with(Aggregates.orEmpty(inner.get(i))))
                .toList(),
            total.at()),
        all.element());
  }

  private Joined union(Rel.Union union) {
    List<Rel.Project> inputs = new ArrayList<>();
    List<Rel.Column> carried = columnsFor(element());
    for (Rel.Project input : union.inputs()) {
      Joined below = join(input.input(), false);
      List<Rel.Column> columns =
          new ArrayList<>(Rel.Column.map(input.columns(), expr -> given(expr, below)));
      IntStream.range(0, carried.size())
          .forEach(i -> columns.add(carried.get(i).with(below.element().get(i))));
      inputs.add(new Rel.Project(below.rows(), columns, input.at()));
    }
    return new Joined(new Rel.Union(inputs), refs(carried));
  }

  private Joined pairs(Rel rel) {
    Rel left = rel.children().get(0);
    Rel right = rel.children().get(1);
    if (rel instanceof Rel.Join join && !isCorrelated(left)) {
      Joined own = join(right, false);
      return new Joined(new Rel.Join(left, own.rows(), join.at()), own.element());
    }
    Joined first = join(left, false);
    List<Expr> conditions = new ArrayList<>();
    if (isCorrelated(right)) {
      Joined second = join(right, false);
      right = second.rows();
      conditions.addAll(same(first.element(), second.element()));
    }
    if (rel instanceof Rel.LeftJoin join) {
      conditions.add(given(join.on(), first));
      return new Joined(
          new Rel.LeftJoin(first.rows(), right, Conditions.all(conditions), join.at()),
          first.element());
    }
    return new Joined(
        Conditions.filtered(new Rel.Join(first.rows(), right, at()), conditions), first.element());
  }

  /**
   * The domain as a table. Each call makes new columns, since a query can join it several times.
   */
  private Joined elements() {
    List<Rel.Column> keys = columnsFor(element());
    return new Joined(new Rel.Reduce(outerRows(), keys, List.of(), at()), refs(keys));
  }

  /**
   * The rows to take the elements from. If all arguments come from one table, its joins are left
   * out: that is cheaper, and spare elements do no harm.
   */
  private Rel outerRows() {
    List<Expr> arguments = parameters.stream().map(Rel.Column::value).toList();
    List<Integer> uses =
        arguments.stream().flatMap(each -> each.inputs().stream()).distinct().toList();
    if (uses.size() != 1
        || arguments.stream().anyMatch(each -> each.contains(Op.REF))
        || !Origins.alwaysHave(outer, uses.get(0))) {
      return outer;
    }
    List<Expr> own =
        outer instanceof Rel.Filter filter
            ? Conditions.conjuncts(filter.condition())
                .filter(
                    each ->
                        each.inputs().equals(Set.copyOf(uses))
                            && Stream.of(Op.REF, Op.SUBQUERY, Op.NOW).noneMatch(each::contains))
                .toList()
            : List.of();
    return Conditions.filtered(new Rel.Get(uses.get(0)), own);
  }

  private List<Expr> element() {
    return Stream.concat(identity().stream(), parameters.stream().map(Rel.Column::value)).toList();
  }

  /**
   * The values that identify an element. They are never NULL and compare exactly, so a plain
   * equality joins on them, and can use an index.
   */
  private List<Expr> identity() {
    List<Expr> identity = new ArrayList<>();
    for (Rel.Column parameter : parameters) {
      Expr value = parameter.value();
      if (!Origins.isNeverNull(compilation, outer, value)) {
        identity.add(
            Typing.of(
                Op.CASE, "", Conditions.isNotNull(value), Typing.number(1), Typing.number(0)));
        value =
            compilation.typer.of(
                Op.CALL, "COALESCE", value, anyValueOf(Types.ofColumn(value.type())));
      }
      identity.add(
          value.type().is(Family.TEXT)
              ? compilation.typer.of(Op.COLLATE, EXACT, Spellings.marked(value))
              : value);
    }
    return identity;
  }

  private static Expr anyValueOf(SqlType type) {
    if (type.number() || type.is(Family.BIT)) {
      return Typing.cast(Typing.number(0), type);
    }
    String text =
        switch (type.name()) {
          case "time" -> "00:00";
          case "uniqueidentifier" -> new UUID(0, 0).toString();
          default -> "19000101";
        };
    Expr literal = Expr.of(Op.STRING, text).typed(new SqlType("varchar", text.length(), 0));
    return type.is(Family.TEXT)
        ? Expr.of(Op.STRING, "").typed(new SqlType("varchar", 1, 0))
        : Typing.cast(literal, type);
  }

  private List<Expr> same(List<Expr> element, List<Expr> other) {
    return IntStream.range(0, identity().size())
        .mapToObj(i -> compilation.typer.of(Op.COMPARE, "=", element.get(i), other.get(i)))
        .toList();
  }

  /** Replaces each parameter with its value in the row's element. */
  private Expr given(Expr expr, Joined rows) {
    int first = rows.element().size() - parameters.size();
    return compilation.typer.inlined(
        expr,
        IntStream.range(0, parameters.size())
            .mapToObj(i -> parameters.get(i).with(rows.element().get(first + i)))
            .toList());
  }

  private boolean isCorrelated(Rel rel) {
    return rel.nodes().anyMatch(node -> parameters.stream().anyMatch(each -> each.isReadBy(node)));
  }

  private List<Rel.Column> columnsFor(List<Expr> element) {
    int first = element.size() - parameters.size();
    return IntStream.range(0, element.size())
        .mapToObj(
            i ->
                compilation.newColumn(
                    i < first ? "Outer" : parameters.get(i - first).name(), element.get(i)))
        .toList();
  }

  private static List<Expr> refs(List<Rel.Column> columns) {
    return columns.stream().map(Rel.Column::ref).toList();
  }

  private int at() {
    return parameters.get(0).value().at();
  }
}
