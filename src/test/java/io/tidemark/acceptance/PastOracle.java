package io.tidemark.acceptance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Db;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Remembers every answer of the {@link Till}'s fact, and holds the fact to each for good. */
final class PastOracle {
  private final Db warehouse;
  private final Map<String, Db> sources;
  private final List<Past> answers = new ArrayList<>();
  private final List<Closed> closes = new ArrayList<>();
  private long daysBack;

  /** Its time is ahead of the warehouse's records by the days that those have been moved back. */
  private record Past(String auditId, OffsetDateTime time, Answer answer) {}

  /** The totals of the days in a range, in the columns that the fact has had ever since. */
  private record Closed(
      LocalDate from, LocalDate before, List<EditedQuery.Column> columns, Answer answer) {}

  /** Takes the one source under the empty name. */
  PastOracle(Db warehouse, Map<String, Db> sources) {
    this.warehouse = warehouse;
    this.sources = sources;
  }

  Answer onSource(EditedQuery query) {
    List<String> rows = new ArrayList<>();
    sources.forEach(
        (name, db) ->
            db.rows(query.sql()).forEach(row -> rows.add(name.isEmpty() ? row : row + "|" + name)));
    return Answer.of(query, rows);
  }

  Answer shown(EditedQuery query, String view) {
    String columns = query.columns().stream().map(EditedQuery.Column::name).collect(joining(", "));
    return Answer.of(
        query,
        warehouse.rows(
            "SELECT %s%s FROM fact.F_%s"
                .formatted(columns, sources.containsKey("") ? "" : ", Source", view)));
  }

  /** Takes a time at which the fact was as it is, and which every mark has passed. */
  void record(EditedQuery query, OffsetDateTime time) {
    String last =
        warehouse
            .rows("SELECT AuditID FROM tidemark.Publish ORDER BY COALESCE(Turn, AuditID) DESC")
            .get(0);
    answers.add(new Past(last, time.plusDays(daysBack), shown(query, "Current")));
  }

  /** Until its rebuild, an edited fact gives its last answer. */
  void requireStandingStill(EditedQuery query) {
    assertThat(shown(query, "Current").in(ids(query)))
        .as("before the rebuild")
        .isEqualTo(answers.get(answers.size() - 1).answer().in(ids(query)));
  }

  void closed(EditedQuery query, LocalDate from, LocalDate before, Answer totals) {
    closes.add(new Closed(from, before, query.columns(), totals));
  }

  void reopened(LocalDate from) {
    closes.replaceAll(
        each ->
            new Closed(
                each.from(),
                Collections.min(List.of(from, each.before())),
                each.columns(),
                each.answer()));
  }

  void edited(EditedQuery query) {
    closes.replaceAll(
        each ->
            new Closed(
                each.from(),
                each.before(),
                each.columns().stream()
                    .filter(column -> query.column(column.id()).isPresent())
                    .toList(),
                each.answer()));
  }

  void movedBack(long days) {
    daysBack += days;
  }

  void requireClosedTotals(EditedQuery query, Answer now) {
    for (Closed close : closes) {
      Predicate<LocalDate> days =
          day -> !day.isBefore(close.from()) && day.isBefore(close.before());
      Answer then = close.answer().ofDays(days);
      List<Integer> keys =
          idsOf(close.columns().stream().filter(each -> each.isKey() || !query.listed()));
      List<Integer> measures =
          idsOf(close.columns().stream().filter(each -> !keys.contains(each.id())));
      if (query.listed()) {
        assertThat(now.ofDays(days).summed(keys, measures))
            .as("closed totals")
            .isEqualTo(then.summed(keys, measures));
      } else {
        assertThat(now.ofDays(days).in(keys)).as("closed totals").isEqualTo(then.in(keys));
      }
    }
  }

  void requirePast(EditedQuery query) {
    List<String> kept = warehouse.rows("SELECT AuditID FROM tidemark.Publish");
    for (Past past : answers) {
      String time = DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(past.time().minusDays(daysBack));
      for (String view : List.of("AsOfAudit(" + past.auditId() + ")", "AsOf('" + time + "')")) {
        Answer found;
        try {
          found = shown(query, view);
        } catch (IllegalStateException refusal) {
          // With several sources, an id also needs the other sources' publishes before it.
          if (refusal.getMessage().contains("compaction has")
              && (!kept.contains(past.auditId()) || (sources.size() > 1 && daysBack > 0))) {
            continue;
          }
          if (refusal.getMessage().contains("published in one step")
              && Mart.isInALongPublish(warehouse, time)) {
            continue;
          }
          throw refusal;
        }
        assertThat(found.in(ids(query))).as(view).isEqualTo(past.answer().in(ids(query)));
      }
    }
  }

  static List<Integer> ids(EditedQuery query) {
    return idsOf(query.columns().stream());
  }

  private static List<Integer> idsOf(Stream<EditedQuery.Column> columns) {
    return columns.map(EditedQuery.Column::id).toList();
  }
}
