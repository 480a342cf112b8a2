package io.tidemark.compile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import io.tidemark.ir.Subquery;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.model.TableName;
import io.tidemark.tsql.SqlWriter;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * Writes a {@link Rel} as one query over the source's own tables, for a source that does not speak
 * T-SQL.
 */
public final class PlainQuery {
  private final Compilation compilation;
  private final Spelling spelling;
  private final SqlWriter writer;

  /** The SQL of each parameter's argument, by the parameter's id. */
  private final Map<String, String> arguments = new HashMap<>();

  private int subqueries;

  /** How the source spells names and expressions. */
  public interface Spelling {
    String table(TableName name);

    String column(String name);

    /** The moment that stands for the clock. */
    String now();

    SqlWriter writer(Function<Expr, String> column);
  }

  PlainQuery(Compilation compilation, Spelling spelling) {
    this.compilation = compilation;
    this.spelling = spelling;
    this.writer = spelling.writer(this::leaf);
  }

  /** The query's SQL, with the names that the user gave its columns. */
  String of(Rel.Union query) {
    return Unions.columns(query).stream()
        .map(column -> "r" + column.id() + " AS " + spelling.column(column.name()))
        .collect(joining(", ", "SELECT ", " FROM " + from(query)));
  }

  private String leaf(Expr leaf) {
    return switch (leaf.op()) {
      case REF -> arguments.getOrDefault(leaf.text(), "r" + leaf.text());
      case SUBQUERY -> subquery(leaf);
      case NOW -> spelling.now();
      default -> "t" + leaf.input() + "." + spelling.column(leaf.text());
    };
  }

  private String subquery(Expr use) {
    Subquery subquery = compilation.subquery(use);
    for (Rel.Column parameter : subquery.given(use)) {
      arguments.put(parameter.ref().text(), "(" + writer.write(parameter.value()) + ")");
    }
    String rows = from(subquery.rows());
    return switch (subquery.kind()) {
      case ROWS -> rows;
      case VALUE -> "(SELECT r%s FROM %s)".formatted(subquery.columns().get(0).id(), rows);
      case EXISTS -> "EXISTS (SELECT 1 FROM %s)".formatted(rows);
      case ANY -> any(requireNonNull(subquery.test()), rows);
    };
  }

  private String any(Expr test, String rows) {
    SqlType left = test.arg(0).type();
    SqlType right = test.arg(1).type();
    // PostgreSQL hashes the rows once for IN, and would scan them for each outer row otherwise.
    if (test.text().equals("=")
        && (left.name().equals(right.name())
            || (left.exactNumber() && right.exactNumber())
            || left.is(Family.TEXT))) {
      return "(%s IN (SELECT %s FROM %s))"
          .formatted(writer.side(test, 0), writer.side(test, 1), rows);
    }
    return "(true = ANY (SELECT %s FROM %s))".formatted(writer.write(test), rows);
  }

  private String union(Rel.Union union) {
    return union.inputs().stream()
        .map(input -> select(input, union))
        .collect(joining(" UNION ALL "));
  }

  private String select(Rel.Project project, Rel.Union union) {
    StringJoiner list = new StringJoiner(", ");
    for (int i = 0; i < project.columns().size(); i++) {
      int index = i;
      SqlType type =
          Types.common(
              union.inputs().stream()
                  .map(each -> each.columns().get(index).value().type())
                  .toList());
      Expr value = project.columns().get(i).value();
      String sql = writer.write(value.type().equals(type) ? value : Typing.cast(value, type));
      // A constant goes into a subquery. PostgreSQL would otherwise divide by a constant zero while
      // it plans, even under a CASE that prevents that.
      list.add(
          "%s AS r%s"
              .formatted(
                  value.isConstant() ? "(SELECT " + sql + ")" : sql,
                  project.columns().get(i).id()));
    }
    return "SELECT " + list + rows(project.input());
  }

  private String rows(Rel rel) {
    return rel instanceof Rel.Filter filter
        ? " FROM " + from(filter.input()) + " WHERE " + writer.write(filter.condition())
        : " FROM " + from(rel);
  }

  private String from(Rel rel) {
    if (rel instanceof Rel.Get get) {
      return spelling.table(compilation.uses.get(get.use()).name()) + " t" + get.use();
    } else if (rel instanceof Rel.Join join) {
      return "(%s CROSS JOIN %s)".formatted(from(join.left()), from(join.right()));
    } else if (rel instanceof Rel.LeftJoin join) {
      return joined(join.required(), "LEFT JOIN", join.optional(), join.on());
    } else if (rel instanceof Rel.Filter filter && filter.input() instanceof Rel.Join join) {
      return joined(join.left(), "JOIN", join.right(), filter.condition());
    } else if (rel instanceof Rel.Filter filter) {
      return joined(filter.input(), "JOIN", compilation.numbers(1, 0), filter.condition());
    } else if (rel instanceof Rel.Apply apply) {
      return "(%s %sJOIN LATERAL %s ON true)"
          .formatted(from(apply.input()), apply.outer() ? "LEFT " : "", subquery(apply.subquery()));
    }
    String query;
    if (rel instanceof Rel.Numbers numbers) {
      query =
          "SELECT generate_series(1, %s) AS r%s".formatted(numbers.count(), numbers.column().id());
    } else if (rel instanceof Rel.Window window) {
      query = window(window);
    } else {
      query = rel instanceof Rel.Reduce reduce ? totals(reduce) : union((Rel.Union) rel);
    }
    return "(" + query + ") s" + subqueries++;
  }

  private String joined(Rel left, String join, Rel right, Expr on) {
    return "(%s %s %s ON %s)".formatted(from(left), join, from(right), writer.write(on));
  }

  private String window(Rel.Window window) {
    return "SELECT *, %s FROM (SELECT %s%s) w"
        .formatted(
            window.calls().stream()
                .map(call -> named(window.partitioned(call.value()), call))
                .collect(joining(", ")),
            window.columns().stream()
                .map(column -> named(column.value(), column))
                .collect(joining(", ")),
            rows(window.input()));
  }

  private String totals(Rel.Reduce reduce) {
    StringJoiner below = new StringJoiner(", ").setEmptyValue("1 AS one");
    StringJoiner list = new StringJoiner(", ").setEmptyValue("1 AS one");
    StringJoiner groups = new StringJoiner(", ", " GROUP BY ", "").setEmptyValue("");
    for (Rel.Column key : reduce.keys()) {
      Expr ref = key.ref();
      below.add(named(key.value(), key));
      boolean text = ref.type().is(Family.TEXT);
      groups.add(text ? writer.grouped(ref) : writer.write(ref));
      list.add(named(text ? Expr.of(Op.AGGREGATE, Expr.ANY, ref).typed(ref.type()) : ref, key));
    }
    for (Rel.Column total : reduce.aggregates()) {
      Expr argument = total.value().arg(0);
      // T-SQL sums a real as a float.
      Expr value =
          total.value().type().equals(SqlType.FLOAT)
              ? Typing.cast(argument, SqlType.FLOAT)
              : argument;
      below.add(named(value, total));
      list.add(named(aggregate(total.value(), total.with(value).ref()), total));
    }
    return "SELECT %s FROM (SELECT %s%s) g%s HAVING true"
        .formatted(list, below, rows(reduce.input()), groups);
  }

  private static Expr aggregate(Expr call, Expr value) {
    String text = call.text();
    if (!text.startsWith("AVG")) {
      return Expr.of(Op.AGGREGATE, text.replace("_BIG", ""), value).typed(call.type());
    }
    Expr sum =
        Expr.of(Op.AGGREGATE, text.replace("AVG", "SUM"), value)
            .typed(Types.ofSum(Types.ofColumn(value.type())));
    Expr count =
        Expr.of(Op.AGGREGATE, text.replace("AVG", "COUNT"), value).typed(Types.ofSum(SqlType.INT));
    return Hazards.average(sum, count);
  }

  private String named(Expr value, Rel.Column column) {
    return writer.write(value) + " AS r" + column.id();
  }
}
