package io.tidemark.compile;

import static io.tidemark.compile.Compilation.REFUSED;
import static io.tidemark.compile.Compilation.isRefused;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Rel;
import io.tidemark.ir.Rel.Column;
import io.tidemark.model.SqlType;
import io.tidemark.model.TableName;
import io.tidemark.sql.ColumnNames;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * Flattens linear operators to a union of joins. Derived tables dissolve, and a join to a union
 * becomes a union of joins. Each of those is a branch of a node. What is not linear becomes a
 * derived use, which is joined like a table and filled by a layer of its own.
 */
final class Flattener {
  private final Compilation compilation;
  private final int at;

  /**
   * Whether a union that is joined to other rows becomes a layer, and does not multiply the
   * branches.
   */
  private final boolean keepsUnions;

  /** One branch's rows, and the columns that have been computed from them, the latest first. */
  private record Branch(JoinBlock join, List<Column> columns) {}

  /** How many branches some rows would make, and how many tables those would have in all. */
  private record Size(double branches, double tables) {}

  private Flattener(Compilation compilation, boolean keepsUnions, int at) {
    this.compilation = compilation;
    this.at = at;
    this.keepsUnions = keepsUnions;
  }

  /**
   * One projection of a {@link Rel.Joins} for each branch. With {@code inOne}, unions become
   * layers, so that there is just one.
   */
  static List<Rel.Project> flatten(Compilation compilation, Rel rows, boolean inOne, int at) {
    Flattener flattener =
        new Flattener(compilation, inOne || size(rows).tables() > Compiler.MAX_TABLES, at);
    List<Rel.Project> all = new ArrayList<>();
    for (Branch each : flattener.branches(rows, inOne ? Side.JOINED : Side.ALONE)) {
      Compiler.requireFewTables(each.join(), at);
      // Simplified only now, when the conditions inside and outside a derived table are together.
      all.add(
          new Rel.Project(new Rel.Joins(Conditions.simplified(each.join())), each.columns(), at));
    }
    return all;
  }

  /**
   * Each branch would get its own copy of a layer, so a layer counts as the most tables allowed.
   */
  private static Size size(Rel rel) {
    if (rel instanceof Rel.Reduce || rel instanceof Rel.Window) {
      return new Size(1, Compiler.MAX_TABLES);
    }
    List<Size> inputs = rel.children().stream().map(Flattener::size).toList();
    if (rel instanceof Rel.Union) {
      return inputs.stream()
          .reduce(new Size(0, 0), (a, b) -> new Size(a.branches + b.branches, a.tables + b.tables));
    }
    return inputs.stream()
        .reduce(
            (a, b) ->
                new Size(a.branches * b.branches, a.tables * b.branches + b.tables * a.branches))
        .orElse(new Size(1, 1));
  }

  /**
   * How the operators above use some rows: as they are, in a join, or as the optional side of an
   * outer join.
   */
  private enum Side {
    ALONE,
    JOINED,
    OPTIONAL;

    Side joined() {
      return this == ALONE ? JOINED : this;
    }
  }

  private List<Branch> branches(Rel rel, Side side) {
    if (rel instanceof Rel.Get get) {
      return List.of(new Branch(JoinBlock.of(get.use()), List.of()));
    } else if (rel instanceof Rel.Joins joins) {
      return List.of(new Branch(joins.block(), List.of()));
    } else if (rel instanceof Rel.Project project) {
      return branches(project.input(), side).stream().map(rows -> project(rows, project)).toList();
    } else if (rel instanceof Rel.Filter filter) {
      return branches(filter.input(), side).stream()
          .map(rows -> where(rows, filter.condition(), rows.columns()))
          .toList();
    } else if (rel instanceof Rel.Join join) {
      return pairs(
          branches(join.left(), side.joined()),
          branches(join.right(), side.joined()),
          (a, b) -> new Branch(a.join().inner(b.join()), both(a.columns(), b.columns())));
    } else if (rel instanceof Rel.LeftJoin join) {
      return leftJoin(join, side);
    } else if (rel instanceof Rel.Union union) {
      boolean whole =
          union.inputs().size() > 1
              && (side == Side.OPTIONAL || (side == Side.JOINED && keepsUnions));
      return whole ? List.of(derived(union, Unions.columns(union))) : union(union, side);
    }
    return List.of(derived(rel, Origins.columnsOf(rel)));
  }

  private Branch derived(Rel rows, List<Column> columns) {
    int use = compilation.uses.size();
    List<String> names = ColumnNames.of(columns.stream().map(Flattener::nameOf).toList());
    Map<String, Column> byName = new HashMap<>();
    List<SourceSchema.Column> declared = new ArrayList<>();
    List<Column> values = new ArrayList<>();
    for (Column column : columns) {
      String name = names.get(values.size());
      SqlType type = Types.ofColumn(column.value().type());
      byName.put(name, column);
      declared.add(
          new SourceSchema.Column(
              name,
              type,
              !column.value().text().startsWith("COUNT") || !column.value().is(Op.AGGREGATE)));
      values.add(
          column.with(
              isRefused(column.value())
                  ? REFUSED
                  : Expr.of(Op.COLUMN, name).typed(type).onInput(use)));
    }
    compilation.uses.add(new SourceSchema.Table(new TableName("", ""), declared));
    compilation.derived.put(use, new Compilation.Derived(rows, byName, at));
    return new Branch(JoinBlock.of(use), values);
  }

  /** A name for the column that a message can show, such as SUM(Qty). */
  private static String nameOf(Column column) {
    Expr value = column.value();
    if (!value.is(Op.AGGREGATE) || !column.name().isEmpty()) {
      return column.name();
    }
    Expr argument = value.arg(0);
    return "%s(%s)"
        .formatted(
            value.text(),
            argument.is(Op.COLUMN) ? argument.text() : argument.is(Op.NUMBER) ? "*" : "...");
  }

  private Branch project(Branch rows, Rel.Project project) {
    return new Branch(
        rows.join(),
        both(
            Column.map(
                project.columns(), value -> compilation.typer.inlined(value, rows.columns())),
            rows.columns()));
  }

  private Branch where(Branch rows, Expr condition, List<Column> visible) {
    Expr inlined = compilation.typer.inlined(condition, visible);
    return isRefused(inlined)
        ? rows
        : new Branch(rows.join().where(List.of(inlined)), rows.columns());
  }

  private List<Branch> leftJoin(Rel.LeftJoin join, Side side) {
    return pairs(
        branches(join.required(), side.joined()),
        branches(join.optional(), Side.OPTIONAL),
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

  /**
   * Makes a column of an optional part NULL where the part has no row. A constant, for one, would
   * not be so by itself.
   */
  private static Expr nullIfMissing(Expr value, JoinBlock part) {
    List<Integer> required = part.required();
    if (isRefused(value) || required.isEmpty()) {
      return REFUSED;
    }
    if (part.inputs().stream().anyMatch(input -> Nulls.isNullWithout(value, input))) {
      return value;
    }
    // Any of the part's required tables shows whether the part has a row. One that the value reads
    // anyway is best, since the source can then evaluate all of it.
    int witness =
        value.inputs().stream().filter(required::contains).findFirst().orElse(required.get(0));
    return Typing.of(Op.IF_PRESENT, "", value).onInput(witness);
  }

  /** Each branch's columns get the type that T-SQL gives the union. */
  private List<Branch> union(Rel.Union union, Side side) {
    List<Branch> all =
        union.inputs().stream().flatMap(input -> branches(input, side).stream()).toList();
    List<Branch> typed =
        all.stream().map(each -> new Branch(each.join(), new ArrayList<>())).toList();
    for (int column = 0; column < union.inputs().get(0).columns().size(); column++) {
      int index = column;
      List<Expr> values = all.stream().map(each -> each.columns().get(index).value()).toList();
      boolean sound = !values.contains(REFUSED);
      SqlType type = Types.common(values.stream().map(Expr::type).toList());
      for (int branch = 0; branch < all.size(); branch++) {
        Expr value = sound ? Unions.asType(compilation, values.get(branch), type) : REFUSED;
        typed.get(branch).columns().add(all.get(0).columns().get(index).with(value));
      }
    }
    return typed;
  }

  private static List<Branch> pairs(
      List<Branch> left, List<Branch> right, BinaryOperator<Branch> join) {
    return left.stream().flatMap(a -> right.stream().map(b -> join.apply(a, b))).toList();
  }

  private static List<Column> both(List<Column> first, List<Column> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
