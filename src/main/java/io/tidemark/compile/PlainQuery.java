package io.tidemark.compile;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.model.TableName;
import io.tidemark.tsql.SqlWriter;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/** Writes a {@link Rel} over the source's own tables, operator by operator. */
public final class PlainQuery {
  private final List<SourceSchema.Table> uses;
  private final Spelling spelling;
  private final SqlWriter writer;
  private int subqueries;

  /** How the source has its names and expressions written. */
  public interface Spelling {
    String table(TableName name);

    String column(String name);

    SqlWriter writer(Function<Expr, String> column);
  }

  PlainQuery(List<SourceSchema.Table> uses, Spelling spelling) {
    this.uses = uses;
    this.spelling = spelling;
    this.writer =
        spelling.writer(
            leaf ->
                leaf.is(Op.REF)
                    ? "r" + leaf.text()
                    : "t" + leaf.input() + "." + spelling.column(leaf.text()));
  }

  String of(Rel.Union union) {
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
      // The server would divide by a constant zero at once, even under a CASE that spares it.
      list.add(
          "%s AS r%s"
              .formatted(
                  Aggregation.isConstant(value) ? "(SELECT " + sql + ")" : sql,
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
      return spelling.table(uses.get(get.use()).name()) + " t" + get.use();
    } else if (rel instanceof Rel.Join join) {
      return "(%s CROSS JOIN %s)".formatted(from(join.left()), from(join.right()));
    } else if (rel instanceof Rel.LeftJoin join) {
      return joined(join.required(), "LEFT JOIN", join.optional(), join.on());
    } else if (rel instanceof Rel.Filter filter && filter.input() instanceof Rel.Join join) {
      return joined(join.left(), "JOIN", join.right(), filter.condition());
    }
    String query = rel instanceof Rel.Reduce reduce ? totals(reduce) : of((Rel.Union) rel);
    return "(" + query + ") s" + subqueries++;
  }

  private String joined(Rel left, String join, Rel right, Expr on) {
    return "(%s %s %s ON %s)".formatted(from(left), join, from(right), writer.write(on));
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
    return "SELECT %s FROM (SELECT %s%s) g%s".formatted(list, below, rows(reduce.input()), groups);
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
