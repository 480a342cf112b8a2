package io.tidemark.verify;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.config.FeedConfig;
import io.tidemark.delta.JoinQuery;
import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Closing;
import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.Key;
import io.tidemark.model.Lsn;
import io.tidemark.model.Row;
import io.tidemark.model.TableName;
import io.tidemark.protocol.Published;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.Progress;
import io.tidemark.source.cdc.SourceTotals;
import io.tidemark.source.cdc.SourceTotals.Scan;
import io.tidemark.source.plan.OwnQuery;
import io.tidemark.spill.Totals;
import io.tidemark.spill.Workspace;
import io.tidemark.verify.Verification.HiddenTable;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.fact.ClosedTotals;
import io.tidemark.warehouse.fact.FactErrors;
import io.tidemark.warehouse.fact.FactStore;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.history.SetAside;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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

  /**
   * A fact to compare.
   *
   * @param inputs in the same order as the definition's
   * @param stored null if the warehouse does not know the fact yet, as during {@code adopt}
   * @param query null unless the source is to answer the fact's own query too
   */
  public record Subject(
      FactDefinition fact,
      List<InputQuery> inputs,
      @Nullable DimensionRange range,
      @Nullable StoredFact stored,
      @Nullable OwnQuery query) {
    /** Only the fact's name counts. It is unique, and far quicker to hash than the plan. */
    @Override
    public int hashCode() {
      return fact.table().hashCode();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Subject subject && subject.fact.table().equals(fact.table());
    }

    List<StagingTable> hidden() {
      return stored == null
          ? List.of()
          : stored.stagingTables().stream()
              .filter(staging -> staging.hidden().isPresent())
              .toList();
    }

    /**
     * Whether the source's totals may have to be joined in temporary tables. That is needed if
     * there are no hidden tables yet. For a fact without a finish it also serves to name the wrong
     * keys, if the hidden tables turn out to be wrong.
     */
    boolean mayJoinSource() {
      return fact.joins() && (stored == null || fact.plan().finish() == null);
    }

    /** The totals that its hidden tables join to, as a table for a FROM clause. */
    String joinOfHidden(Dialect dialect) {
      StoredFact own = requireNonNull(stored);
      return "(" + JoinQuery.totals(dialect, own.definition().plan(), own.hiddenTables()) + ") j";
    }

    /** The range, if its dimension is one of the input's keys. */
    @Nullable DimensionRange rangeOf(int input) {
      return range != null
              && fact.plan().finish() == null
              && fact.inputs().get(input).keys().contains(range.dimension())
          ? range
          : null;
    }

    @Nullable Closing closing() {
      return stored == null ? null : stored.closing();
    }

    /** Empty for an input without a hidden table. */
    Optional<StagingTable> hiddenOf(int input) {
      return Optional.ofNullable(stored)
          .map(fact -> fact.stagingTables().get(input))
          .filter(staging -> staging.hidden().isPresent());
    }
  }

  /** Picks the rows of a fact's tables that belong to the position that is compared. */
  public interface Position {
    Position ALL_ROWS =
        new Position() {
          @Override
          public Condition narrow(FactTable table, Condition rows) {
            return rows;
          }

          @Override
          public void confirm(Sql warehouse) {}
        };

    Condition narrow(FactTable table, Condition rows);

    /** Fails if those rows have been moved while they were read. */
    void confirm(Sql warehouse) throws SQLException;
  }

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
  public Verification.Outcome report(
      Subject subject, Database warehouse, Position position, Verification.Report report) {
    report.beginFact(subject.fact());
    progress.step("summing " + subject.fact().table());
    List<HiddenTable> tables = new ArrayList<>();
    for (int i = 0; i < subject.inputs().size(); i++) {
      Predicate<Key> ofInput = inRange(subject.rangeOf(i), subject.fact().inputs().get(i).keys());
      HiddenComparison sides = sides(subject).get(i);
      TableName source = subject.fact().inputs().get(i).source();
      subject
          .hiddenOf(i)
          .flatMap(StagingTable::hidden)
          .map(
              table ->
                  sides == null
                      ? new HiddenTable(
                          table.name().toString(), source, new Difference.Counts(0, 0), 0)
                      : sides.compare(ofInput, progress))
          .ifPresent(tables::add);
    }
    Optional.ofNullable(subject.stored())
        .filter(stored -> !stored.definition().plan().layers().isEmpty())
        .ifPresent(
            stored ->
                tables.addAll(
                    FactErrors.naming(
                        stored.table(),
                        () -> warehouse.call(sql -> LayerComparison.of(patient(sql), stored)))));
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
    Found found =
        FactErrors.naming(
            subject.fact().table(),
            () -> readFact(warehouse, subject, position, source.received()));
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
    return new Verification.Outcome(
        new Difference.Counts(counts.compared(), counts.differing() - unseen[0]),
        tables,
        closing == null
            ? null
            : new Verification.Closed(closing, found.closedIntact(), unseen[0], found.unbooked()),
        found.totalsDiffering(),
        found.historyDiffering(),
        null,
        sums.covers(subject));
  }

  /** What the warehouse has of a fact. */
  private record Found(
      Totals totals,
      boolean closedIntact,
      long unbooked,
      @Nullable Long totalsDiffering,
      @Nullable Long historyDiffering) {}

  private Found readFact(Database warehouse, Subject subject, Position position, long keys) {
    StoredFact stored = subject.stored();
    return stored == null
        ? warehouse.call(sql -> readFact(patient(sql), subject, null, position, keys))
        : new CurrentSettings(warehouse, config.name())
            .read(
                stored,
                now -> warehouse.call(sql -> readFact(patient(sql), subject, now, position, keys)));
  }

  private Found readFact(
      Sql sql, Subject subject, @Nullable StoredFact stored, Position position, long keys)
      throws SQLException {
    FactStore tables =
        stored == null
            ? FactStore.of(FactTable.of(sql, subject.fact()))
            : FactStore.of(sql, stored, subject.fact());
    Totals totals = new Totals(workspace);
    if (!sums.agrees(subject)) {
      tables.readSourceTotals(
          sql,
          table -> position.narrow(table, listed(subject, table)),
          keys,
          totals.andThen(row -> progress.summed(1)));
    }
    Closing closing = subject.closing();
    List<FactStore> versions = stored == null ? List.of(tables) : tables.withHeld(stored);
    Long totalsDiffering = null;
    for (FactStore version : versions) {
      if (version.totals() != null) {
        totalsDiffering =
            Objects.requireNonNullElse(totalsDiffering, 0L) + version.totals().countDiffering(sql);
      }
    }
    Found found =
        new Found(
            totals,
            closing == null || ClosedTotals.areIntact(sql, versions, closing),
            closing == null ? 0 : SetAside.countUnsettled(sql, versions),
            totalsDiffering,
            tables.history() == null ? null : tables.history().countDiffering(sql));
    position.confirm(sql);
    return found;
  }

  private Condition listed(Subject subject, FactTable table) {
    DimensionRange range = subject.range();
    if (!sums.covers(subject)) {
      return range == null ? Condition.ALWAYS : range.covering(table.key(range.dimension()));
    }
    List<Weights.Value> keys =
        subject.fact().dimensions().stream()
            .map(each -> new Weights.Value(table.key(each), table.storedType(each)))
            .toList();
    return new Condition(sums.differsAt(subject, table.shape().dialect(), keys), List.of());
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
