package io.tidemark.compile;

import static io.tidemark.compile.Compilation.REFUSED;
import static io.tidemark.compile.Compilation.isRefused;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Rel;
import io.tidemark.ir.Rel.Column;
import io.tidemark.model.SqlType;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * Flattens the linear operators below a {@link Rel.Reduce} to a union of joins of source tables.
 * Derived tables dissolve, and a join to a union becomes a union of joins. Each of those is a
 * branch of the fact.
 */
record Flattener(Compilation compilation) {
  /** One branch's rows, and the columns that derived tables have computed from them. */
  private record Branch(JoinBlock join, List<Column> columns) {}

  Rel flatten(Rel rel) {
    if (!(rel instanceof Rel.Reduce reduce)) {
      return rel.mapInputs(this::flatten);
    }
    return reduce.mapInputs(
        input ->
            new Rel.Union(
                branches(input).stream()
                    .map(
                        each ->
                            new Rel.Project(
                                new Rel.Joins(each.join()), each.columns(), reduce.at()))
                    .toList()));
  }

  private List<Branch> branches(Rel rel) {
    if (rel instanceof Rel.Get get) {
      return List.of(new Branch(JoinBlock.of(get.use()), List.of()));
    } else if (rel instanceof Rel.Joins joins) {
      return List.of(new Branch(joins.block(), List.of()));
    } else if (rel instanceof Rel.Project project) {
      return branches(project.input()).stream().map(rows -> project(rows, project)).toList();
    } else if (rel instanceof Rel.Filter filter) {
      return branches(filter.input()).stream()
          .map(rows -> where(rows, filter.condition(), rows.columns()))
          .toList();
    } else if (rel instanceof Rel.Join join) {
      return pairs(
          branches(join.left()),
          branches(join.right()),
          join.at(),
          (a, b) -> new Branch(a.join().inner(b.join()), both(a.columns(), b.columns())));
    } else if (rel instanceof Rel.LeftJoin join) {
      return leftJoin(join);
    } else if (rel instanceof Rel.Union union) {
      return union(union);
    }
    return List.of(belowAnother((Rel.Reduce) rel));
  }

  /** A plan has one node, so nothing in it can read another's totals. */
  private Branch belowAnother(Rel.Reduce reduce) {
    compilation.refuse(
        reduce.at(),
        "A subquery or CTE that aggregates or has DISTINCT is not supported, because a join to its"
            + " totals is not a sum of changes. Aggregate once, in the outermost SELECT; or make"
            + " this a fact of its own, and join the two _Current views.");
    List<Column> columns = both(reduce.keys(), reduce.aggregates());
    return new Branch(JoinBlock.EMPTY, columns.stream().map(each -> each.with(REFUSED)).toList());
  }

  private Branch project(Branch rows, Rel.Project project) {
    return new Branch(
        rows.join(),
        project.columns().stream()
            .map(each -> each.with(compilation.typer.inlined(each.value(), rows.columns())))
            .toList());
  }

  private Branch where(Branch rows, Expr condition, List<Column> visible) {
    Expr inlined = compilation.typer.inlined(condition, visible);
    return isRefused(inlined)
        ? rows
        : new Branch(rows.join().where(List.of(inlined)), rows.columns());
  }

  private List<Branch> leftJoin(Rel.LeftJoin join) {
    List<Branch> required = branches(join.required());
    List<Branch> optional = branches(join.optional());
    if (optional.size() > 1) {
      compilation.refuse(
          join.at(),
          "A UNION ALL on the optional side of an outer join is not supported. Left-join each of"
              + " its tables, and combine their columns with COALESCE.");
    }
    return pairs(
        required,
        optional.subList(0, 1),
        join.at(),
        (a, b) -> {
          JoinBlock part = where(b, join.on(), both(a.columns(), b.columns())).join();
          List<Column> nullable =
              b.columns().stream()
                  .map(each -> each.with(nullIfMissing(each.value(), part)))
                  .toList();
          return new Branch(
              part.required().isEmpty() ? a.join() : a.join().left(part),
              both(a.columns(), nullable));
        });
  }

  /** Where an outer join finds no row, even a derived table's constant is NULL. */
  private static Expr nullIfMissing(Expr value, JoinBlock part) {
    List<Integer> required = part.required();
    if (isRefused(value) || required.isEmpty()) {
      return REFUSED;
    }
    if (part.inputs().stream().anyMatch(input -> Nulls.isNullWithout(value, input))) {
      return value;
    }
    // The part has no row exactly if any of its required tables has none. Taking a table that the
    // value reads anyway lets the source evaluate it.
    int witness =
        value.inputs().stream().filter(required::contains).findFirst().orElse(required.get(0));
    return Typing.of(Op.IF_PRESENT, "", value).onInput(witness);
  }

  /** Each branch's columns get the type that T-SQL gives the union. */
  private List<Branch> union(Rel.Union union) {
    List<Branch> all = new ArrayList<>();
    for (Rel.Project input : union.inputs()) {
      all.addAll(branches(input));
      Compiler.requireFewTables(all.stream().map(Branch::join), input.at());
    }
    List<Branch> typed =
        all.stream().map(each -> new Branch(each.join(), new ArrayList<>())).toList();
    for (int column = 0; column < all.get(0).columns().size(); column++) {
      int index = column;
      List<Expr> values = all.stream().map(each -> each.columns().get(index).value()).toList();
      boolean sound = !values.contains(REFUSED);
      SqlType type = Types.common(values.stream().map(Expr::type).toList());
      for (int branch = 0; branch < all.size(); branch++) {
        Expr value = sound ? asType(values.get(branch), type) : REFUSED;
        typed.get(branch).columns().add(all.get(0).columns().get(index).with(value));
      }
    }
    return typed;
  }

  private Expr asType(Expr value, SqlType type) {
    SqlType plain = type.collated(null);
    boolean same = value.type().collated(null).equals(plain) || type.equals(SqlType.UNKNOWN);
    return new Collations(compilation).as(same ? value : Typing.cast(value, plain), type);
  }

  private static List<Branch> pairs(
      List<Branch> left, List<Branch> right, int at, BinaryOperator<Branch> join) {
    List<Branch> all =
        left.stream().flatMap(a -> right.stream().map(b -> join.apply(a, b))).toList();
    Compiler.requireFewTables(all.stream().map(Branch::join), at);
    return all;
  }

  private static List<Column> both(List<Column> first, List<Column> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
