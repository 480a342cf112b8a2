package io.tidemark.acceptance;

import static io.tidemark.acceptance.PastOracle.ids;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Cli;
import io.tidemark.testing.Db;
import io.tidemark.testing.Items;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One random life of the {@link Till}'s fact. Each step ends with the job running. */
final class RandomHistory {
  private static final int STEPS = 8;
  private static final LocalDate FIRST_DAY = LocalDate.of(2024, 1, 1);
  private static final int DAYS = 12;

  private final Site site;
  private final Till till;
  private final Random random;
  private final Map<String, Db> sources;
  private final PastOracle oracle;
  private final Map<String, Integer> done;
  private final List<String> trace = new ArrayList<>();
  private final List<EditedQuery.Gone> gone = new ArrayList<>();
  private final Set<String> filtersOfJoins = new HashSet<>();
  private final String current;
  private EditedQuery query;
  private String fact;
  private int lastId = 1;
  private LocalDate bound = FIRST_DAY;
  private LocalDate purgedBefore = FIRST_DAY;

  /** The open days that may hold a booking, which the source does not have. */
  private final Set<LocalDate> booked = new HashSet<>();

  private boolean editedWhileClosed;

  /** It counts each kind of step in {@code done}. */
  RandomHistory(Site site, Map<String, Db> sources, Random random, Map<String, Integer> done) {
    this.site = site;
    this.till = new Till(site);
    this.random = random;
    this.sources = sources;
    this.done = done;
    this.oracle = new PastOracle(site.warehouse, sources);
    this.current = random.nextInt(3) == 0 ? ", current: table" : "";
    this.query = EditedQuery.first(random);
    this.fact = query.yaml() + current;
  }

  void play() {
    try {
      sources.values().forEach(Till::createTables);
      sell(8, FIRST_DAY, DAYS);
      note("load", fact);
      till.define(fact).tune("poll-interval", "20ms").init().start();
      check();
      for (int step = 0; step < STEPS; step++) {
        step();
        check();
      }
      if (!booked.isEmpty()) {
        // A correction may rightly fail verify, until it is taken in.
        note("reopen with purge", "at the end");
        till.run("reopen --allow-purge --apply").exitsWith(0);
        reopened(FIRST_DAY);
        check();
      }
      site.pipeline.cli("verify").exitsWith(0);
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(String.join("\n", trace), e);
    }
  }

  private void step() {
    List<Runnable> steps = new ArrayList<>(Collections.nCopies(6, this::edit));
    Collections.addAll(
        steps, this::change, this::change, this::close, this::close, this::compact, this::resync);
    if (bound.isAfter(FIRST_DAY)) {
      Collections.addAll(
          steps,
          this::purgeClosed,
          this::purgeClosed,
          this::reopen,
          this::reopen,
          this::correct,
          this::correct);
    } else {
      Collections.addAll(steps, this::close, this::close);
    }
    steps.get(random.nextInt(steps.size())).run();
  }

  private void sell(int rows, LocalDate from, int days) {
    for (Db source : sources.values()) {
      StringJoiner inserts = new StringJoiner("; ");
      for (int i = 0; i < rows; i++) {
        inserts.add(
            "INSERT INTO shop.%s SELECT COALESCE(MAX(ID), 0) + 1, '%s', %s, %s, %s.%s FROM shop.%1$s"
                .formatted(
                    random.nextInt(3) == 0 ? "Refunds" : "Sales",
                    from.plusDays(random.nextInt(days)),
                    1 + random.nextInt(3),
                    1 + random.nextInt(4),
                    1 + random.nextInt(50),
                    random.nextInt(10_000)));
      }
      // Every definition then has an open row, and so a publish.
      inserts.add(
          "INSERT INTO shop.Sales SELECT COALESCE(MAX(ID), 0) + 1, '2024-06-01', 1, 4, 1 FROM"
              + " shop.Sales");
      source.execute(inserts.toString());
    }
  }

  private void change() {
    note("change", "");
    sell(2, bound, 4);
    onSources(
        "UPDATE shop.Sales SET Qty = Qty % 4 + 1, Day = Day + 1 WHERE ID % 3 = "
            + random.nextInt(3)
            + " AND Day >= '"
            + bound
            + "'");
    onSources(
        "DELETE FROM shop.Sales WHERE ID % 5 = "
            + random.nextInt(5)
            + " AND Day >= '"
            + bound
            + "'");
    if (bound.equals(FIRST_DAY)) {
      recategorize();
    }
    awaitMarks();
    sell(1, bound, 4);
  }

  private void correct() {
    note("correction", "");
    List<Integer> measures =
        query.columns().stream().filter(each -> !each.isKey()).map(EditedQuery.Column::id).toList();
    Answer sourceBefore = oracle.onSource(query);
    Answer shownBefore = oracle.shown(query, "Current");
    onSources(
        "UPDATE shop.Sales SET Day = Day + 3, Amount = Amount + 1 WHERE ID % 2 = "
            + random.nextInt(2));
    if (random.nextInt(3) == 0) {
      recategorize();
    }
    booked.add(bound);
    awaitMarks();
    if (query.onlySums()) {
      assertThat(together(oracle.shown(query, "Current"), sourceBefore).summed(List.of(), measures))
          .as("the grand total moves as the source's does")
          .isEqualTo(together(oracle.onSource(query), shownBefore).summed(List.of(), measures));
    }
  }

  private void recategorize() {
    onSources(
        "UPDATE shop.Products SET Category = CASE Category WHEN 'Bikes' THEN 'Parts' ELSE 'Bikes'"
            + " END WHERE ID = "
            + (1 + random.nextInt(3)));
  }

  private static Answer together(Answer one, Answer other) {
    return new Answer(Stream.concat(one.rows().stream(), other.rows().stream()).toList());
  }

  private void close() {
    LocalDate before = bound.plusDays(1 + random.nextInt(4));
    String command = "close --dimension " + query.columns().get(0).name() + " --before " + before;
    Answer totals = oracle.shown(query, "Current");
    if (random.nextInt(4) == 0) {
      command +=
          " --as-of "
              + site.warehouse
                  .rows(
                      "SELECT AuditID FROM tidemark.Publish ORDER BY COALESCE(Turn, AuditID) DESC")
                  .get(0);
      purge(before);
    }
    note(command.contains("as-of") ? "close as of" : "close", command);
    till.run(command).exitsWith(0);
    oracle.closed(query, bound, before, totals);
    bound = before;
  }

  private void purgeClosed() {
    Answer before = oracle.shown(query, "Current");
    purge(bound);
    awaitMarks();
    assertThat(oracle.shown(query, "Current").in(ids(query)))
        .as("after a purge")
        .isEqualTo(before.in(ids(query)));
  }

  private void purge(LocalDate before) {
    note("purge", before.toString());
    onSources(
        "DELETE FROM shop.Sales WHERE Day < '%s'; DELETE FROM shop.Refunds WHERE Day < '%1$s'"
            .formatted(before));
    purgedBefore = before;
  }

  private void reopen() {
    LocalDate from = FIRST_DAY.plusDays(random.nextLong(ChronoUnit.DAYS.between(FIRST_DAY, bound)));
    String command = "reopen --apply" + (from.equals(FIRST_DAY) ? "" : " --from " + from);
    Predicate<LocalDate> reopened = day -> !day.isBefore(from) && day.isBefore(bound);
    boolean differs =
        !oracle
            .shown(query, "Current")
            .ofDays(reopened)
            .in(ids(query))
            .equals(oracle.onSource(query).ofDays(reopened).in(ids(query)));
    note("reopen", command);
    Cli result = till.run(command);
    if (result.exitCode() == 0) {
      assertThat(differs && booked.isEmpty())
          .as("a purge or an edit is taken in unasked")
          .isFalse();
    } else {
      assertThat(from.isBefore(purgedBefore) || editedWhileClosed).as(result.err()).isTrue();
      note("reopen with purge", "");
      till.run(command + " --allow-purge").exitsWith(0);
    }
    reopened(from);
  }

  private void reopened(LocalDate from) {
    oracle.reopened(from);
    bound = from;
    if (from.equals(FIRST_DAY)) {
      booked.clear();
    } else if (!booked.isEmpty()) {
      booked.removeIf(day -> day.isAfter(from));
      booked.add(from);
    }
  }

  private void edit() {
    EditedQuery.Edit edit = query.edit(random, gone, () -> ++lastId);
    String next = edit.query().yaml() + current + edit.keys();
    note("edit", next);
    Cli result = till.init(next);
    if (result.err().contains("--keep-closed-rows") && random.nextBoolean()) {
      note("edit with NULL", "");
      result = till.init(next, "--keep-closed-rows");
    }
    if (result.exitCode() == 0) {
      query.columns().stream()
          .filter(old -> edit.query().column(old.id()).isEmpty())
          .forEach(old -> gone.add(new EditedQuery.Gone(old, Set.copyOf(query.tables()))));
      gone.removeIf(each -> edit.query().column(each.column().id()).isPresent());
      query = edit.query();
      query.filterOfJoin().ifPresent(filtersOfJoins::add);
      fact = next;
      editedWhileClosed |= bound.isAfter(FIRST_DAY);
      oracle.edited(query);
      oracle.requireStandingStill(query);
    } else {
      note("refused edit", result.err());
      assertThat(
              (edit.changesKind() && result.err().contains("cannot hold both"))
                  || (bound.isAfter(FIRST_DAY) && result.err().contains("--keep-closed-rows"))
                  || (bound.isAfter(FIRST_DAY)
                      && replacesAFilterOfAJoin(edit.query())
                      && result.err().contains("changes how a row gets its")))
          .as(result.err())
          .isTrue();
    }
    till.define(fact).start();
  }

  /** Another filter could pick another joined row to read the day from. */
  private boolean replacesAFilterOfAJoin(EditedQuery next) {
    return next.filterOfJoin().filter(own -> !Set.of(own).containsAll(filtersOfJoins)).isPresent();
  }

  private void compact() {
    note("compaction", "");
    boolean tsql = site.servers.warehouse().kind() != Server.Kind.SANDBOX;
    Map.of(
            "Publish", List.of("FromTime", "UnknownFrom", "CommitTime"),
            "Fact", List.of("LoadedTime"),
            "FactAbsence", List.of("FromTime", "ToTime"))
        .forEach(
            (table, columns) ->
                site.warehouse.execute(
                    columns.stream()
                        .map(
                            each ->
                                (tsql
                                        ? "%s = DATEADD(day, -2, %1$s)"
                                        : "%s = %1$s - interval '48 hours'")
                                    .formatted(each))
                        .collect(joining(", ", "UPDATE tidemark." + table + " SET ", ""))));
    oracle.movedBack(2);
    site.pipeline.cli("compact", "--older-than", "0s", "--apply").exitsWith(0);
  }

  private void resync() {
    note("resync", "");
    till.resync();
  }

  private void check() {
    oracle.record(query, awaitMarks());
    Answer now = oracle.shown(query, "Current");
    Predicate<LocalDate> open = day -> !day.isBefore(bound) && !booked.contains(day);
    assertThat(now.ofDays(open).in(ids(query)))
        .as("open keys")
        .isEqualTo(oracle.onSource(query).ofDays(open).in(ids(query)));
    oracle.requireClosedTotals(query, now);
    oracle.requirePast(query);
  }

  /** Returns a time after all that has been done, once every source's mark has passed it. */
  private OffsetDateTime awaitMarks() {
    site.pipeline.eventually(
        () -> assertThat(site.warehouse.count("tidemark.Fact WHERE State <> 'LIVE'")).isZero());
    // A time within a publish gives the totals before it, so the changes must go first.
    passNow();
    return passNow();
  }

  private OffsetDateTime passNow() {
    OffsetDateTime time =
        OffsetDateTime.parse(site.source.value("SELECT to_json(clock_timestamp()) #>> '{}'"));
    Items.awaitNextTick(site.pipeline);
    onSources(
        "INSERT INTO tidemark.Marker VALUES (1); DELETE FROM tidemark.Marker WHERE Token = 1");
    String behind =
        "tidemark.Pipeline WHERE MarkTime <= '"
            + DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time)
            + "'";
    site.pipeline.eventually(() -> assertThat(site.warehouse.count(behind)).isZero());
    return time;
  }

  private void onSources(String transaction) {
    sources.values().forEach(source -> source.execute(transaction));
  }

  private void note(String kind, String detail) {
    trace.add(kind + " " + detail);
    done.merge(kind, 1, Integer::sum);
  }
}
