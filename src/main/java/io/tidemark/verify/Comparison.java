package io.tidemark.verify;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.config.FeedConfig;
import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Closing;
import io.tidemark.ir.InputDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.Key;
import io.tidemark.model.Lsn;
import io.tidemark.model.Row;
import io.tidemark.protocol.Published;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.Progress;
import io.tidemark.source.cdc.SourceTotals;
import io.tidemark.source.cdc.SourceTotals.Scan;
import io.tidemark.source.plan.OwnQuery;
import io.tidemark.spill.Totals;
import io.tidemark.spill.Workspace;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.fact.FactErrors;
import io.tidemark.warehouse.state.HiddenTable;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares the source's totals at one LSN with those of some facts, in bounded memory. It changes
 * nothing. A join is compared in two steps: each hidden table with its source table, and the fact
 * with the plain join of the hidden tables.
 */
public final class Comparison implements AutoCloseable {
  private final Workspace workspace;
  private final FeedConfig config;
  private final Progress progress;
  private final Map<Subject, Totals> expected = new LinkedHashMap<>();
  private final Map<Subject, SourceJoin> sourceJoins = new HashMap<>();
  private final Map<Subject, AnswerCheck> answers = new LinkedHashMap<>();
  private final SumComparison sums;

  /** For each fact, the comparison of each hidden table by the number of its input. */
  private final Map<Subject, Map<Integer, HiddenComparison>> hidden = new LinkedHashMap<>();

  public Comparison(List<Subject> subjects, FeedConfig config, Progress progress) {
    this(subjects, SumComparison.NONE, config, progress);
  }

  /**
   * For a fact that {@code sums} covers, it lists only the keys in buckets that differ, and
   * compares no hidden table.
   */
  Comparison(List<Subject> subjects, SumComparison sums, FeedConfig config, Progress progress) {
    this.sums = sums;
    this.workspace =
        Workspace.sharedBy(
            subjects.stream()
                .mapToInt(
                    each ->
                        2 * each.inputs().size()
                            + (each.query() == null ? 0 : each.inputs().size() + 3)
                            + (each.closing() == null ? 2 : 4) * each.hidden().size())
                .sum());
    this.config = config;
    this.progress = progress;
    for (Subject subject : subjects) {
      expected.put(subject, new Totals(workspace));
      if (subject.mayJoinSource() && !sums.covers(subject)) {
        sourceJoins.put(subject, new SourceJoin(workspace, subject.fact()));
      }
      StoredFact stored = subject.stored();
      OwnQuery query = subject.query();
      if (stored != null && query != null) {
        answers.put(subject, new AnswerCheck(workspace, stored, subject.fact(), query));
      }
      Map<Integer, HiddenComparison> ofInputs = new TreeMap<>();
      for (int i = 0; i < subject.inputs().size(); i++) {
        if (stored != null && subject.hiddenOf(i).isPresent() && !sums.covers(subject)) {
          ofInputs.put(i, new HiddenComparison(workspace, stored, i));
        }
      }
      hidden.put(subject, ofInputs);
    }
  }

  /** Reads the hidden tables, and returns the position that everything must be compared at. */
  Published readHidden(Database warehouse) {
    // One statement reads them all, so an error can be about any of these facts.
    String facts =
        expected.keySet().stream()
            .filter(subject -> !subject.hidden().isEmpty())
            .map(subject -> subject.fact().table().toString())
            .collect(joining(" or "));
    Supplier<Published> read = () -> warehouse.call(sql -> readHidden(sql));
    return facts.isEmpty() ? read.get() : FactErrors.naming(facts, read);
  }

  private Published readHidden(Sql warehouse) throws SQLException {
    Dialect dialect = warehouse.dialect();
    List<HiddenTotals.Reader> readers = new ArrayList<>(sums.readers(dialect));
    expected.forEach(
        (subject, totals) -> {
          sides(subject).values().forEach(each -> readers.addAll(each.readers(dialect, progress)));
          if (subject.stored() != null && subject.fact().joins() && !sums.covers(subject)) {
            readers.add(
                new HiddenTotals.Reader(
                    subject.joinOfHidden(dialect),
                    StagingTable.Layout.ofColumns(subject.fact().plan()),
                    totals));
          }
        });
    if (!readers.isEmpty()) {
      progress.step("reading the hidden tables of the joins");
    }
    return new HiddenTotals(readers).read(patient(warehouse), config.name());
  }

  /** Reads all facts' sources in one scan, since each scan has to wait for capture. */
  public void readSource(SourceTotals totals, Lsn position, List<Capture> through) {
    List<Scan> scans = new ArrayList<>();
    expected.forEach(
        (subject, ofFact) -> {
          for (int i = 0; i < subject.inputs().size() && !sums.agrees(subject); i++) {
            InputQuery query = subject.inputs().get(i);
            Scan scan =
                new Scan(
                    query,
                    query.table().instanceAmong(through),
                    receiver(subject, i, ofFact),
                    row -> {},
                    sums.covers(subject)
                        ? differing(subject, query, totals.dialect())
                        : covering(subject.rangeOf(i), query, totals.dialect()));
            AnswerCheck answer = answers.get(subject);
            scans.add(answer == null ? scan : answer.watching(i, scan));
          }
        });
    if (scans.isEmpty() && answers.isEmpty()) {
      return;
    }
    totals.at(
        position,
        scans,
        snapshot -> {
          for (Map.Entry<Subject, AnswerCheck> each : answers.entrySet()) {
            progress.step("running the query of " + each.getKey().fact().table());
            each.getValue().ask(snapshot);
          }
        });
  }

  /**
   * Compares the fact's view with its own query, or returns null if the source has not run that.
   * {@code auditId} is the last audit id at the mark.
   */
  @Nullable AnswerOutcome answerOf(Subject subject, Database warehouse, long auditId) {
    AnswerCheck answer = answers.get(subject);
    return answer == null
        ? null
        : FactErrors.naming(
            subject.fact().table(), () -> answer.compare(warehouse, config, auditId, progress));
  }

  private Consumer<Row> receiver(Subject subject, int input, Totals ofFact) {
    return Stream.<Consumer<Row>>concat(
            Stream.ofNullable(sides(subject).get(input)).map(HiddenComparison::source),
            Stream.ofNullable(sourceJoins.get(subject)).map(join -> join.input(input)))
        .reduce(Consumer::andThen)
        .orElse(ofFact);
  }

  private Condition differing(Subject subject, InputQuery query, Dialect dialect) {
    List<String> keys = query.keys().stream().map(key -> guarded(query, key)).toList();
    return new Condition(
        sums.differsAt(subject, dialect, Balance.values(keys, query.definition().keys())),
        List.of());
  }

  /** A key's expression may only be valid for the rows that {@code where} lets through. */
  private static String guarded(InputQuery query, String key) {
    return query.where().isEmpty()
        ? "(" + key + ")"
        : "CASE WHEN " + query.where() + " THEN " + key + " END";
  }

  private static Condition covering(
      @Nullable DimensionRange range, InputQuery query, Dialect dialect) {
    if (range == null) {
      return Condition.ALWAYS;
    }
    int index = query.definition().keys().lastIndexOf(range.dimension());
    String key = dialect.asKey(query.keys().get(index), range.dimension().type());
    return range.covering(guarded(query, key));
  }

  /** Reads one fact and reports its differences. The caller ends that fact's report. */
  public FactOutcome report(
      Subject subject, Database warehouse, Position position, VerifyReport report) {
    report.beginFact(subject.fact());
    progress.step("summing " + subject.fact().table());
    List<HiddenOutcome> tables = compareHidden(subject, warehouse);
    boolean hiddenAreRight =
        subject.stored() != null
            && sides(subject).values().stream().allMatch(HiddenComparison::isExact);
    SourceJoin join = sourceJoins.get(subject);
    Totals source =
        join == null || hiddenAreRight
            ? requireNonNull(expected.get(subject))
            : FactErrors.naming(
                subject.fact().table(),
                () -> warehouse.call(sql -> join.finish(patient(sql), (totals, any) -> totals)));
    FactReading reading = new FactReading(workspace, sums, position, config, progress);
    FactReading.Found found =
        FactErrors.naming(
            subject.fact().table(), () -> reading.read(warehouse, subject, source.received()));
    Predicate<Key> wanted = inRange(subject.range(), subject.fact().dimensions());
    Closing closing = subject.closing();
    ClosedKeys closed = closing == null ? null : closing.keysIn(subject.fact());
    long[] unseen = {0};
    Difference.Counts counts =
        Difference.between(
            source,
            found.totals(),
            wanted,
            progress,
            difference -> {
              // A closed key is judged by the checksum. The source may rightly lack it, after a
              // purge that CDC has not seen.
              if (closed != null && found.closedIntact() && closed.covers(difference.key())) {
                unseen[0]++;
                report.unseen(difference);
              } else {
                report.difference(difference);
              }
            });
    return new FactOutcome(
        new Difference.Counts(counts.compared(), counts.differing() - unseen[0]),
        tables,
        closing == null
            ? null
            : new ClosedOutcome(closing, found.closedIntact(), unseen[0], found.unsettled()),
        found.totalsDiffering(),
        found.historyDiffering(),
        null,
        sums.covers(subject));
  }

  /** Compares the hidden tables of a fact's inputs, and then those of its layers. */
  private List<HiddenOutcome> compareHidden(Subject subject, Database warehouse) {
    List<HiddenOutcome> tables = new ArrayList<>();
    for (int i = 0; i < subject.inputs().size(); i++) {
      InputDefinition input = subject.fact().inputs().get(i);
      HiddenComparison sides = sides(subject).get(i);
      HiddenTable table = subject.hiddenOf(i).flatMap(StagingTable::hidden).orElse(null);
      if (sides != null) {
        tables.add(sides.compare(inRange(subject.rangeOf(i), input.keys()), progress));
      } else if (table != null) {
        // Its sums have agreed, so no key of it was listed.
        Difference.Counts none = new Difference.Counts(0, 0);
        tables.add(new HiddenOutcome(table.name().toString(), input.source(), none, 0));
      }
    }
    StoredFact stored = subject.stored();
    if (stored != null && !stored.definition().plan().layers().isEmpty()) {
      tables.addAll(
          FactErrors.naming(
              stored.table(),
              () -> warehouse.call(sql -> LayerComparison.of(patient(sql), stored))));
    }
    return tables;
  }

  private static Predicate<Key> inRange(@Nullable DimensionRange range, List<Field> keys) {
    if (range == null) {
      return key -> true;
    }
    int index = keys.lastIndexOf(range.dimension());
    return key -> range.contains(key.values().get(index));
  }

  private Map<Integer, HiddenComparison> sides(Subject subject) {
    return requireNonNull(hidden.get(subject));
  }

  private Sql patient(Sql sql) {
    return sql.withTimeout(config.tuning().scanTimeout());
  }

  @Override
  public void close() {
    workspace.close();
  }
}
