package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.JoinBlock;
import io.tidemark.model.SqlType;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.sql.Refused;
import io.tidemark.sql.Select;
import io.tidemark.sql.Select.Derived;
import io.tidemark.sql.Select.From;
import io.tidemark.sql.Select.Joined;
import io.tidemark.sql.Unsupported;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/**
 * Flattens a SELECT's FROM and WHERE to joins of source tables. Derived tables dissolve, and a
 * UNION ALL among them gives one join for each of its branches.
 */
record Flattener(Binder binder, Map<TableName, SourceTable> tables) {
  /** One branch's rows, and what the SELECT's names mean in them. */
  record Rows(JoinBlock join, Scope scope) {}

  List<Rows> rowsOf(Select select) {
    List<Set<Integer>> links = new ArrayList<>();
    List<Rows> all = null;
    for (From from : select.from()) {
      List<Rows> next = rowsOf(from, links);
      all =
          all == null
              ? next
              : pairs(
                  all,
                  next,
                  select.at(),
                  (a, b) -> new Rows(a.join().inner(b.join()), a.scope().and(b.scope())));
    }
    Expr where = select.where();
    List<Rows> filtered =
        Objects.requireNonNull(all).stream()
            .map(
                rows ->
                    where == null
                        ? rows
                        : new Rows(
                            rows.join().where(condition(where, rows.scope(), links)), rows.scope()))
            .toList();
    requireConnected(filtered.get(0).scope(), links);
    return filtered;
  }

  /** {@code links} gains the entries of FROM that each condition connects. */
  private List<Rows> rowsOf(From from, List<Set<Integer>> links) {
    if (from instanceof Select.Table table) {
      JoinBlock join = JoinBlock.of(binder.uses());
      return List.of(
          new Rows(
              join,
              new Scope(
                  List.of(
                      binder.use(
                          Objects.requireNonNull(tables.get(table.name())),
                          table.alias(),
                          table.at())))));
    }
    if (from instanceof Derived derived) {
      return dissolve(derived);
    }
    Joined joined = (Joined) from;
    List<Rows> left = rowsOf(joined.left(), links);
    List<Rows> right = rowsOf(joined.right(), links);
    if (joined.kind() != Joined.Kind.INNER
        && (joined.kind() == Joined.Kind.LEFT ? right : left).size() > 1) {
      throw new Refused(
          joined.on().at(),
          "A UNION ALL on the optional side of an outer join is not supported. Left-join each of"
              + " its tables, and combine their columns with COALESCE.");
    }
    return pairs(left, right, joined.on().at(), (a, b) -> join(a, b, joined, links));
  }

  private Rows join(Rows left, Rows right, Joined joined, List<Set<Integer>> links) {
    Scope both = left.scope().and(right.scope());
    List<Expr> on = condition(joined.on(), both, links);
    return switch (joined.kind()) {
      case INNER -> new Rows(left.join().inner(right.join()).where(on), both);
      case LEFT ->
          new Rows(left.join().left(right.join().where(on)), left.scope().and(optional(right)));
      case RIGHT ->
          new Rows(right.join().left(left.join().where(on)), optional(left).and(right.scope()));
    };
  }

  /** Where an outer join finds no row, even a derived table's constant is NULL. */
  private static Scope optional(Rows rows) {
    return rows.scope().mapValues(value -> nullIfMissing(value, rows.join()));
  }

  private static Expr nullIfMissing(Expr value, JoinBlock part) {
    if (part.inputs().stream().anyMatch(input -> Nulls.isNullWithout(value, input))) {
      return value;
    }
    // Any required input tells. One of the value's own lets the source evaluate it.
    List<Integer> required = part.required();
    int witness =
        value.inputs().stream().filter(required::contains).findFirst().orElse(required.get(0));
    return Typing.of(Op.IF_PRESENT, "", value).onInput(witness);
  }

  private List<Expr> condition(Expr parsed, Scope scope, List<Set<Integer>> links) {
    Expr bound = Typing.requireCondition(binder.bind(parsed, scope));
    Conditions.conjuncts(parsed)
        .forEach(
            part ->
                links.add(
                    namesIn(part).stream()
                        .map(name -> scope.ownerOf(name).at())
                        .collect(Collectors.toSet())));
    return List.of(bound);
  }

  static List<Expr> namesIn(Expr parsed) {
    return parsed.is(Op.NAME)
        ? List.of(parsed)
        : parsed.args().stream().flatMap(arg -> namesIn(arg).stream()).toList();
  }

  private static void requireConnected(Scope scope, List<Set<Integer>> links) {
    Set<Integer> reached = new HashSet<>(Set.of(scope.entries().get(0).at()));
    for (int round = 0; round < scope.entries().size(); round++) {
      links.stream()
          .filter(link -> link.stream().anyMatch(reached::contains))
          .forEach(reached::addAll);
    }
    for (Scope.Entry entry : scope.entries()) {
      if (!reached.contains(entry.at())) {
        throw new Refused(
            entry.at(),
            "No condition joins %s to %s. %s"
                .formatted(entry.alias(), scope.entries().get(0).alias(), Unsupported.CROSS_JOIN));
      }
    }
  }

  private List<Rows> dissolve(Derived derived) {
    List<JoinBlock> joins = new ArrayList<>();
    List<List<Scope.Column>> branches = new ArrayList<>();
    for (Select select : derived.union()) {
      if (select.aggregates()) {
        throw new Refused(
            select.at(),
            "A subquery or CTE that aggregates or has DISTINCT is not supported, because a join to"
                + " its totals is not a sum of changes. Aggregate once, in the outermost SELECT; or"
                + " make this a fact of its own, and join the two _Current views.");
      }
      for (Rows rows : rowsOf(select)) {
        joins.add(rows.join());
        branches.add(columns(select, rows.scope()));
        requireSameWidth(branches.get(0).size(), branches.get(branches.size() - 1).size(), select);
      }
      requireFew(joins, select.at());
    }
    List<String> names = columnNames(derived, branches.get(0));
    List<Rows> all = new ArrayList<>();
    for (int branch = 0; branch < joins.size(); branch++) {
      List<Scope.Column> columns = new ArrayList<>();
      for (int i = 0; i < names.size(); i++) {
        Expr value = branches.get(branch).get(i).value();
        columns.add(new Scope.Column(names.get(i), asType(value, commonType(branches, i))));
      }
      Scope.Entry entry = new Scope.Entry(derived.alias(), derived.at(), columns);
      all.add(new Rows(joins.get(branch), new Scope(List.of(entry))));
    }
    return all;
  }

  private static List<String> columnNames(Derived derived, List<Scope.Column> selected) {
    List<String> names =
        derived.columns().isEmpty()
            ? selected.stream().map(Scope.Column::name).toList()
            : derived.columns();
    Set<String> different = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    different.addAll(names);
    if (names.size() != selected.size() || different.size() < names.size() || names.contains("")) {
      throw new Refused(
          derived.at(),
          "Each column of "
              + derived.alias()
              + " needs one name of its own. List the columns, and name them with AS.");
    }
    return names;
  }

  private static SqlType commonType(List<List<Scope.Column>> branches, int column) {
    List<Expr> values = branches.stream().map(each -> each.get(column).value()).toList();
    Collations.requireSameInEach(values);
    return Types.common(values.stream().map(Expr::type).toList());
  }

  private static Expr asType(Expr value, SqlType type) {
    return value.type().equals(type) || type.equals(SqlType.UNKNOWN)
        ? value
        : Typing.cast(value, type);
  }

  private List<Scope.Column> columns(Select select, Scope scope) {
    List<Scope.Column> columns = new ArrayList<>();
    for (Select.Item item : select.items()) {
      if (item instanceof Select.Value value) {
        columns.add(
            new Scope.Column(value.name(), Typing.requireValue(binder.bind(value.value(), scope))));
      } else if (item instanceof Select.Star star) {
        scope.called(star.table(), star.at()).forEach(entry -> columns.addAll(entry.columns()));
      }
    }
    return columns;
  }

  static void requireSameWidth(int first, int found, Select select) {
    if (first != found) {
      throw new Refused(
          select.at(),
          "This SELECT has %s columns, and the first of its UNION ALL has %s. Give them the same."
              .formatted(found, first));
    }
  }

  static void requireFew(List<JoinBlock> joins, int at) {
    if (joins.stream().mapToInt(join -> join.inputs().size()).sum() > QueryCompiler.MAX_TABLES) {
      throw new Refused(
          at,
          "The query uses more than "
              + QueryCompiler.MAX_TABLES
              + " tables, counting each once for every branch of a UNION ALL that it is joined to."
              + " Split it into several facts.");
    }
  }

  private static List<Rows> pairs(
      List<Rows> left, List<Rows> right, int at, BinaryOperator<Rows> join) {
    List<Rows> all = left.stream().flatMap(a -> right.stream().map(b -> join.apply(a, b))).toList();
    requireFew(all.stream().map(Rows::join).toList(), at);
    return all;
  }
}
