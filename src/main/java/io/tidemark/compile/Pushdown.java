package io.tidemark.compile;

import static java.util.Objects.requireNonNull;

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
import io.tidemark.tsql.TsqlWriter;
import io.tidemark.tsql.Types;
import io.tidemark.tsql.Typing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Splits one branch between the source and the warehouse. The largest expressions that use one
 * table become that input's keys and sums. The warehouse computes the rest from those, so the rest
 * must be {@link Portable}. A layer is treated like a table of the source.
 */
final class Pushdown {
  /** Beyond this, a stored column for each arm of a CASE would make too wide a row. */
  private static final int FEW_ARMS = 40;

  private static final int QUOTED_CHARACTERS = 150;

  private final Compilation compilation;
  private final JoinBlock join;
  private final Inputs inputs;

  /** The uses of tables that this branch joins. */
  private final List<Integer> uses;

  private final Map<Integer, Integer> numbers = new HashMap<>();
  private final Hazards hazards;
  private final Map<Expr, String> counted = new LinkedHashMap<>();

  /**
   * Where in the branch an expression is evaluated.
   *
   * @param present the uses that always have a row there. The first also evaluates constants.
   * @param spacesCount whether a text's trailing spaces go into a result
   * @param coarse whether the expression around it is so wide that the source should give plain
   *     columns, and not a stored value for each part
   */
  private record Site(List<Integer> present, Guards guards, boolean spacesCount, boolean coarse) {
    Site(List<Integer> present) {
      this(present, Guards.NONE, false, false);
    }

    int home() {
      return present.get(0);
    }

    Site ofArgument(Expr node, int index) {
      return new Site(
          present,
          guards.forArgument(node, index),
          Spellings.spacesCount(node, spacesCount),
          coarse || isWide(node));
    }
  }

  private static boolean isWide(Expr node) {
    return node.args().size() > 2 * FEW_ARMS;
  }

  /** Adds the branch's inputs to {@code inputs}. */
  Pushdown(Compilation compilation, JoinBlock join, Inputs inputs, int at) {
    this.compilation = compilation;
    this.join = join;
    this.inputs = inputs;
    this.uses = join.inputs();
    this.hazards = new Hazards(compilation.warehouseWriter(), this::inSource);
    uses.forEach(use -> numbers.put(use, inputs.add(use, at)));
  }

  /**
   * Shares the branch's work out. With {@code hidden}, even a table that is joined to nothing gets
   * a hidden table.
   */
  Branch split(List<Expr> dimensions, List<Expr> summed, boolean hidden) {
    if (uses.size() == 1 && !hidden && !compilation.isDerived(uses.get(0))) {
      TableTotals only = inputOf(uses.get(0));
      only.keys().addAll(dimensions);
      only.measures().addAll(summed);
      only.conditions().addAll(join.conditions());
      return Branch.of(numberOf(uses.get(0)));
    }
    uses.forEach(use -> inputOf(use).measures().add(Typing.number(1)));
    JoinBlock left = split(join, List.of());
    Site site = new Site(join.required());
    return new Branch(
        left,
        dimensions.stream().map(each -> dimension(each, site)).toList(),
        summed.stream().map(each -> measure(each, site)).toList());
  }

  /** After {@link #split}: each condition under which a joined row fails, with the reason. */
  Map<Expr, String> failures() {
    return counted;
  }

  private JoinBlock split(JoinBlock part, List<Integer> outside) {
    Site site = new Site(Stream.concat(part.required().stream(), outside.stream()).toList());
    Map<Expr, Expr> left = new LinkedHashMap<>();
    for (Expr condition : part.conditions()) {
      Optional<Integer> owner =
          soleUse(condition, site)
              .filter(part.required()::contains)
              .filter(use -> !failsOnlyIfJoined(condition, use));
      if (owner.isPresent()) {
        inputOf(owner.get()).conditions().add(condition);
      } else {
        left.put(condition, lower(condition, site));
      }
    }
    int before = counted.size();
    List<JoinBlock> optional =
        part.optional().stream().map(each -> split(each, part.required())).toList();
    List<Expr> ofOptional = counted.keySet().stream().skip(before).toList();
    List<Integer> mayLack = optional.stream().flatMap(each -> each.inputs().stream()).toList();
    List<Expr> conditions = new ArrayList<>();
    left.forEach(
        (written, lowered) ->
            conditions.add(
                condition(
                    written,
                    lowered,
                    Collections.disjoint(lowered.inputs(), mayLack) ? List.of() : ofOptional)));
    return new JoinBlock(
        part.required().stream().map(this::numberOf).toList(), optional, conditions);
  }

  /** A condition of the join. It also lets a failing row pass, so that the failure gets counted. */
  private Expr condition(Expr written, Expr lowered, List<Expr> failedBefore) {
    List<Expr> failing = count(written, lowered);
    // Two stored texts that are in doubt already compare as equal, so the row passes anyway.
    List<Expr> own = lowered.equatesKeys() ? List.of() : failing;
    return requireNonNull(
        Conditions.any(
            Stream.of(List.of(hazards.value(lowered)), own, failedBefore).flatMap(List::stream)));
  }

  private Expr dimension(Expr written, Site site) {
    Expr lowered = lower(written, site);
    count(written, lowered);
    return hazards.valueUnlessTooLarge(lowered);
  }

  private Measure measure(Expr summed, Site site) {
    Optional<Integer> owner =
        soleUse(summed, site)
            .filter(
                use ->
                    uses.contains(use)
                        && !compilation.isDerived(use)
                        && isWhole(summed, use, site));
    if (owner.isPresent()) {
      int input = numberOf(owner.get());
      String column = "m" + indexIn(inputOf(owner.get()).measures(), summed);
      return new Measure(Expr.stored(input, column, Types.ofSum(summed.type())), input);
    }
    Expr lowered = lower(summed, site);
    count(summed, lowered);
    return new Measure(hazards.value(lowered), Expr.NO_INPUT);
  }

  /** Notes the conditions under which an expression fails, and returns them. */
  private List<Expr> count(Expr written, Expr lowered) {
    Map<Expr, String> own = new LinkedHashMap<>();
    Optional.ofNullable(
            Conditions.any(Stream.of(hazards.invalid(lowered), hazards.overflow(lowered))))
        .ifPresent(fails -> own.put(fails, Reasons.ofRows(quoted(written))));
    own.putAll(hazards.refusals(lowered, quoted(written)));
    Optional.ofNullable(hazards.doubt(lowered))
        .ifPresent(doubt -> own.put(doubt, Reasons.ofDoubt(quoted(written))));
    own.forEach(counted::putIfAbsent);
    return List.copyOf(own.keySet());
  }

  static String quoted(Expr expr) {
    String text = new TsqlWriter(Expr::text).write(expr);
    return text.length() <= QUOTED_CHARACTERS ? text : text.substring(0, QUOTED_CHARACTERS) + "...";
  }

  private Expr inSource(Expr stored) {
    TableTotals input = inputs.get(stored.input());
    return (stored.text().startsWith("k") ? input.keys() : input.measures())
        .get(stored.storedIndex());
  }

  /** Rewrites the expression to read stored columns, and asks the inputs for those. */
  private Expr lower(Expr expr, Site site) {
    // After a table has been refused, an expression may name tables that the join no longer has.
    return uses.containsAll(expr.inputs())
        ? compilation.orRefused(() -> lowered(expr, site))
        : Compilation.REFUSED;
  }

  private Expr lowered(Expr expr, Site site) {
    Expr plain = Portable.spelledOut(expr);
    Integer use = soleUse(expr, site).orElse(null);
    if (use == null) {
      requirePortable(plain);
      return inWarehouse(plain, site);
    }
    boolean spelledByBoth = expr.is(Op.DATEPART) || (expr.is(Op.NUMBER) && expr.type().number());
    if (spelledByBoth
        || failsOnlyIfJoined(expr, use)
        || (Portable.isBasic(plain) && isBetterInWarehouse(plain, use, site))) {
      return inWarehouse(plain, site);
    }
    boolean condition = expr.type().equals(SqlType.CONDITION);
    Expr value = site.guards().around(condition ? Portable.flag(expr) : expr, use);
    Expr key = key(use, value, site);
    if (!isWhole(expr, use, site)) {
      // Where the outer join finds no row, the stored key is NULL but the value is not. A table
      // that always has a row stores that other value.
      key = Typing.of(Op.CASE, "", isMissing(use), key(site.home(), withNulls(value), site), key);
      key = Collations.settled(key.typed(key.type().collated(value.type().collation())));
    }
    return condition ? Portable.isSet(key) : key;
  }

  /**
   * Whether an expression over a layer must wait until after the join. The layer also has rows that
   * nothing joins to, and the query must not fail on those.
   */
  private boolean failsOnlyIfJoined(Expr expr, int use) {
    Expr plain = Portable.spelledOut(expr);
    return compilation.isDerived(use)
        && expr.nodes().anyMatch(node -> node.is(Op.UNLESS) || Hazards.mayDivideByZero(node))
        && Portable.obstacle(plain, hazards.warehouse()).isEmpty()
        && OperandLimits.isKnown(plain);
  }

  private void requirePortable(Expr node) {
    Optional<String> obstacle =
        Portable.obstacle(node, hazards.warehouse())
            .or(
                () ->
                    Optional.of(
                            node.text() + ", which can fail for rows that never existed together")
                        .filter(any -> !OperandLimits.isKnown(node)));
    if (obstacle.isPresent()) {
      throw new Refused(
          node.at(),
          "This combines tables, so the warehouse computes it, and cannot match the source's result for %s. Apply that to each table's own columns, or when you query the fact."
              .formatted(obstacle.get()));
    }
  }

  /** Whether the warehouse should compute a basic node of one table, although the source could. */
  private boolean isBetterInWarehouse(Expr expr, int use, Site site) {
    if (expr.inputs().isEmpty()) {
      return !expr.type().equals(SqlType.CONDITION);
    }
    boolean handlesNull =
        Set.of(Op.CASE, Op.IS_NULL, Op.AND, Op.OR, Op.NOT).contains(expr.op())
            || expr.calls("COALESCE");
    // The source would divide in every row, even where a condition on another table prevents that.
    return site.guards().mayProtectDivisionIn(expr)
        || (site.coarse() && expr.args().stream().allMatch(Pushdown::isStorable))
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
      lowered.add(lower(arg, site.ofArgument(expr, lowered.size())));
    }
    return Portable.finished(expr.withArgs(lowered), site.spacesCount());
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
    // An integer that meets a decimal becomes one, so that an index on either side can be used.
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

  /**
   * Whether one stored column can stand for the expression. It is NULL where an outer join finds no
   * row, so the expression must be too.
   */
  private static boolean isWhole(Expr expr, int use, Site site) {
    return site.present().contains(use) || Nulls.isNullWithout(expr, use);
  }

  private Expr withNulls(Expr expr) {
    return expr.input() == Expr.NO_INPUT
        ? expr.mapArgs(this::withNulls)
        : new Collations(compilation).as(Typing.nullOf(expr.type()), expr.type());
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

  private Expr key(int use, Expr value, Site site) {
    return site.spacesCount() && value.type().is(Family.TEXT)
        ? Spellings.unmarked(key(use, Spellings.marked(value)), value.type())
        : key(use, value);
  }

  private Expr key(int use, Expr value) {
    return Expr.stored(
            numberOf(use),
            "k" + indexIn(inputOf(use).keys(), requireStorable(value)),
            Types.ofColumn(value.type()))
        .placed(value.at());
  }

  static boolean isStorable(Expr value) {
    return value.is(Op.NULL)
        || value.type().equals(SqlType.CONDITION)
        || value.type().valueType().isPresent();
  }

  static Expr requireStorable(Expr value) {
    // CDC does not record the old values of these types, so advice to cast would be of no use.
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
    return requireNonNull(numbers.get(use));
  }

  private TableTotals inputOf(int use) {
    return inputs.get(numberOf(use));
  }
}
