package io.tidemark.acceptance;

import static io.tidemark.acceptance.Spelling.either;
import static io.tidemark.acceptance.Spelling.inOracle;
import static io.tidemark.acceptance.Spelling.oracle;
import static java.util.stream.Collectors.joining;

import io.tidemark.acceptance.RandomExpressions.Operand;
import io.tidemark.acceptance.RandomJoins.Relation;
import io.tidemark.acceptance.RandomSchema.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The parts of a random query that are not linear. None hangs on an order that SQL leaves open, and
 * none sorts text.
 */
record RandomLayers(Dice dice, RandomJoins joins, int depth) {
  private static final List<Kind> SORTED = List.of(Kind.INTEGER, Kind.DECIMAL, Kind.DATE);

  boolean wantsOne(int nesting) {
    return nesting < depth && dice.oneIn(nesting == 0 ? 2 : 3);
  }

  /** A derived table. */
  Relation table(int nesting) {
    return named(dice.oneIn(12) ? values() : body(nesting, List.of()));
  }

  /** A full join, a cross join or an APPLY. */
  Relation joined(Relation left, int nesting) {
    if (dice.oneIn(2)) {
      Relation right = named(body(nesting, List.of(left)));
      return left.with(
          right,
          dice.oneIn(2)
              ? left.sql() + either(" CROSS APPLY ", " CROSS JOIN LATERAL ") + right.sql()
              : left.sql()
                  + either(" OUTER APPLY ", " LEFT JOIN LATERAL ")
                  + right.sql()
                  + either("", " ON true"));
    }
    Relation right = dice.oneIn(2) ? joins.table() : table(nesting);
    if (dice.oneIn(4)) {
      return left.with(right, left.sql() + " CROSS JOIN " + right.sql());
    }
    // PostgreSQL needs an equality of two columns here.
    String on =
        "%s = %s"
            .formatted(
                left.columns().get(0).sql(), dice.pick(of(right).operands(Kind.INTEGER)).sql());
    Relation both = left.with(right, left.sql() + " FULL JOIN " + right.sql() + " ON " + on);
    return new Relation(
        both.sql(), inNoOneTable(both.columns()), true, 2 * both.branches(), 2 * both.uses());
  }

  /** A condition with a subquery, as a relation without columns. */
  Relation condition(Relation rows, List<Relation> around, int nesting) {
    List<Relation> outer =
        dice.oneIn(4)
            ? List.of()
            : !around.isEmpty() && dice.oneIn(3) ? List.of(rows, around.get(0)) : List.of(rows);
    Relation from = from(nesting, outer);
    List<String> sides = joins.keys(rows, from);
    Operand total = of(from).total();
    String select = "(SELECT " + sides.get(1) + from.sql() + ")";
    String not = dice.pick("", "NOT ");
    String condition =
        switch (dice.below(5)) {
          case 0 -> not + "EXISTS " + select;
          case 1 -> sides.get(0) + " " + not + "IN " + select;
          case 2 ->
              "%s(%s%s%s (SELECT %s%s))"
                  .formatted(
                      not,
                      number(rows),
                      of(rows).comparison(Kind.INTEGER),
                      dice.pick("ANY", "ALL"),
                      number(from),
                      from.sql());
          default ->
              number(rows)
                  + of(rows).comparison(Kind.INTEGER)
                  + "(SELECT "
                  + total.sql()
                  + from.sql()
                  + ")";
        };
    // Its own tables can be copied for NULLs, and the outer ones for their values.
    return new Relation(
        dice.oneIn(4) ? "(" + condition + " OR " + of(rows).condition(0) + ")" : condition,
        List.of(),
        false,
        1,
        from.uses() + 1);
  }

  /** A SELECT whose columns are {@code c0..}, of which the first is an integer. */
  Relation body(int nesting, List<Relation> around) {
    Relation from = from(nesting, around);
    return switch (dice.below(10)) {
      case 0, 1 -> grouped(from);
      case 2 -> set(from, from(nesting, dice.oneIn(2) ? around : List.of()));
      case 3, 4 -> windowed(from);
      case 5 -> first(from);
      case 6 -> withValue(from, from(nesting + 1, dice.oneIn(4) ? List.of() : List.of(from)));
      case 7 -> Spelling.isOnBabelfish() ? grouped(from) : pivoted(from);
      case 8 -> everyColumnOf(dice.oneIn(2) ? grouped(from) : windowed(from));
      default ->
          select(dice.pick("", "DISTINCT "), items(from, kinds(List.of(Kind.values()))), from, "");
    };
  }

  private Relation from(int nesting, List<Relation> around) {
    return joins.fromAndWhere(dice.pick(List.of(1, 1, 1, 2)), nesting, false, around);
  }

  private Relation values() {
    List<Kind> kinds = kinds(SORTED);
    String rows =
        String.join(
            ", ",
            dice.several(
                1,
                3,
                () ->
                    kinds.stream()
                        .map(new RandomExpressions(dice, List.of())::constant)
                        .collect(joining(", ", "(", ")"))));
    List<Operand> columns =
        IntStream.range(0, kinds.size())
            .mapToObj(i -> new Operand("v.c" + i, kinds.get(i), false))
            .toList();
    String names = IntStream.range(0, kinds.size()).mapToObj(i -> "c" + i).collect(joining(", "));
    Relation numbered = joins.table();
    return select(
        "",
        columns,
        numbered.spelled(
            " FROM (VALUES %s) v (%s), %s WHERE %s = 1"
                .formatted(rows, names, numbered.sql(), numbered.columns().get(0).sql())),
        "");
  }

  private Relation grouped(Relation from) {
    RandomExpressions values = of(from);
    List<Operand> keys = dice.several(0, 2, values::operand).stream().distinct().toList();
    List<Operand> items =
        new ArrayList<>(List.of(new Operand(values.aggregate(Kind.INTEGER), Kind.INTEGER, false)));
    items.addAll(keys);
    items.add(values.total());
    String list = keys.stream().map(Operand::sql).collect(joining(", "));
    boolean subtotals = !keys.isEmpty() && dice.oneIn(4);
    String having =
        dice.oneIn(4) ? new RandomExpressions(dice, List.of(values.total())).condition(0) : "1 = 1";
    return select(
        "",
        items,
        from,
        (keys.isEmpty()
                ? ""
                : " GROUP BY "
                    + (subtotals
                        ? dice.pick("ROLLUP", "CUBE", "GROUPING SETS") + " (" + list + ")"
                        : list))
            // SQL Server has no grand total of no rows.
            + (subtotals
                ? " HAVING COUNT(*) > 0 AND " + having
                : having.equals("1 = 1") ? "" : " HAVING " + having));
  }

  private Relation pivoted(Relation from) {
    Relation rows =
        select("", items(from, List.of(Kind.INTEGER, Kind.INTEGER, dice.pick(SORTED))), from, "");
    String function = dice.pick("MAX", "MIN", "COUNT");
    IntFunction<Operand> column =
        key ->
            new Operand(
                either("[" + key + "]", function + "(c0) FILTER (WHERE c1 = " + key + ")"),
                Kind.INTEGER,
                false);
    return select(
        "",
        List.of(
            column.apply(1),
            column.apply(2),
            new Operand("p.c2", rows.columns().get(2).kind(), false)),
        rows.spelled(" FROM (" + rows.sql() + ")"),
        either(" s PIVOT (" + function + "(c0) FOR c1 IN ([1], [2])) p", " p GROUP BY p.c2"));
  }

  private Relation everyColumnOf(Relation body) {
    return body.spelled("SELECT * FROM (" + body.sql() + ") " + joins.alias());
  }

  private Relation set(Relation first, Relation second) {
    List<Kind> kinds = kinds(List.of(Kind.values()));
    Relation left = select("", items(first, kinds), first, "");
    Relation right = select("", items(second, kinds), second, "");
    return new Relation(
        left.sql() + dice.pick(" UNION ", " EXCEPT ", " INTERSECT ") + right.sql(),
        left.columns(),
        false,
        1,
        left.uses() + right.uses());
  }

  private Relation windowed(Relation from) {
    String value = dice.pick(of(from).operands(Kind.INTEGER)).sql();
    Operand other =
        dice.pick(from.columns().stream().filter(each -> SORTED.contains(each.kind())).toList());
    List<Operand> items = new ArrayList<>(List.of(new Operand(value, Kind.INTEGER, false), other));
    String partition = dice.oneIn(4) ? "" : "PARTITION BY " + of(from).operand().sql();
    boolean byRow = dice.oneIn(2);
    // Rows that tie must then be equal.
    String order =
        order(byRow ? Stream.of(other.sql(), value).distinct().toList() : List.of(other.sql()));
    if (!byRow) {
      items.addAll(items(from, kinds(List.of(Kind.values()))));
    }
    String call =
        byRow
            ? dice.pick(
                "ROW_NUMBER() OVER (%2$s %3$s)",
                "NTILE(2) OVER (%2$s %3$s)",
                "LAG(%1$s) OVER (%2$s %3$s)",
                "FIRST_VALUE(%1$s) OVER (%2$s %3$s)",
                "SUM(%1$s) OVER (%2$s %3$s ROWS 1 PRECEDING)")
            : dice.pick(
                "RANK() OVER (%2$s %3$s)",
                "DENSE_RANK() OVER (%2$s %3$s)",
                "SUM(%1$s) OVER (%2$s %3$s)",
                "COUNT(%1$s) OVER (%2$s)",
                "MAX(%1$s) OVER (%2$s)");
    items.add(
        new Operand(
            inOracle("CAST(? AS bigint)", call.formatted(value, partition, order)),
            Kind.INTEGER,
            false));
    return select("", items, from, "");
  }

  private Relation first(Relation from) {
    List<Operand> items = items(from, kinds(SORTED));
    int count = dice.between(1, 4);
    String order =
        " " + order(IntStream.rangeClosed(1, items.size()).mapToObj(String::valueOf).toList());
    // Babelfish has neither WITH TIES nor PERCENT.
    return switch (Spelling.isOnBabelfish() ? dice.pick(List.of(0, 3)) : dice.below(5)) {
      case 0 ->
          select("", items, from, order + " OFFSET 1 ROWS FETCH NEXT " + count + " ROWS ONLY");
      case 1 ->
          select(
              either("TOP (" + count + ") WITH TIES ", ""),
              items,
              from,
              " " + order(List.of("1")) + either("", " FETCH FIRST " + count + " ROWS WITH TIES"));
      case 2 ->
          select(
              either("TOP (25) PERCENT ", ""),
              items,
              from,
              order + either("", " LIMIT (SELECT (COUNT(*) + 3) / 4" + oracle(from.sql()) + ")"));
      default ->
          select(
              either("TOP (" + count + ") ", ""),
              items,
              from,
              order + either("", " LIMIT " + count));
    };
  }

  private Relation withValue(Relation from, Relation inner) {
    List<Operand> items = new ArrayList<>(items(from, kinds(List.of(Kind.values()))));
    Operand total = of(inner).total();
    String least =
        "(SELECT %s%s%s %s%s)"
            .formatted(
                either("TOP (1) ", ""),
                dice.pick(of(inner).operands(Kind.INTEGER)).sql(),
                inner.sql(),
                order(List.of("1")),
                either("", " LIMIT 1"));
    items.add(
        dice.oneIn(3)
            ? new Operand(least, Kind.INTEGER, false)
            : new Operand("(SELECT " + total.sql() + inner.sql() + ")", total.kind(), false));
    Relation select = select("", items, from, "");
    return new Relation(
        select.sql(), select.columns(), false, select.branches(), select.uses() + inner.uses() + 1);
  }

  /** T-SQL has NULL below every value. */
  private String order(List<String> keys) {
    return keys.stream()
        .map(
            key ->
                key
                    + (dice.oneIn(2)
                        ? either("", " NULLS FIRST")
                        : " DESC" + either("", " NULLS LAST")))
        .collect(joining(", ", "ORDER BY ", ""));
  }

  private List<Kind> kinds(List<Kind> among) {
    return Stream.concat(
            Stream.of(Kind.INTEGER), dice.several(0, 2, () -> dice.pick(among)).stream())
        .toList();
  }

  private List<Operand> items(Relation from, List<Kind> kinds) {
    return kinds.stream().map(kind -> joins.item(from, kind)).toList();
  }

  private String number(Relation rows) {
    return dice.pick(
            rows.columns().stream()
                .filter(each -> each.kind() == Kind.INTEGER || each.kind() == Kind.DECIMAL)
                .toList())
        .sql();
  }

  private static Relation select(String start, List<Operand> items, Relation from, String end) {
    String list =
        IntStream.range(0, items.size())
            .mapToObj(i -> items.get(i).sql() + " AS c" + i)
            .collect(joining(", "));
    return new Relation(
        "SELECT " + start + list + from.sql() + end, items, false, from.branches(), from.uses());
  }

  private Relation named(Relation body) {
    String alias = joins.alias();
    List<Operand> columns =
        IntStream.range(0, body.columns().size())
            .mapToObj(i -> new Operand(alias + ".c" + i, body.columns().get(i).kind(), false))
            .toList();
    return new Relation(
        "(" + body.sql() + ") " + alias, columns, false, body.branches(), body.uses());
  }

  private static List<Operand> inNoOneTable(List<Operand> columns) {
    return columns.stream().map(each -> new Operand(each.sql(), each.kind(), false)).toList();
  }

  private RandomExpressions of(Relation rows) {
    return new RandomExpressions(dice, rows.columns());
  }
}
