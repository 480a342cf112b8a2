package io.tidemark.delta;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Node;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.SqlType;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.tsql.SqlWriter;
import io.tidemark.tsql.Types;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The SQL of a finish, level by level. Each level gives the columns {@code k0..} in the form that a
 * hidden table has them in, so the next reads them as a join would.
 *
 * <p><b>Rule.</b> A level is one SELECT over the one before. A group that stands for several rows
 * is repeated.
 *
 * <p><b>State.</b> None.
 *
 * <p><b>Cost.</b> One pass over the totals that it is given, and a sort for each order of a window.
 *
 * @param fact the name in a failure's message. If it is null, a group that would fail is left out.
 * @param apart a column that every group and window is also split by, such as the source's name; or
 *     null. Every level passes it on.
 * @param now the SQL of the moment that stands for the clock
 */
public record StepQuery(
    Dialect dialect, @Nullable TableName fact, @Nullable String apart, String now) {
  /** The column that says how many rows one of {@link #weighted} stands for. */
  static final String COPIES = "m0";

  /** A query for the rows that the last step gives. */
  public String rows(Node.Finish finish, String totals) {
    return rows(finish, finish.steps().size(), totals);
  }

  /** A query for the rows after the first {@code steps} steps. */
  public String rows(Node.Finish finish, int steps, String totals) {
    String rows =
        finish.parts().stream().map(part -> repeated(part, totals)).collect(joining(" UNION ALL "));
    for (Node.Step step : finish.steps().subList(0, steps)) {
      rows = select(step.select(), step.groups(), null, rows);
    }
    return rows;
  }

  /**
   * Like {@link #rows}, but gives equal rows once, with their number in {@link #COPIES}. The finish
   * must have one part.
   */
  String weighted(Node.Finish finish, String totals) {
    Node.Part part = finish.parts().get(0);
    return finish.steps().isEmpty() && part.copies() != null
        ? select(part, true, part.copies(), totals)
        : "SELECT r.*, 1 AS %s FROM (%s) r".formatted(COPIES, rows(finish, totals));
  }

  private String repeated(Node.Part part, String totals) {
    String groups =
        writer().repeatsExtremes() || part.where() != null
            ? select(part, true, part.copies(), totals)
            : withOneSpelling(part, part.copies(), totals);
    if (part.copies() == null) {
      return groups;
    }
    return "SELECT %s FROM (%s) g %s"
        .formatted(
            list(part, i -> "g.k" + i),
            groups,
            WarehouseDialect.of(dialect).repeated("g." + COPIES));
  }

  /**
   * SQL Server's MIN of 'a' and 'A' is whichever it meets first. A layer must get the same result
   * each time, so a window first gives all rows of the group one spelling.
   */
  private String withOneSpelling(Node.Part part, @Nullable Expr copies, String from) {
    Map<Expr, Expr> picked = new LinkedHashMap<>();
    StringJoiner list = new StringJoiner(", ").add("t.*");
    for (Expr call : part.expressions().flatMap(Expr::nodes).distinct().toList()) {
      if (call.is(Op.AGGREGATE) && call.text().matches("MIN|MAX") && call.type().folds()) {
        Expr column = call.nodes().filter(node -> node.is(Op.STORED)).findFirst().orElseThrow();
        String name = "e" + picked.size();
        picked.put(
            call,
            call.replaced(
                node -> node.is(Op.STORED) ? Expr.stored(Expr.NO_INPUT, name, node.type()) : null));
        list.add(
            "FIRST_VALUE(%1$s) OVER (%2$sORDER BY CASE WHEN %1$s IS NULL THEN 1 ELSE 0 END, %3$s%4$s, %1$s ROWS UNBOUNDED PRECEDING) AS %5$s"
                .formatted(
                    column.text(),
                    terms(part, this::groups).isEmpty()
                        ? ""
                        : "PARTITION BY " + terms(part, this::groups) + " ",
                    writer().grouped(call.arg(0)),
                    call.text().equals("MAX") ? " DESC" : "",
                    name));
      }
    }
    return picked.isEmpty()
        ? select(part, true, copies, from)
        : select(
            part.map(expr -> expr.replaced(picked::get)),
            true,
            copies,
            "SELECT %s FROM (%s) t".formatted(list, from));
  }

  private String select(Node.Part part, boolean groups, @Nullable Expr copies, String from) {
    String list =
        list(part, i -> stored(part.values().get(i)) + " AS k" + i)
            + (copies == null ? "" : ", " + sql(copies) + " AS " + COPIES);
    return "SELECT %s FROM (%s) t%s"
        .formatted(
            list,
            from,
            groups
                ? grouping(part, this::groups)
                : clause(" WHERE ", part.where(), part.failures()));
  }

  private String list(Node.Part part, IntFunction<String> column) {
    StringJoiner list = new StringJoiner(", ").setEmptyValue("1 AS one");
    IntStream.range(0, part.values().size()).mapToObj(column).forEach(list::add);
    Optional.ofNullable(apart).ifPresent(list::add);
    return list.toString();
  }

  Stream<String> groups(Expr key) {
    return Stream.of(key.type().folds() ? writer().grouped(key) : sql(key));
  }

  /** What follows FROM in a SELECT that groups by each key's terms. */
  String grouping(Node.Part part, Function<Expr, Stream<String>> terms) {
    String groups = terms(part, terms);
    return clause(" WHERE ", part.where(), List.of())
        + (groups.isEmpty() ? "" : " GROUP BY " + groups)
        + clause(" HAVING ", part.having(), part.failures());
  }

  private String terms(Node.Part part, Function<Expr, Stream<String>> ofKey) {
    return Stream.concat(part.groupBy().stream().flatMap(ofKey), Stream.ofNullable(apart))
        .distinct()
        .collect(joining(", "));
  }

  /**
   * A WHERE or HAVING that also raises the failures. A view cannot throw, so it casts the message
   * to an int, and the server's error quotes it.
   */
  private String clause(String keyword, @Nullable Expr condition, List<Node.Failure> failures) {
    if (failures.isEmpty()) {
      return condition == null ? "" : keyword + sql(condition);
    }
    String why = reason(failures);
    return "%sCASE WHEN %s IS NOT NULL THEN 0 WHEN %s THEN 1 END = 1"
        .formatted(
            keyword,
            fact == null ? why : "CAST(" + why + " AS int)",
            condition == null ? "1 = 1" : sql(condition));
  }

  /** SQL for the message of the first failure whose condition holds, or NULL. */
  String reason(List<Node.Failure> failures) {
    return failures.stream()
        .map(
            each ->
                "WHEN %s THEN %s"
                    .formatted(sql(each.condition()), dialect.literal(fact + " " + each.why())))
        .collect(joining(" ", "CASE ", " END"));
  }

  private String stored(Expr value) {
    return value.is(Op.STORED)
        ? sql(value)
        : asStored(dialect, sql(value), Types.ofColumn(value.type()).valueType().orElseThrow());
  }

  static String asStored(Dialect dialect, String value, ValueType type) {
    return type.kind() == ValueType.Kind.TEXT
        ? dialect.asKey(value, type)
        : "CAST(%s AS %s)".formatted(value, dialect.typeName(type.roomy()));
  }

  public String sql(Expr expr) {
    if (apart == null || !expr.is(Op.OVER)) {
      return writer().write(expr);
    }
    List<Expr> args = new ArrayList<>(expr.args());
    args.add(1, Expr.stored(Expr.NO_INPUT, apart, SqlType.BIGINT));
    return writer().write(expr.withArgs(args));
  }

  private SqlWriter writer() {
    return dialect.writer(leaf -> leaf.is(Op.NOW) ? now : SqlWriter.stored(leaf));
  }
}
