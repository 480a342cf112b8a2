package io.tidemark.compile;

import static io.tidemark.compile.Compilation.REFUSED;
import static io.tidemark.compile.Compilation.isRefused;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.sql.Query;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Syntax;
import io.tidemark.sql.Syntax.Kind;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** Binds the expressions of one SELECT over the tables of its FROM clause. */
record SelectBinder(Compilation compilation, Scope scope, IntSupplier ids) {
  /** The select list over the rows, with a {@link Rel.Reduce} between them if it aggregates. */
  Rel.Project project(Query.Select select, Rel rows) {
    List<Rel.Column> items = new ArrayList<>();
    for (Query.Item item : select.items()) {
      if (item.value().is(Kind.STAR)) {
        compilation.attempt(() -> scope.tablesOf(item.value())).orElse(List.of()).stream()
            .flatMap(table -> table.columns().stream())
            .forEach(
                each -> items.add(column(each.name(), each.value().placed(item.value().at()))));
      } else {
        Expr value = compilation.orRefused(() -> Typing.requireValue(bind(item.value(), true)));
        items.add(column(item.name(), value));
      }
    }
    return select.aggregates()
        ? reduced(select, rows, items)
        : new Rel.Project(rows, items, select.at());
  }

  private Rel.Project reduced(Query.Select select, Rel rows, List<Rel.Column> items) {
    Rel.Reduce totals = new Rel.Reduce(rows, keys(select, items), new ArrayList<>(), select.at());
    List<Rel.Column> columns =
        items.stream().map(item -> column(item.name(), over(totals, item.value()))).toList();
    Syntax having = select.having();
    return new Rel.Project(
        having == null ? totals : new Rel.Filter(totals, over(totals, condition(having, true))),
        columns,
        select.at());
  }

  private List<Rel.Column> keys(Query.Select select, List<Rel.Column> items) {
    if (select.distinct() && select.groupBy().isEmpty() && !hasAggregates(select)) {
      return items.stream()
          .filter(item -> !Aggregation.isConstant(item.value()))
          .map(item -> column(item.name(), item.value()))
          .toList();
    }
    if (select.distinct()) {
      compilation.refuse(
          select.at(),
          "DISTINCT over groups is not supported. Remove it, and select every column of GROUP BY.");
    }
    return select.groupBy().stream()
        .map(key -> column(key.is(Kind.NAME) ? key.text() : "Group", groupKey(key)))
        .toList();
  }

  private static boolean hasAggregates(Query.Select select) {
    return select.having() != null
        || select.items().stream().anyMatch(item -> item.value().contains(Kind.AGGREGATE));
  }

  private Expr groupKey(Syntax key) {
    Expr bound = bind(key, false);
    if (isRefused(bound) || !Aggregation.isConstant(bound)) {
      return bound;
    }
    compilation.refuse(
        key.at(),
        "In T-SQL each entry of GROUP BY has a column, and none is a position. Repeat the"
            + " expression.");
    return REFUSED;
  }

  /** The expression over the keys and aggregates of the totals, which gain any that they lack. */
  private Expr over(Rel.Reduce totals, Expr expr) {
    Optional<Rel.Column> known =
        Stream.concat(totals.keys().stream(), totals.aggregates().stream())
            .filter(column -> column.value().equals(expr))
            .findFirst();
    if (isRefused(expr)) {
      return expr;
    } else if (known.isPresent()) {
      return known.get().ref().placed(expr.at());
    } else if (expr.is(Op.AGGREGATE)) {
      totals.aggregates().add(column("", expr));
      return over(totals, expr);
    } else if (expr.is(Op.COLUMN) || expr.is(Op.REF)) {
      // It may be part of a key that has been refused.
      if (totals.keys().stream().noneMatch(key -> isRefused(key.value()))) {
        compilation.refuse(
            expr.at(),
            nameOf(expr)
                + " is neither in GROUP BY nor inside an aggregate. Put it in one of them.");
      }
      return REFUSED;
    }
    Expr node = expr.mapArgs(arg -> over(totals, arg));
    return node.args().contains(REFUSED) ? REFUSED : node;
  }

  private String nameOf(Expr column) {
    return scope.entries().stream()
        .flatMap(entry -> entry.columns().stream())
        .filter(each -> each.value().equals(column))
        .findFirst()
        .orElseThrow()
        .name();
  }

  private Rel.Column column(String name, Expr value) {
    return new Rel.Column(ids.getAsInt(), name, value);
  }

  Expr condition(Syntax typed, boolean mayAggregate) {
    return compilation.orRefused(() -> Typing.requireCondition(bind(typed, mayAggregate)));
  }

  Expr bind(Syntax written, boolean mayAggregate) {
    Syntax typed = written.is(Kind.CALL) ? compilation.session.spelledOut(written) : written;
    return switch (typed.kind()) {
      case NAME -> compilation.orRefused(() -> scope.resolve(typed));
      case AGGREGATE -> compilation.orRefused(() -> aggregate(typed, mayAggregate));
      // These are among the obstacles that the text alone shows.
      case STAR, SORT, KEYWORD, SUBQUERY, OVER, WITHIN_GROUP, GROUPING -> REFUSED;
      default -> {
        List<Expr> args = typed.args().stream().map(arg -> bind(arg, mayAggregate)).toList();
        Expr node = Expr.of(Op.valueOf(typed.kind().name()), typed.text(), args);
        yield compilation.isRefusedAt(typed.at()) && typed.is(Kind.CALL)
            ? REFUSED
            : compilation.typer.typed(node.typed(typed.type()).placed(typed.at()));
      }
    };
  }

  private Expr aggregate(Syntax call, boolean allowed) {
    if (!allowed) {
      throw new Refused(
          call.at(),
          "An aggregate belongs in the select list or HAVING of the outermost SELECT, and not"
              + " inside another. Move it there.");
    }
    Expr value = Typing.requireValue(bind(call.arg(0), false));
    SqlType type = Types.ofColumn(value.type());
    Expr count =
        Expr.of(Op.AGGREGATE, call.text(), value)
            .placed(call.at())
            .typed(Types.ofSum(call.text().startsWith("COUNT_BIG") ? SqlType.BIGINT : SqlType.INT));
    if (isRefused(value) || call.text().startsWith("COUNT")) {
      return isRefused(value) ? REFUSED : count;
    }
    Expr total = count.typed(call.text().matches("(SUM|AVG).*") ? Types.ofSum(type) : type);
    return call.text().startsWith("AVG") && type.number()
        ? total.typed(Hazards.average(total, count).type())
        : total;
  }
}
