package io.tidemark.compile;

import static io.tidemark.compile.Compilation.REFUSED;
import static io.tidemark.compile.Compilation.isRefused;
import static java.util.Objects.requireNonNull;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import io.tidemark.ir.Subquery;
import io.tidemark.model.SqlType;
import io.tidemark.sql.Query;
import io.tidemark.sql.Refused;
import io.tidemark.sql.SqlFunctions;
import io.tidemark.sql.Syntax;
import io.tidemark.sql.Syntax.Kind;
import io.tidemark.tsql.Typing;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds expressions over the tables of a FROM clause. */
final class ValueBinder {
  /** Where an expression stands, which decides what it may have. */
  enum Clause {
    /** It sees one row. */
    ROWS,
    /** It may have aggregates. */
    GROUPS,
    /** It may have windows too. */
    RESULT
  }

  private final Compilation compilation;
  private final Scope scope;
  private final @Nullable Binder binder;
  private final @Nullable Enclosing enclosing;

  /** Binds each subquery once, although a short form such as BETWEEN repeats its operand. */
  private final IdentityHashMap<Syntax, Expr> subqueries = new IdentityHashMap<>();

  /** Without a binder, an expression can have no subquery. */
  ValueBinder(Compilation compilation, Scope scope, @Nullable Binder binder) {
    this.compilation = compilation;
    this.scope = scope;
    this.binder = binder;
    this.enclosing = binder == null ? null : binder.enclosing();
  }

  Expr condition(Syntax typed, Clause clause) {
    return compilation.orRefused(() -> Typing.requireCondition(bind(typed, clause)));
  }

  Expr value(Syntax typed, Clause clause) {
    return compilation.orRefused(() -> Typing.requireValue(bind(typed, clause)));
  }

  boolean isParameter(Expr node) {
    return enclosing != null && enclosing.isParameter(node);
  }

  Expr bind(Syntax written, Clause clause) {
    Syntax typed = written.is(Kind.CALL) ? compilation.session.spelledOut(written) : written;
    return compilation.orRefused(
        () ->
            switch (typed.kind()) {
              case NAME ->
                  enclosing != null && !scope.claims(typed) && enclosing.claims(typed)
                      ? enclosing.resolve(typed)
                      : scope.resolve(typed);
              case AGGREGATE -> aggregate(typed, clause);
              case OVER -> window(typed, clause);
              case SUBQUERY -> subquery(typed, clause);
              case KEYWORD ->
                  compilation.isRefusedAt(typed.at()) ? REFUSED : clock("GETDATE", typed);
              case GROUPING -> {
                if (!typed.text().isEmpty()) {
                  compilation.refuse(
                      typed.at(),
                      typed.text() + " belongs in GROUP BY, as a whole entry. Move it there.");
                }
                yield REFUSED;
              }
              // Obstacles has already reported these.
              case STAR, SORT, WITHIN_GROUP -> REFUSED;
              default -> operation(typed, clause);
            });
  }

  private Expr operation(Syntax typed, Clause clause) {
    List<Expr> args = typed.args().stream().map(arg -> bind(arg, clause)).toList();
    Expr node =
        Expr.of(Op.valueOf(typed.kind().name()), typed.text(), args)
            .typed(typed.type())
            .placed(typed.at());
    if (!typed.is(Kind.CALL)) {
      return compilation.typer.typed(node);
    } else if (compilation.isRefusedAt(typed.at())) {
      return REFUSED;
    } else if (SqlFunctions.CLOCK.contains(typed.text()) && args.isEmpty()) {
      return clock(typed.text(), typed);
    } else if (SqlFunctions.isGrouping(typed.text())) {
      return args.contains(REFUSED) ? REFUSED : Groups.callOfGrouping(node, clause);
    }
    return compilation.typer.typed(node);
  }

  /**
   * Inside a subquery the clock becomes a parameter. A comparison with it can then move out of the
   * subquery's totals, and into the views.
   */
  private Expr clock(String function, Syntax call) {
    Expr now = new ReadingTime(compilation).of(function, call.at());
    return enclosing == null ? now : enclosing.passDown(now, function);
  }

  private Expr aggregate(Syntax call, Clause clause) {
    Expr value = Typing.requireValue(bind(call.arg(0), Clause.ROWS));
    List<Expr> columns =
        value.nodes().filter(node -> node.is(Op.COLUMN) || node.is(Op.REF)).toList();
    if (!columns.isEmpty() && columns.stream().allMatch(this::isParameter)) {
      throw new Refused(
          call.at(),
          "This aggregate has only columns of the query around its subquery. Compute it in a"
              + " derived table of that query, and name its column here.");
    }
    if (clause == Clause.ROWS) {
      throw new Refused(
          call.at(),
          "An aggregate belongs in a select list or in HAVING, and not inside another. Move it"
              + " there, or into a subquery.");
    }
    return isRefused(value) ? REFUSED : Aggregates.of(call.text(), value).placed(call.at());
  }

  private Expr window(Syntax over, Clause clause) {
    if (clause != Clause.RESULT) {
      throw new Refused(
          over.at(),
          "A window function belongs in a select list or in ORDER BY, and not inside an aggregate"
              + " or another window. Compute it in a derived table, and name its column here.");
    }
    return compilation.isRefusedAt(over.arg(0).at())
        ? REFUSED
        : new WindowCalls(compilation, this).bind(over);
  }

  private Expr subquery(Syntax typed, Clause clause) {
    if (binder == null) {
      return REFUSED;
    }
    Expr known = subqueries.get(typed);
    if (known == null) {
      known =
          typed.args().isEmpty()
              ? subquery(typed, binder.inside(scope))
              : quantified(typed, binder.inside(scope), value(typed.arg(0), clause));
      subqueries.put(typed, known);
    }
    return known;
  }

  private Expr subquery(Syntax typed, Binder inner) {
    Query.Body body = requireNonNull(typed.query());
    Rel.Union rows = inner.rows(typed.text().isEmpty() ? body : FirstRows.withoutTop(body));
    List<Rel.Column> parameters = requireNonNull(inner.enclosing()).parameters();
    if (rows.inputs().isEmpty()) {
      return REFUSED;
    } else if (!typed.text().isEmpty()) {
      return compilation.add(
          new Subquery(Subquery.Kind.EXISTS, parameters, rows, List.of(), null),
          SqlType.CONDITION,
          typed.at());
    }
    Rel.Column column = onlyColumn(rows, typed);
    if (isRefused(column.value())) {
      return REFUSED;
    }
    Rel.Project first = rows.inputs().get(0);
    if (rows.inputs().size() == 1 && first.input() instanceof Rel.Numbers one && one.count() == 1) {
      // A subquery without FROM is just its value, as in ORDER BY (SELECT NULL).
      return compilation.typer.inlined(first.columns().get(0).value(), parameters);
    }
    return compilation.add(
        new Subquery(Subquery.Kind.VALUE, parameters, rows, List.of(column), null),
        column.value().type(),
        typed.at());
  }

  /** Binds IN, ANY or ALL. {@code x > ALL (...)} becomes {@code NOT x <= ANY (...)}. */
  private Expr quantified(Syntax typed, Binder inner, Expr left) {
    Rel.Union rows = inner.rows(requireNonNull(typed.query()));
    Rel.Column column = onlyColumn(rows, typed);
    Enclosing around = requireNonNull(inner.enclosing());
    String sign = typed.text().replaceFirst(" .*", "");
    boolean all = typed.text().endsWith("ALL");
    Expr test =
        compilation.typer.of(
            Op.COMPARE, all ? opposite(sign) : sign, around.pass(left, "Value"), column.value());
    if (isRefused(test)) {
      return REFUSED;
    }
    Expr any =
        compilation.add(
            new Subquery(Subquery.Kind.ANY, around.parameters(), rows, List.of(column), test),
            SqlType.CONDITION,
            typed.at());
    return all ? Typing.of(Op.NOT, "", any) : any;
  }

  private static String opposite(String sign) {
    return switch (sign) {
      case "=" -> "<>";
      case "<>" -> "=";
      case "<" -> ">=";
      case "<=" -> ">";
      case ">" -> "<=";
      default -> "<";
    };
  }

  private Rel.Column onlyColumn(Rel.Union rows, Syntax typed) {
    List<Rel.Column> columns = Unions.columns(rows);
    if (columns.size() > 1) {
      throw new Refused(
          typed.at(),
          "This subquery stands for one value, and has %s columns. Select one, or use EXISTS."
              .formatted(columns.size()));
    }
    return columns.isEmpty() ? compilation.newColumn("", REFUSED) : columns.get(0);
  }
}
