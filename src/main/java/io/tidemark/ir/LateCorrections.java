package io.tidemark.ir;

import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.InputDefinition.UsedColumn;
import io.tidemark.model.SqlType;
import io.tidemark.model.ValueType;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides whether a late correction of a closed key can be booked at the bound, which is the first
 * open key. The fact's columns must be plain sums, and the key must still make sense with the
 * bound's values in it.
 */
public record LateCorrections(FactDefinition fact, ClosedKeys closed) {
  public boolean canBeBooked() {
    Node.Finish finish = fact.plan().finish();
    return (finish == null || finish.parts().stream().allMatch(LateCorrections::onlySums))
        && isPeriod(closed.limits().get(0))
        && closed.limits().stream()
            .allMatch(
                limit ->
                    fits(limit.value(), limit.dimension().type())
                        && fact.plan().branches().stream()
                            .noneMatch(branch -> hasDependent(limit, branch)));
  }

  /**
   * Whether the bound's first column is a period. If it were an order number, a booking would land
   * on an unrelated order.
   */
  private boolean isPeriod(ClosedKeys.Limit first) {
    return first.dimension().type().hasDate()
        || first.dimension().name().matches("(?i).*(year|period).*")
        || fact.plan().branches().stream()
            .map(
                branch ->
                    new Meanings(fact)
                        .keyBehind(first.index(), branch)
                        .map(this::columnsOf)
                        .orElse(List.of()))
            .allMatch(
                read ->
                    !read.isEmpty() && read.stream().allMatch(column -> column.type().hasDate()));
  }

  private List<UsedColumn> columnsOf(Expr key) {
    InputDefinition input = fact.inputs().get(key.input());
    return Meanings.columnsIn(fact, input, input.field(key.text()).expression());
  }

  private static boolean onlySums(Node.Part part) {
    List<Expr> totals =
        part.values().stream()
            .filter(each -> each.contains(Op.AGGREGATE) && !each.picksAny())
            .toList();
    return part.having() == null
        && !totals.isEmpty()
        && totals.stream().allMatch(LateCorrections::isSum);
  }

  /** COALESCE changes only a sum that has no values, and a sum of floats is kept as a decimal. */
  private static boolean isSum(Expr value) {
    if (value.calls("COALESCE")
        || (value.is(Op.CAST) && (value.castsImplicitly() || value.type().equals(SqlType.FLOAT)))) {
      return isSum(value.arg(0));
    }
    return value.is(Op.AGGREGATE) && value.text().equals("SUM");
  }

  private static boolean fits(Object value, ValueType type) {
    if (value instanceof Number) {
      BigDecimal number = new BigDecimal(value.toString()).stripTrailingZeros();
      // An int has ten digits, but not every number of ten, so an integer type counts one less.
      int digits = type.size() - type.scale() - (type.kind() == ValueType.Kind.INTEGER ? 1 : 0);
      return type.size() == 0
          || (number.scale() <= type.scale() && number.precision() - number.scale() <= digits);
    }
    if (value instanceof LocalDateTime time) {
      return !type.equals(ValueType.SMALLDATETIME) || time.getSecond() == 0;
    }
    return !(value instanceof String text) || type.size() == 0 || text.length() <= type.size();
  }

  /**
   * Whether another dimension or a join depends on the bound's column, such as a year beside a
   * date. A booking would move the date, and leave the year as it was.
   */
  private boolean hasDependent(ClosedKeys.Limit limit, Node.Branch branch) {
    Meanings meanings = new Meanings(fact);
    Expr key = meanings.keyBehind(limit.index(), branch).orElse(null);
    if (key == null) {
      return true;
    }
    List<UsedColumn> columns = columnsOf(key);
    List<String> ofBound =
        closed.limits().stream()
            .flatMap(each -> meanings.keyBehind(each.index(), branch).stream())
            .filter(each -> each.input() == key.input())
            .map(Expr::text)
            .toList();
    Stream<Expr> otherUses =
        Stream.concat(
            branch.join().allConditions().stream(),
            IntStream.range(0, fact.dimensions().size())
                .filter(i -> closed.limits().stream().noneMatch(each -> each.index() == i))
                .mapToObj(
                    i ->
                        meanings.keyBehind(i, branch).orElseGet(() -> branch.dimensions().get(i))));
    return otherUses
        .flatMap(Expr::nodes)
        .filter(use -> use.is(Op.STORED) && use.input() == key.input())
        .anyMatch(
            use -> ofBound.contains(use.text()) || !Collections.disjoint(columns, columnsOf(use)));
  }
}
