package io.tidemark.compile;

import io.tidemark.compile.SourceSchema.Column;
import io.tidemark.compile.SourceSchema.Table;
import io.tidemark.ir.Expr;
import io.tidemark.ir.Rel;
import io.tidemark.ir.Subquery;
import io.tidemark.model.SqlType;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Session;
import io.tidemark.tsql.SqlWriter;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What the passes over one query share: the tables that it uses, and the obstacles found so far.
 *
 * <p>A pass that meets an obstacle notes it and goes on, so that one run lists them all. A refused
 * expression becomes {@link #REFUSED}, and so does each that contains it, with no further message.
 */
final class Compilation {
  static final Expr REFUSED = Expr.of(Expr.Op.NULL, "refused");

  private static final int MAX_STEPS = 10_000;

  final SourceSchema source;
  final WarehouseLimits warehouse;
  final Session session;
  final Typer typer = new Typer(this);

  /** The table of each {@link io.tidemark.ir.Rel.Get}, by its number. */
  final List<Table> uses = new ArrayList<>();

  /** The uses that stand for the result of an operator, and not for a table of the source. */
  final Map<Integer, Derived> derived = new HashMap<>();

  final List<Subquery> subqueries = new ArrayList<>();

  final List<Refused> obstacles = new ArrayList<>();

  private int ids;
  private int steps;

  /** {@code columns} are the operator's columns, by the names under which the use shows them. */
  record Derived(Rel rows, Map<String, Rel.Column> columns, int at) {}

  Compilation(SourceSchema source, WarehouseLimits warehouse, Session session) {
    this.session = session;
    this.source = source;
    this.warehouse = warehouse;
  }

  /** Each CTE, full join or subquery can double a query, so the passes bound their work. */
  void countStep(int at) {
    if (++steps > MAX_STEPS) {
      throw new Fatal(
          at,
          "With each CTE, view and subquery written out, this query is too large. Split it into"
              + " several facts.");
    }
  }

  Rel.Column newColumn(String name, Expr value) {
    return new Rel.Column(ids++, name, value);
  }

  Rel.Numbers numbers(int count, int at) {
    return new Rel.Numbers(
        newColumn("Number", Typing.number(count).typed(SqlType.INT).placed(at)), count);
  }

  /**
   * Registers a subquery, and returns the expression that stands for it. The values of its
   * parameters become that expression's arguments.
   */
  Expr add(Subquery subquery, SqlType type, int at) {
    subqueries.add(subquery);
    List<Expr> arguments = subquery.parameters().stream().map(Rel.Column::value).toList();
    return Expr.of(Expr.Op.SUBQUERY, Integer.toString(subqueries.size() - 1), arguments)
        .typed(type)
        .placed(at);
  }

  Subquery subquery(Expr use) {
    return subqueries.get(Integer.parseInt(use.text()));
  }

  boolean isDerived(int use) {
    return derived.containsKey(use);
  }

  Column column(Expr column) {
    return uses.get(column.input()).columns().stream()
        .filter(each -> each.name().equals(column.text()))
        .findFirst()
        .orElseThrow();
  }

  SqlWriter warehouseWriter() {
    return warehouse.writer(SqlWriter::stored);
  }

  void refuse(int at, String message) {
    obstacles.add(new Refused(at, message));
  }

  boolean isRefusedAt(int at) {
    return obstacles.stream().anyMatch(obstacle -> obstacle.at() == at);
  }

  /**
   * Runs a step. If it is refused, notes the obstacle and returns empty, unless that is {@link
   * Fatal}.
   */
  <T> Optional<T> attempt(Supplier<T> step) {
    try {
      return Optional.of(step.get());
    } catch (Fatal e) {
      throw e;
    } catch (Refused e) {
      obstacles.add(e);
      return Optional.empty();
    }
  }

  Expr orRefused(Supplier<Expr> step) {
    return attempt(step).orElse(REFUSED);
  }

  static boolean isRefused(Expr expr) {
    return expr.equals(REFUSED);
  }

  /** An obstacle that ends the compilation, because going on would be slow or only repeat it. */
  static final class Fatal extends Refused {
    private static final long serialVersionUID = 1L;

    Fatal(int at, String message) {
      super(at, message);
    }
  }
}
