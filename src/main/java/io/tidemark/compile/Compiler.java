package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Node;
import io.tidemark.ir.Rel;
import io.tidemark.sql.Obstacles;
import io.tidemark.sql.Query;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Session;
import io.tidemark.sql.Syntax;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a query. {@link Binder} makes a {@link Rel} of it, the {@link #PASSES} rewrite that, and
 * {@link Cut} shares the result out among the source, the publish and the views.
 *
 * <p>A fact keeps its stored plan, so a change here affects only new and edited facts.
 */
public record Compiler(SourceSchema source, WarehouseLimits warehouse) {
  /** Each can take several columns of a table, of which SQL Server allows 1,024. */
  public static final int MAX_COLUMNS = 200;

  /** The most uses of tables in a query, counting each once for every branch that has it. */
  public static final int MAX_TABLES = 24;

  /** Each pass gives the same rows as it was given. They run in this order. */
  private static final List<BiFunction<Compilation, Rel, Rel>> PASSES =
      List.of(
          // Changes are derived for joins of whole tables, so nothing may stand between those.
          Compiler::flattenJoins,
          // Only now do a derived table's conditions meet those around it.
          Compiler::simplifyJoins);

  /**
   * A plan, or else all that is in its way.
   *
   * @param inputs numbered as in the node. After an obstacle they are partial, and may hold more.
   */
  public record Compiled(List<TableTotals> inputs, @Nullable Node node, List<Refused> obstacles) {}

  /**
   * Compiles a query.
   *
   * @param alwaysFinish whether even a query of plain sums gets a finish, as it did in format 2
   */
  public Compiled compile(Query query, boolean alwaysFinish) {
    Compilation compilation = new Compilation(source, warehouse, query.session());
    compilation.obstacles.addAll(Obstacles.in(query));
    try {
      Rel rel = new Binder(compilation).bind(query);
      for (BiFunction<Compilation, Rel, Rel> pass : PASSES) {
        rel = pass.apply(compilation, rel);
      }
      return new Cut(compilation, query).intoNode((Rel.Union) rel, alwaysFinish);
    } catch (Refused e) {
      compilation.obstacles.add(e);
      return new Compiled(List.of(), null, compilation.obstacles);
    }
  }

  /**
   * The query as it stands, for a source that does not speak T-SQL. None of the passes has a part
   * in it. Throws {@link Refused}.
   */
  public String translate(Query query, PlainQuery.Spelling spelling) {
    Compilation compilation = new Compilation(source, warehouse, query.session());
    Rel.Union rel = new Binder(compilation).bind(query);
    if (!compilation.obstacles.isEmpty()) {
      throw compilation.obstacles.get(0);
    }
    return new PlainQuery(compilation.uses, spelling).of(rel);
  }

  /** Binds an expression of a stored plan to its table again. Throws {@link Refused}. */
  public Expr bind(Syntax expression, SourceSchema.Table table) {
    Compilation compilation = new Compilation(source, warehouse, Session.OWN);
    compilation.uses.add(table);
    Expr bound =
        new SelectBinder(compilation, Scope.of(table, 0, "", "", 0), () -> 0)
            .bind(expression, false);
    if (Compilation.isRefused(bound) || !compilation.obstacles.isEmpty()) {
      throw new Refused(0, "The stored expression no longer fits " + table.name());
    }
    return bound;
  }

  private static Rel flattenJoins(Compilation compilation, Rel rel) {
    return new Flattener(compilation).flatten(rel);
  }

  private static Rel simplifyJoins(Compilation compilation, Rel rel) {
    return rel instanceof Rel.Joins joins
        ? new Rel.Joins(Conditions.simplified(joins.block()))
        : rel.mapInputs(input -> simplifyJoins(compilation, input));
  }

  static void requireFewTables(Stream<JoinBlock> branches, int at) {
    if (branches.mapToInt(join -> Math.max(1, join.inputs().size())).sum() > MAX_TABLES) {
      throw tooManyTables(at);
    }
  }

  static Refused tooManyTables(int at) {
    return new Compilation.TooLarge(
        at,
        "The query uses more than %s tables, counting each once for every branch of a UNION ALL that it is joined to. Split it into several facts."
            .formatted(MAX_TABLES));
  }
}
