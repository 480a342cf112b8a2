package io.tidemark.ir;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A query as relational operators, with every name bound. Rows are a bag, as in SQL. Any operator
 * can read any other, and each states what it costs to follow its changes.
 *
 * <p>An expression reads a source table's column as a {@link Expr.Op#COLUMN}, and one that an
 * operator below has computed as a {@link Expr.Op#REF}.
 */
public sealed interface Rel {
  /** The same operator over other inputs. */
  Rel mapInputs(UnaryOperator<Rel> change);

  /** A column that an operator computes. Its id is unique in the query. */
  record Column(int id, String name, Expr value) {
    public Column with(Expr other) {
      return new Column(id, name, other);
    }

    public Expr ref() {
      return Expr.of(Expr.Op.REF, Integer.toString(id)).typed(value.type()).placed(value.at());
    }
  }

  /** The rows of a source table. Each use of a table in a query has a number of its own. */
  record Get(int use) implements Rel {
    @Override
    public Rel mapInputs(UnaryOperator<Rel> change) {
      return this;
    }
  }

  /** Computes columns from each row. It keeps nothing. */
  record Project(Rel input, List<Column> columns, int at) implements Rel {
    @Override
    public Project mapInputs(UnaryOperator<Rel> change) {
      return new Project(change.apply(input), columns, at);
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
    public Rel mapInputs(UnaryOperator<Rel> change) {
      return new Filter(change.apply(input), condition);
    }
  }

  /** Every pair of rows. An inner join is a filter over this. It keeps both sides. */
  record Join(Rel left, Rel right, int at) implements Rel {
    @Override
    public Rel mapInputs(UnaryOperator<Rel> change) {
      return new Join(change.apply(left), change.apply(right), at);
    }
  }

  /** Each row with its matches, or with NULLs if it has none. It keeps both sides. */
  record LeftJoin(Rel required, Rel optional, Expr on, int at) implements Rel {
    @Override
    public Rel mapInputs(UnaryOperator<Rel> change) {
      return new LeftJoin(change.apply(required), change.apply(optional), on, at);
    }
  }

  /** A whole tree of joins and filters over source tables, in the form that a publish runs. */
  record Joins(JoinBlock block) implements Rel {
    @Override
    public Rel mapInputs(UnaryOperator<Rel> change) {
      return this;
    }
  }

  /** UNION ALL. Its inputs give their columns the same ids. It keeps nothing. */
  record Union(List<Project> inputs) implements Rel {
    @Override
    public Union mapInputs(UnaryOperator<Rel> change) {
      return new Union(inputs.stream().map(input -> (Project) change.apply(input)).toList());
    }
  }

  /**
   * One row for each value of the keys, or one in all without keys. DISTINCT is this without
   * aggregates. It keeps a total for each key, and for each value under MIN, MAX or DISTINCT.
   */
  record Reduce(Rel input, List<Column> keys, List<Column> aggregates, int at) implements Rel {
    @Override
    public Rel mapInputs(UnaryOperator<Rel> change) {
      return new Reduce(change.apply(input), keys, aggregates, at);
    }
  }
}
