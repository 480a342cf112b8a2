package io.tidemark.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A query as relational operators, with every name bound. Rows are a bag, as in SQL. Any operator
 * can read any other, and each states what it costs to follow its changes.
 *
 * <p>An expression reads a table's column as a {@link Expr.Op#COLUMN}, and one that an operator
 * below has computed as a {@link Expr.Op#REF}. It sees nothing below a {@link Union}, a {@link
 * Reduce} or a {@link Window}.
 */
public sealed interface Rel {
  /** The same operator over other inputs, and with each of its own expressions changed. */
  Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions);

  default Rel mapInputs(UnaryOperator<Rel> change) {
    return map(change, same -> same);
  }

  default List<Rel> children() {
    List<Rel> all = new ArrayList<>();
    map(input -> noted(input, all), same -> same);
    return all;
  }

  /** Its own expressions, without those of its inputs. */
  default List<Expr> expressions() {
    List<Expr> all = new ArrayList<>();
    map(same -> same, expr -> noted(expr, all));
    return all;
  }

  /** Itself and all below it, but nothing inside a {@link Subquery}. */
  default List<Rel> operators() {
    List<Rel> all = new ArrayList<>(List.of(this));
    for (int i = 0; i < all.size(); i++) {
      all.addAll(all.get(i).children());
    }
    return all;
  }

  /** Every node of every expression of its {@link #operators}. */
  default Stream<Expr> nodes() {
    return operators().stream().flatMap(each -> each.expressions().stream()).flatMap(Expr::nodes);
  }

  private static <T> T noted(T one, List<T> all) {
    all.add(one);
    return one;
  }

  /** A column that an operator computes. Its id is unique in the query. */
  record Column(int id, String name, Expr value) {
    public Column with(Expr other) {
      return new Column(id, name, other);
    }

    public Expr ref() {
      return Expr.of(Expr.Op.REF, Integer.toString(id)).typed(value.type()).placed(value.at());
    }

    /** Whether the node reads this column. */
    public boolean isReadBy(Expr node) {
      return node.is(Expr.Op.REF) && node.text().equals(Integer.toString(id));
    }

    /**
     * The same column with a reference to itself as its value, for an operator above to pass it on.
     */
    public Column passedOn() {
      return with(ref());
    }

    public static List<Column> map(List<Column> columns, UnaryOperator<Expr> change) {
      return columns.stream().map(each -> each.with(change.apply(each.value))).toList();
    }
  }

  /** The rows of a source table. Each use of a table in a query has a number of its own. */
  record Get(int use) implements Rel {
    @Override
    public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
      return this;
    }
  }

  /** A row for each number from 1 to the count. They never change. */
  record Numbers(Column column, int count) implements Rel {
    @Override
    public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
      return this;
    }
  }

  /** Computes columns from each row. It keeps nothing. */
  record Project(Rel input, List<Column> columns, int at) implements Rel {
    @Override
    public Project map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
      return new Project(inputs.apply(input), Column.map(columns, expressions), at);
    }

    /** With the ids and names of these columns, for a {@link Union}. */
    public Project as(List<Column> others) {
      return new Project(
          input,
          IntStream.range(0, columns.size())
              .mapToObj(i -> others.get(i).with(columns.get(i).value()))
              .toList(),
          at);
    }
  }

  /** The rows for which the condition is true. It keeps nothing. */
  record Filter(Rel input, Expr condition) implements Rel {
    @Override
    public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
      return new Filter(inputs.apply(input), expressions.apply(condition));
    }
  }

  /** Every pair of rows. An inner join is a filter over this. It keeps both sides. */
  record Join(Rel left, Rel right, int at) implements Rel {
    @Override
    public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
      return new Join(inputs.apply(left), inputs.apply(right), at);
    }
  }

  /** Each row with its matches, or with NULLs if it has none. It keeps both sides. */
  record LeftJoin(Rel required, Rel optional, Expr on, int at) implements Rel {
    @Override
    public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
      return new LeftJoin(
          inputs.apply(required), inputs.apply(optional), expressions.apply(on), at);
    }
  }

  /**
   * Each row with those that a {@link Subquery} gives for it. The compiler makes a join of it.
   *
   * @param columns the subquery's
   * @param outer whether a row that gets none stays, with NULLs
   */
  record Apply(Rel input, Expr subquery, List<Column> columns, boolean outer) implements Rel {
    @Override
    public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
      return new Apply(inputs.apply(input), expressions.apply(subquery), columns, outer);
    }
  }

  /** A whole tree of joins and filters over tables, in the form that a publish runs. */
  record Joins(JoinBlock block) implements Rel {
    @Override
    public Rel map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
      return new Joins(block.mapConditions(expressions));
    }
  }

  /** UNION ALL. Its inputs give their columns the same ids. By itself it keeps nothing. */
  record Union(List<Project> inputs) implements Rel {
    @Override
    public Union map(UnaryOperator<Rel> change, UnaryOperator<Expr> expressions) {
      return new Union(inputs.stream().map(input -> (Project) change.apply(input)).toList());
    }
  }

  /**
   * One row for each value of the keys, or one in all without keys. DISTINCT is this without
   * aggregates. It keeps a total for each key, and for each value under MIN, MAX or DISTINCT.
   */
  record Reduce(Rel input, List<Column> keys, List<Column> aggregates, int at) implements Rel {
    @Override
    public Reduce map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
      return new Reduce(
          inputs.apply(input),
          Column.map(keys, expressions),
          Column.map(aggregates, expressions),
          at);
    }

    public List<Column> columns() {
      return Stream.concat(keys.stream(), aggregates.stream()).toList();
    }
  }

  /**
   * Each row, with values that follow from the other rows of its partition. It keeps all rows, and
   * a change costs as much as the partitions that it touches.
   *
   * @param columns computed from the input. The partition and the calls read only these.
   * @param calls each an {@link Expr.Op#OVER} without the partition's keys
   */
  record Window(Rel input, List<Column> columns, List<Expr> partition, List<Column> calls, int at)
      implements Rel {
    @Override
    public Window map(UnaryOperator<Rel> inputs, UnaryOperator<Expr> expressions) {
      return new Window(
          inputs.apply(input),
          Column.map(columns, expressions),
          partition.stream().map(expressions).toList(),
          Column.map(calls, expressions),
          at);
    }

    public List<Column> all() {
      return Stream.concat(columns.stream(), calls.stream()).toList();
    }

    /** The call, with the partition's keys among its arguments. */
    public Expr partitioned(Expr call) {
      List<Expr> args = new ArrayList<>(call.args());
      args.addAll(1, partition);
      return call.withArgs(args);
    }
  }
}
