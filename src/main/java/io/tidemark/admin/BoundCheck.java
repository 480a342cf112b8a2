package io.tidemark.admin;

import static java.util.stream.Collectors.joining;

import io.tidemark.config.FeedConfig;
import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Expr;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.InputDefinition.UsedColumn;
import io.tidemark.ir.Meanings;
import io.tidemark.ir.Node;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.Changelog;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.ValueType;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.JdbcSourceLog;
import io.tidemark.source.plan.Plan;
import io.tidemark.source.plan.PlannedInput;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.fact.PublishSql;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Refuses a bound that would close the keys of sales that are still to come.
 *
 * @param allowsFuture whether the user means a period that has not ended
 */
record BoundCheck(
    Database source,
    Database warehouse,
    FeedConfig config,
    StoredFact fact,
    ClosedKeys keys,
    boolean allowsFuture) {
  /** Within this many days, every part of a date but its year comes round again. */
  private static final int DAYS_AHEAD = 370;

  void run() {
    PipelineState state = warehouse.call(sql -> PipelineState.read(sql, config.name()));
    List<InputQuery> inputs =
        source.call(sql -> Plan.bind(sql, config, state)).of(List.of(fact.id())).inputs().stream()
            .map(PlannedInput::query)
            .toList();
    OffsetDateTime now = new JdbcSourceLog(source).now();
    boolean allDated = true;
    for (Node.Branch branch : fact.definition().plan().branches()) {
      List<Boolean> closed = source.call(sql -> closedFrom(sql, now, branch, inputs));
      int firstOpen = closed.indexOf(false);
      if (firstOpen >= 0 && closed.lastIndexOf(true) > firstOpen) {
        throw refusal(
            "those values come round again, so it would close later periods too. Put the year"
                + " first, as in `--dimension Year,Month --before 2024,5`.");
      }
      if (closed.contains(true) && !allowsFuture) {
        throw unlessMeant(
            "that is in the future, so new rows would vanish from the totals. Check the value");
      }
      allDated &= !closed.isEmpty();
    }
    if (!allDated && !allowsFuture) {
      requireLikelyPast(now);
    }
  }

  /**
   * For today and each following day, whether a row with that date would be closed. Empty unless
   * the bound's dimensions are all computed from one date column of the source.
   */
  private List<Boolean> closedFrom(
      Sql sql, OffsetDateTime now, Node.Branch branch, List<InputQuery> inputs)
      throws SQLException {
    List<Expr> behind = new Meanings(fact.definition()).keysOfOneInput(keys, branch);
    if (behind.isEmpty()) {
      return List.of();
    }
    InputQuery input = inputs.get(behind.get(0).input());
    Set<UsedColumn> read = new HashSet<>();
    behind.forEach(
        key ->
            read.addAll(
                Meanings.columnsIn(
                    fact.definition(),
                    input.definition(),
                    input.definition().field(key.text()).expression())));
    UsedColumn date = read.size() == 1 ? read.iterator().next() : null;
    if (date == null || !date.type().hasDate()) {
      return List.of();
    }
    Dialect dialect = sql.dialect();
    List<Integer> numbers = behind.stream().map(Expr::storedIndex).toList();
    List<ValueType> types =
        numbers.stream().map(i -> input.definition().keys().get(i).type()).toList();
    String select =
        IntStream.range(0, numbers.size())
            .mapToObj(i -> dialect.asKey(input.keys().get(numbers.get(i)), types.get(i)))
            .collect(joining(", "));
    String days =
        IntStream.range(0, DAYS_AHEAD)
            .mapToObj(
                day ->
                    "(%s, %s)"
                        .formatted(
                            day, Values.literal(dialect, as(date, now.plusDays(day)), date.type())))
            .collect(joining(", "));
    return sql.list(
        "SELECT %s FROM (VALUES %s) c (Tidemark_Day, %s) ORDER BY Tidemark_Day"
            .formatted(select, days, dialect.quote(date.name())),
        row -> keys.covers(Values.row(row, types, 0).key().values()));
  }

  private static Object as(UsedColumn column, OffsetDateTime time) {
    return as(column.type(), time.truncatedTo(ChronoUnit.SECONDS));
  }

  private static Object as(ValueType type, OffsetDateTime time) {
    return switch (type.kind()) {
      case DATE -> time.toLocalDate();
      case TIMESTAMP -> time.toLocalDateTime();
      default -> time;
    };
  }

  /**
   * Guesses from the values, for a bound that is not computed from a date, such as a stored year.
   */
  private void requireLikelyPast(OffsetDateTime now) {
    ClosedKeys.Limit first = keys.limits().get(0);
    if (first.dimension().type().hasDate()) {
      if (keys.covers(List.of(as(first.dimension().type(), now)))) {
        throw unlessMeant(
            "that is in the future, so new rows would vanish from the totals. Check the value");
      }
      return;
    }
    if (first.value() instanceof Long value && value <= DAYS_AHEAD && !isYear(first.dimension())) {
      String year =
          fact.definition().groupingDimensions().stream()
              .filter(BoundCheck::isYear)
              .map(Field::name)
              .findFirst()
              .orElse("Year");
      throw unlessMeant(
          "if those values come round again, as months do, that would close them in every year. Write `--dimension %s,%s`"
              .formatted(year, first.dimension().name()));
    }
    if (readsAsLaterThan(now)) {
      throw unlessMeant(
          "that looks like a period in the future, so new rows may vanish from the totals. Check"
              + " the value");
    }
    boolean leavesAny =
        warehouse.call(
            sql -> {
              FactTable table = FactTable.of(sql, fact);
              String open =
                  "%s IS NOT NULL AND NOT %s"
                      .formatted(table.key(first.dimension()), table.has(keys));
              return new PublishSql(sql.withTimeout(config.tuning().scanTimeout()), true)
                  .exists(Fragment.of("%s", table.totals(open)));
            });
    if (!leavesAny) {
      throw unlessMeant(
          "no key has reached that value, so new rows may vanish from the totals. Check the value");
    }
  }

  /**
   * Whether the bound looks like a future period, such as 2031, 203105 or 2031-05-17. The test for
   * open keys would miss that if the fact has a placeholder such as 9999.
   */
  private boolean readsAsLaterThan(OffsetDateTime now) {
    String digits = keys.limits().get(0).value().toString().replaceAll("[-/. ]", "");
    return digits.matches("2\\d{3}(\\d\\d){0,2}")
        && digits.compareTo(
                now.toLocalDate()
                    .format(DateTimeFormatter.BASIC_ISO_DATE)
                    .substring(0, digits.length()))
            > 0;
  }

  private static boolean isYear(Field dimension) {
    return dimension.name().toLowerCase(Locale.ROOT).contains("year");
  }

  private TidemarkException unlessMeant(String why) {
    return refusal(why + ", or add --allow-future. " + Changelog.step("Close checks more"));
  }

  private TidemarkException refusal(String why) {
    return new TidemarkException(
        ErrorCode.CHECK_FAILED,
        "Nothing was closed. %s cannot be closed for %s: %s"
            .formatted(fact.table(), keys.describe("before"), why));
  }
}
