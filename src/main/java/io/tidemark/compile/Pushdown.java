package io.tidemark.compile;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.JoinBlock;
import io.tidemark.ir.Node;
import io.tidemark.ir.Node.Branch;
import io.tidemark.ir.Node.Measure;
import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.model.ValueType;
import io.tidemark.sql.Refused;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Splits one branch between the source and the warehouse. The largest expressions that use one
 * table become that input's keys and sums. What is left is over those, and must be {@link
 * Portable}.
 */
final class Pushdown {
  private final Compilation compilation;
  private final JoinBlock join;
  private final List<TableTotals> inputs;

  /** The use of a table that each of this branch's inputs is. */
  private final List<Integer> uses;

  private final int firstInput;

  /**
   * Where an expression is evaluated.
   *
   * @param present the uses that always have a row there. The first evaluates any constants.
   */
  private record Site(List<Integer> present, Guards guards) {
    int home() {
      return present.get(0);
    }
  }

  /** Adds the branch's inputs to {@code inputs}. */
  Pushdown(Compilation compilation, JoinBlock join, List<TableTotals> inputs) {
    this.compilation = compilation;
    this.join = join;
    this.inputs = inputs;
    this.uses = join.inputs();
    this.firstInput = inputs.size();
    uses.forEach(use -> inputs.add(new TableTotals(compilation.uses.get(use).name())));
  }

  Branch split(List<Expr> dimensions, List<Expr> summed) {
    if (uses.size() == 1) {
      TableTotals only = inputs.get(firstInput);
      only.keys().addAll(dimensions);
      only.measures().addAll(summed);
      only.conditions().addAll(join.conditions());
      return Branch.of(firstInput);
    }
    uses.forEach(use -> inputOf(use).measures().add(Typing.number(1)));
    JoinBlock left = split(join, List.of());
    Site site = new Site(join.required(), Guards.NONE);
    return new Branch(
        left,
        dimensions.stream().map(each -> lower(each, site)).toList(),
        summed.stream().map(each -> measure(each, site)).toList());
  }

  private JoinBlock split(JoinBlock part, List<Integer> outside) {
    Site site =
        new Site(Stream.concat(part.required().stream(), outside.stream()).toList(), Guards.NONE);
    List<Expr> left = new ArrayList<>();
    for (Expr condition : part.conditions()) {
      Optional<Integer> owner = soleUse(condition, site).filter(part.required()::contains);
      if (owner.isPresent()) {
        inputOf(owner.get()).conditions().add(condition);
      } else {
        left.add(lower(condition, site));
      }
    }
    return new JoinBlock(
        part.required().stream().map(this::numberOf).toList(),
        part.optional().stream().map(each -> split(each, part.required())).toList(),
        left);
  }

  private Measure measure(Expr summed, Site site) {
    return soleUse(summed, site)
        .filter(use -> uses.contains(use) && isWhole(summed, use, site))
        .map(
            use ->
                new Measure(
                    Expr.stored(
                        numberOf(use),
                        "m" + indexIn(inputOf(use).measures(), summed),
                        Types.ofSum(summed.type())),
                    numberOf(use)))
        .orElseGet(() -> new Measure(lower(summed, site), Expr.NO_INPUT));
  }

  /** The expression over stored columns. */
  private Expr lower(Expr expr, Site site) {
    // Whatever is left of a join with a refused table may name tables that it has lost.
    return uses.containsAll(expr.inputs())
        ? compilation.orRefused(() -> lowered(expr, site))
        : Compilation.REFUSED;
  }

  private Expr lowered(Expr expr, Site site) {
    Expr plain = Portable.spelledOut(expr);
    Optional<String> obstacle = Portable.obstacle(plain);
    Integer use = soleUse(expr, site).orElse(null);
    if (use == null) {
      if (obstacle.isPresent()) {
        throw new Refused(
            expr.at(),
            ("This combines tables, so the warehouse computes it, and cannot match the source's"
                 + " result for %s. Across tables use comparisons, CASE, COALESCE, ROUND and + - *"
                 + " / on exact numbers. Apply anything else to each table's own columns, or when"
                 + " you query the fact.")
                .formatted(obstacle.get()));
      }
      return inWarehouse(plain, site);
    }
    if (obstacle.isEmpty() && isBetterInWarehouse(plain, use, site)) {
      return inWarehouse(plain, site);
    }
    boolean condition = expr.type().equals(SqlType.CONDITION);
    Expr value = site.guards().around(condition ? Portable.flag(expr) : expr, use);
    Expr key = key(use, value);
    if (!isWhole(expr, use, site)) {
      // The value for a missing row is a constant key of a table that has one.
      key = Typing.of(Op.CASE, "", isMissing(use), key(site.home(), withNulls(value)), key);
    }
    return condition ? Portable.isSet(key) : key;
  }

  /** Whether to take a portable node of one table apart, although the source could evaluate it. */
  private boolean isBetterInWarehouse(Expr expr, int use, Site site) {
    if (expr.inputs().isEmpty()) {
      return !expr.type().equals(SqlType.CONDITION);
    }
    boolean handlesNull =
        Set.of(Op.CASE, Op.IS_NULL, Op.AND, Op.OR, Op.NOT).contains(expr.op())
            || expr.calls("COALESCE");
    // The source would divide in every row, also in those that another table's condition spares.
    return site.guards().mayProtectDivisionIn(expr)
        || (handlesNull
            && !isWhole(expr, use, site)
            && expr.args().stream().allMatch(Pushdown::isStorable));
  }

  private Expr inWarehouse(Expr expr, Site site) {
    List<Expr> args = expr.args().stream().map(Portable::explicit).toList();
    if (expr.is(Op.IF_PRESENT)) {
      Expr value = lower(args.get(0), site);
      return site.present().contains(expr.input())
          ? value
          : Typing.of(Op.CASE, "", isMissing(expr.input()), Typing.nullOf(expr.type()), value);
    }
    List<Expr> lowered = new ArrayList<>();
    for (Expr arg : expr.is(Op.COMPARE) ? comparable(args) : args) {
      Guards guards = site.guards().forArgument(expr, lowered.size());
      lowered.add(lower(arg, new Site(site.present(), guards)));
    }
    return Portable.finished(expr.withArgs(lowered));
  }

  private List<Expr> comparable(List<Expr> sides) {
    for (Expr side : sides) {
      ValueType type = side.type().valueType().orElse(null);
      if (type != null
          && !side.inputs().isEmpty()
          && compilation.warehouse.storable(type).scale() < type.scale()) {
        throw new Refused(
            side.at(),
            "This time has more digits than the warehouse keeps, so it cannot be compared with"
                + " another table's. Cast it to fewer, as in CAST(value AS datetime2(6)).");
      }
    }
    if (sides.stream().anyMatch(side -> side.type().is(Family.TEXT))) {
      return new Collations(compilation).comparable(sides);
    }
    // With one kind on both sides, either side's index serves.
    boolean decimals =
        sides.stream()
            .anyMatch(
                side ->
                    side.type().exactNumber()
                        && !side.type().is(Family.INTEGER)
                        && !side.inputs().isEmpty());
    return sides.stream()
        .map(
            side ->
                decimals && side.type().is(Family.INTEGER) && side.inputs().size() == 1
                    ? Typing.cast(side, SqlType.decimal(19, 0))
                    : side)
        .toList();
  }

  /** Whether a stored column, which is NULL for a missing row, has the expression's value there. */
  private static boolean isWhole(Expr expr, int use, Site site) {
    return site.present().contains(use) || Nulls.isNullWithout(expr, use);
  }

  private static Expr withNulls(Expr expr) {
    return expr.input() == Expr.NO_INPUT
        ? expr.mapArgs(Pushdown::withNulls)
        : Typing.nullOf(expr.type());
  }

  private static Optional<Integer> soleUse(Expr expr, Site site) {
    Set<Integer> used = expr.inputs();
    return used.size() > 1
        ? Optional.empty()
        : Optional.of(used.stream().findFirst().orElse(site.home()));
  }

  private Expr isMissing(int use) {
    return Typing.of(Op.IS_NULL, "", Expr.stored(numberOf(use), Node.COUNT, SqlType.BIGINT));
  }

  private Expr key(int use, Expr value) {
    return Expr.stored(
            numberOf(use),
            "k" + indexIn(inputOf(use).keys(), requireStorable(value)),
            Types.ofColumn(value.type()))
        .placed(value.at());
  }

  private static boolean isStorable(Expr value) {
    return value.is(Op.NULL)
        || value.type().equals(SqlType.CONDITION)
        || value.type().valueType().isPresent();
  }

  static Expr requireStorable(Expr value) {
    // No cast would help a column whose old values CDC lacks.
    if (value.is(Op.COLUMN) && value.type().name().matches("xml|n?text|image")) {
      throw new Refused(value.at(), SourceSchema.unrecorded(value.text(), value.type().name()));
    }
    if (value.type().valueType().isEmpty()) {
      throw new Refused(
          value.at(),
          "The warehouse needs this value, and cannot keep its type, %s, exactly. Cast it, as in CAST(value AS decimal(19,4))."
              .formatted(value.type()));
    }
    return value;
  }

  private static int indexIn(List<Expr> all, Expr value) {
    if (!all.contains(value)) {
      all.add(value);
    }
    return all.indexOf(value);
  }

  private int numberOf(int use) {
    return firstInput + uses.indexOf(use);
  }

  private TableTotals inputOf(int use) {
    return inputs.get(numberOf(use));
  }
}
