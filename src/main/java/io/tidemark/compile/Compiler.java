package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Node;
import io.tidemark.ir.Rel;
import io.tidemark.sql.Query;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Session;
import io.tidemark.sql.Syntax;
import io.tidemark.sql.WholeQuery;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a query. {@link Binder} makes a {@link Rel} of it, the {@link #PASSES} rewrite that, and
 * {@link Cut} shares the result out among the source, the publish and the views.
 *
 * <p>A fact keeps its stored plan, so a change here affects only new and edited facts.
 */
public record Compiler(SourceSchema source, WarehouseLimits warehouse) {
  /** A query's column can need several stored ones, and a table of SQL Server has at most 1,024. */
  public static final int MAX_COLUMNS = 200;

  /** The most tables that one level of a query joins. A subquery or a UNION counts as one. */
  public static final int MAX_TABLES = 24;

  /** The most uses of tables and of subqueries in all. Each is a table in the warehouse. */
  public static final int MAX_INPUTS = 120;

  /** These run in order, and none changes the query's result. */
  private static final List<BiFunction<Compilation, Rel, Rel>> PASSES =
      List.of(
          // First, so that all later copies of a window have the same columns to break ties by.
          Pruning::of, GrandTotals::onReading, Subqueries::toJoins);

  /**
   * A plan, or else all the obstacles to one.
   *
   * @param inputs numbered as in the node. After an obstacle they are incomplete, and may include
   *     some that no plan would read.
   */
  public record Compiled(List<TableTotals> inputs, @Nullable Node node, List<Refused> obstacles) {}

  /**
   * Compiles a query.
   *
   * @param alwaysFinish whether even a query of plain sums gets a finish, as it did in format 2
   */
  public Compiled compile(WholeQuery whole, boolean alwaysFinish) {
    return compile(whole, (cut, rows) -> cut.intoNode(rows, alwaysFinish));
  }

  /** Compiles the query of a fact that has one row for each value of the key's columns. */
  public Compiled compileKeyed(WholeQuery whole, List<String> key) {
    return compile(whole, (cut, rows) -> cut.intoKeyedNode(rows, key));
  }

  private Compiled compile(WholeQuery whole, BiFunction<Cut, Rel.Union, Compiled> lastStep) {
    Query query = whole.query();
    Compilation compilation = new Compilation(source, warehouse, query.session());
    compilation.obstacles.addAll(whole.obstacles());
    try {
      Rel rel = Binder.bind(compilation, whole, query);
      if (compilation.uses.isEmpty() && compilation.obstacles.isEmpty()) {
        compilation.refuse(
            query.body().at(),
            "This query reads no table, so there is nothing to follow. Add one.");
      }
      if (!rel.children().isEmpty()) {
        for (BiFunction<Compilation, Rel, Rel> pass : PASSES) {
          rel = pass.apply(compilation, rel);
        }
        return lastStep.apply(new Cut(compilation), (Rel.Union) rel);
      }
    } catch (Refused e) {
      compilation.obstacles.add(e);
    }
    return new Compiled(List.of(), null, compilation.obstacles);
  }

  /**
   * Translates the whole query for a source that does not speak T-SQL. Only {@link Pruning} runs on
   * it, so the result can check the other passes. Throws {@link Refused}.
   */
  public String translate(WholeQuery whole, PlainQuery.Spelling spelling) {
    Compilation compilation = new Compilation(source, warehouse, whole.query().session());
    Rel.Union rel = Binder.bind(compilation, whole, whole.query());
    if (!compilation.obstacles.isEmpty()) {
      throw compilation.obstacles.get(0);
    }
    return new PlainQuery(compilation, spelling).of((Rel.Union) Pruning.of(compilation, rel));
  }

  /** Binds an expression of a stored plan to its table again. Throws {@link Refused}. */
  public Expr bind(Syntax expression, SourceSchema.Table table) {
    try {
      return bindAsTyped(expression, table);
    } catch (Refused e) {
      throw new Refused(0, "The stored expression no longer fits " + table.name());
    }
  }

  /** Binds an expression over one table, and throws its first obstacle. */
  public Expr bindAsTyped(Syntax expression, SourceSchema.Table table) {
    Compilation compilation = new Compilation(source, warehouse, Session.OWN);
    compilation.uses.add(table);
    Expr bound =
        new ValueBinder(
                compilation, Scope.of(table, 0, table.name().name(), table.name().name(), 0), null)
            .bind(expression, ValueBinder.Clause.ROWS);
    if (Compilation.isRefused(bound) || !compilation.obstacles.isEmpty()) {
      throw compilation.obstacles.stream()
          .findFirst()
          .orElse(new Refused(expression.at(), "This value cannot be computed."));
    }
    return bound;
  }

  static void requireFewTables(JoinBlock join, int at) {
    if (join.inputs().size() > MAX_TABLES) {
      throw new Compilation.Fatal(
          at,
          "This SELECT joins more than %s tables and subqueries. Split it into several facts."
              .formatted(MAX_TABLES));
    }
  }

  static Refused tooManyInputs(int at) {
    return new Compilation.Fatal(
        at,
        "With each CTE and view written out, the query uses more than %s tables and subqueries. Split it into several facts."
            .formatted(MAX_INPUTS));
  }
}
