package io.tidemark.compile;

import static io.tidemark.compile.Compilation.REFUSED;
import static io.tidemark.compile.Compilation.isRefused;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.Rel;
import io.tidemark.model.SqlType;
import io.tidemark.sql.Query;
import io.tidemark.sql.Refused;
import io.tidemark.sql.SqlFunctions;
import io.tidemark.sql.Syntax;
import io.tidemark.sql.Syntax.Kind;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Rel.Reduce} of one SELECT. For ROLLUP, CUBE and GROUPING SETS each row is joined to
 * the number of each set, and has NULL for the keys that this set lacks.
 */
final class Groups {
  /** Each source row is counted once for each set, so their number is bounded. */
  private static final int MAX_SETS = 256;

  private final Compilation compilation;
  private final ValueBinder values;
  private final Function<Expr, String> nameOf;
  private final Map<Expr, Rel.Column> keys = new LinkedHashMap<>();
  private final Map<Expr, String> names = new HashMap<>();
  private final List<Rel.Column> aggregates = new ArrayList<>();
  private final List<List<Expr>> sets;
  private final Rel.@Nullable Numbers numbers;
  private final Rel.@Nullable Column set;

  Groups(
      Compilation compilation,
      ValueBinder values,
      Function<Expr, String> nameOf,
      Query.Select select) {
    this.compilation = compilation;
    this.values = values;
    this.nameOf = nameOf;
    List<List<Expr>> all = List.of(List.of());
    for (Syntax entry : select.groupBy()) {
      all = product(all, setsOf(entry), entry);
    }
    this.sets = all;
    this.numbers = all.size() > 1 ? compilation.numbers(all.size(), select.at()) : null;
    for (Expr key : all.stream().flatMap(List::stream).distinct().toList()) {
      Expr value =
          numbers == null || isRefused(key) || all.stream().allMatch(each -> each.contains(key))
              ? key
              : Typing.onlyIf(isAmongSetsWith(key, numbers.column().ref()), key).placed(key.at());
      keys.put(key, compilation.newColumn(names.getOrDefault(key, "Group"), value));
    }
    this.set =
        numbers != null || (keys.isEmpty() && !select.groupBy().isEmpty())
            ? compilation.newColumn(
                "GroupingSet", numbers == null ? Typing.number(1) : numbers.column().ref())
            : null;
  }

  static Expr callOfGrouping(Expr call, ValueBinder.Clause clause) {
    boolean single = call.calls("GROUPING");
    if (clause == ValueBinder.Clause.ROWS
        || call.args().isEmpty()
        || call.args().size() > (single ? 1 : Integer.SIZE - 2)) {
      throw notAKey(call);
    }
    return call.typed(single ? SqlType.TINYINT : SqlType.INT);
  }

  static boolean isOverGroups(Expr node) {
    return node.is(Op.AGGREGATE) || (node.is(Op.CALL) && SqlFunctions.isGrouping(node.text()));
  }

  /** Call it when every expression has been through {@link #over}. */
  Rel.Reduce reduce(Rel rows, int at) {
    return new Rel.Reduce(
        numbers == null ? rows : new Rel.Join(rows, numbers, at),
        Stream.concat(keys.values().stream(), Stream.ofNullable(set)).toList(),
        List.copyOf(aggregates),
        at);
  }

  private List<List<Expr>> setsOf(Syntax entry) {
    if (!entry.is(Kind.GROUPING) || entry.text().isEmpty()) {
      return List.of(keysOf(entry));
    } else if (entry.text().equals("GROUPING SETS")) {
      return entry.args().stream().flatMap(each -> setsOf(each).stream()).toList();
    }
    List<List<Expr>> parts = entry.args().stream().map(this::keysOf).toList();
    if (entry.text().equals("ROLLUP")) {
      return IntStream.rangeClosed(0, parts.size())
          .mapToObj(
              dropped ->
                  parts.stream()
                      .limit((long) parts.size() - dropped)
                      .flatMap(List::stream)
                      .toList())
          .toList();
    }
    List<List<Expr>> cube = List.of(List.of());
    for (List<Expr> part : parts) {
      cube = product(cube, List.of(part, List.of()), entry);
    }
    return cube;
  }

  private static List<List<Expr>> product(
      List<List<Expr>> some, List<List<Expr>> others, Syntax entry) {
    if (some.size() * others.size() > MAX_SETS) {
      throw new Compilation.Fatal(
          entry.at(),
          "A fact has at most %s grouping sets. List those that you need in GROUPING SETS."
              .formatted(MAX_SETS));
    }
    return some.stream()
        .flatMap(
            one ->
                others.stream().map(other -> Stream.concat(one.stream(), other.stream()).toList()))
        .toList();
  }

  private List<Expr> keysOf(Syntax entry) {
    if (entry.is(Kind.GROUPING) && entry.text().isEmpty()) {
      return entry.args().stream().flatMap(each -> keysOf(each).stream()).toList();
    }
    Expr key = values.bind(entry, ValueBinder.Clause.ROWS);
    if (!isRefused(key) && key.isConstant()) {
      compilation.refuse(
          entry.at(),
          "In T-SQL each entry of GROUP BY has a column, and none is a position. Repeat the"
              + " expression.");
      return List.of(REFUSED);
    }
    if (entry.is(Kind.NAME)) {
      names.putIfAbsent(key, entry.text());
    }
    return List.of(key);
  }

  private Expr isAmongSetsWith(Expr key, Expr number) {
    List<Expr> args = new ArrayList<>(List.of(number));
    IntStream.range(0, sets.size())
        .filter(i -> sets.get(i).contains(key))
        .forEach(i -> args.add(Typing.number(i + 1)));
    return Typing.typed(Expr.of(Op.IN, "", args));
  }

  /**
   * Rewrites an expression to read the keys and the aggregates, and adds any aggregate that is new.
   */
  Expr over(Expr expr) {
    Rel.Column known = keys.get(expr);
    if (isRefused(expr) || values.isParameter(expr)) {
      return expr;
    } else if (known != null) {
      return known.ref().placed(expr.at());
    } else if (expr.is(Op.AGGREGATE)) {
      if (aggregates.stream().noneMatch(each -> each.value().equals(expr))) {
        aggregates.add(compilation.newColumn("", expr));
      }
      return aggregates.stream()
          .filter(each -> each.value().equals(expr))
          .findFirst()
          .orElseThrow()
          .ref()
          .placed(expr.at());
    } else if (isOverGroups(expr)) {
      return compilation.orRefused(() -> grouping(expr));
    } else if (expr.is(Op.COLUMN) || expr.is(Op.REF)) {
      // If a key has been refused, this column may be part of it, and a second message would
      // mislead.
      if (!keys.containsKey(REFUSED)) {
        compilation.refuse(
            expr.at(),
            nameOf.apply(expr)
                + " is neither in GROUP BY nor inside an aggregate. Put it in one of them.");
      }
      return REFUSED;
    }
    Expr node = expr.mapArgs(this::over);
    return node.args().contains(REFUSED) ? REFUSED : node;
  }

  /** The name of the key that a reference reads, or an empty text. */
  String nameOf(Expr ref) {
    return keys.values().stream()
        .filter(key -> key.isReadBy(ref))
        .map(Rel.Column::name)
        .findFirst()
        .orElse("");
  }

  /** The value of GROUPING or GROUPING_ID: one bit for each argument that the row's set lacks. */
  private Expr grouping(Expr call) {
    if (!keys.keySet().containsAll(call.args())) {
      throw notAKey(call);
    }
    List<Expr> bySet = new ArrayList<>();
    for (List<Expr> own : sets) {
      int bits = 0;
      for (Expr key : call.args()) {
        bits = 2 * bits + (own.contains(key) ? 0 : 1);
      }
      bySet.add(Typing.number(bits));
    }
    return Typing.cast(
            set == null ? bySet.get(0) : ConstantRows.chosen(compilation, set.ref(), bySet),
            call.type())
        .placed(call.at());
  }

  private static Refused notAKey(Expr call) {
    return new Refused(
        call.at(),
        call.text()
            + " takes an entry of GROUP BY, in a select list, HAVING or ORDER BY. Write it so.");
  }
}
