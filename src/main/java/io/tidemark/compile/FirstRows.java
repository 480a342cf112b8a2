package io.tidemark.compile;

import static java.util.Objects.requireNonNull;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.sql.Query;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Syntax;
import io.tidemark.sql.Syntax.Kind;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lowers TOP and OFFSET to a filter on a row's number. */
record FirstRows(
    Compilation compilation, Query.@Nullable Top top, Query.@Nullable Ordered ordered) {
  /** Drops a TOP of at least one row, which makes no difference under EXISTS. */
  static Query.Body withoutTop(Query.Body body) {
    if (body instanceof Query.Select select
        && select.top() != null
        && select.top().count().text().matches("[1-9]\\d*")) {
      return new Query.Select(
          select.distinct(),
          null,
          select.items(),
          select.from(),
          select.where(),
          select.groupBy(),
          select.having(),
          select.place());
    }
    return body;
  }

  /**
   * The place of each key of ORDER BY among the columns.
   *
   * @param columns the result's columns. A key that is not among them is appended.
   * @param values binds such a key; null if every key must be a column of the result
   */
  List<Integer> sortedBy(List<Rel.Column> columns, @Nullable ValueBinder values) {
    List<Rel.Column> shown = List.copyOf(columns);
    List<Integer> places = new ArrayList<>();
    for (Syntax sort : ordered == null ? List.<Syntax>of() : ordered.keys()) {
      Syntax key = sort.arg(0);
      int place =
          key.is(Kind.NUMBER) && key.text().matches("\\d{1,4}")
              ? Integer.parseInt(key.text()) - 1
              : named(shown, key);
      if (place < 0 && values != null && !key.is(Kind.NUMBER)) {
        Expr value = values.value(key, ValueBinder.Clause.RESULT);
        if (columns.stream().noneMatch(each -> each.value().equals(value))) {
          columns.add(compilation.newColumn(key.is(Kind.NAME) ? key.text() : "Order", value));
        }
        places.add(columns.stream().map(Rel.Column::value).toList().indexOf(value));
      } else if (place < 0 || place >= shown.size()) {
        compilation.refuse(
            key.at(), "This must be a column of the result. Write its name, or its position.");
        places.add(0);
      } else {
        places.add(place);
      }
    }
    return places;
  }

  private static int named(List<Rel.Column> columns, Syntax key) {
    return IntStream.range(0, columns.size())
        .filter(
            i ->
                key.is(Kind.NAME)
                    && key.args().isEmpty()
                    && columns.get(i).name().equalsIgnoreCase(key.text()))
        .findFirst()
        .orElse(-1);
  }

  /**
   * Keeps the first rows, and of their columns the first {@code width}. The rest were only sorted
   * by.
   */
  Rel.Project of(Rel.Project all, int width, List<Integer> sortedBy) {
    Rel.Project unlimited = new Rel.Project(all.input(), all.columns().subList(0, width), all.at());
    if (top == null && (ordered == null || ordered.offset() == null)) {
      return unlimited;
    }
    boolean sound =
        !all.columns().isEmpty()
            && all.columns().stream().noneMatch(each -> Compilation.isRefused(each.value()));
    Expr number = Typing.number(1);
    return compilation
        .attempt(() -> keeps(number, number))
        .filter(any -> sound)
        .flatMap(any -> compilation.attempt(() -> limited(all, width, sortedBy)))
        .orElse(unlimited);
  }

  private Rel.Project limited(Rel.Project all, int width, List<Integer> sortedBy) {
    List<Rel.Column> columns =
        Rel.Column.map(
            all.columns(), value -> value.is(Op.NULL) ? Typing.nullOf(SqlType.INT) : value);
    List<Expr> sorts = new ArrayList<>();
    for (int place : sortedBy) {
      sorts.add(
          Typing.of(
              Op.SORT,
              requireNonNull(ordered).keys().get(sorts.size()).text(),
              columns.get(place).ref()));
    }
    boolean withTies = top != null && top.withTies();
    if (top != null
        && ((withTies && sorts.isEmpty()) || (ordered != null && ordered.offset() != null))) {
      throw new Refused(
          top.at(), "TOP cannot stand beside OFFSET, and WITH TIES needs ORDER BY. Correct that.");
    }
    Expr ranking =
        Expr.of(Op.WINDOW, withTies ? "RANK" : "ROW_NUMBER").typed(SqlType.BIGINT).placed(all.at());
    Rel.Column number = compilation.newColumn("Row", WindowCalls.over(ranking, sorts, ""));
    Rel.Column count =
        compilation.newColumn(
            "Rows",
            WindowCalls.over(
                WindowCalls.aggregate("COUNT_BIG", Typing.number(1), all.at()), List.of(), ""));
    return new Rel.Project(
        new Rel.Filter(
            new Rel.Window(all.input(), columns, List.of(), List.of(number, count), all.at()),
            keeps(number.ref(), count.ref())),
        columns.stream()
            .limit(width)
            .map(each -> compilation.newColumn(each.name(), each.ref()))
            .toList(),
        all.at());
  }

  private Expr keeps(Expr number, Expr count) {
    if (top != null && top.percent()) {
      // TOP PERCENT rounds up, so a row is kept if those before it are under the percentage.
      Expr before = Typing.of(Op.ARITHMETIC, "-", number, Typing.number(1));
      return Typing.of(
          Op.COMPARE,
          "<",
          Typing.of(Op.ARITHMETIC, "*", before, Typing.number(100)),
          Typing.of(Op.ARITHMETIC, "*", count, literal(top.count(), "100|\\d{0,2}(\\.\\d{0,6})?")));
    } else if (top != null) {
      return Typing.of(Op.COMPARE, "<=", number, count(top.count()));
    }
    Expr skipped = count(requireNonNull(requireNonNull(ordered).offset()));
    Expr after = Typing.of(Op.COMPARE, ">", number, skipped);
    Syntax fetch = ordered.fetch();
    return fetch == null
        ? after
        : Conditions.all(
            after,
            Typing.of(
                Op.COMPARE, "<=", Typing.of(Op.ARITHMETIC, "-", number, skipped), count(fetch)));
  }

  private static Expr count(Syntax typed) {
    return literal(typed, "\\d{1,18}");
  }

  private static Expr literal(Syntax typed, String digits) {
    if (!typed.is(Kind.NUMBER) || !typed.text().matches(digits)) {
      throw new Refused(
          typed.at(),
          "A fact needs a plain number of rows here, or a percentage up to 100. Write one.");
    }
    return Typing.of(Op.NUMBER, typed.text());
  }
}
