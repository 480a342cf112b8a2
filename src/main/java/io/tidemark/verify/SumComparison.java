package io.tidemark.verify;

import static java.util.Objects.requireNonNull;

import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.Capture;
import io.tidemark.model.Lsn;
import io.tidemark.model.Row;
import io.tidemark.model.ValueType;
import io.tidemark.source.cdc.InputQuery;
import io.tidemark.source.cdc.SourceTotals;
import io.tidemark.source.cdc.SourceTotals.Scan;
import io.tidemark.warehouse.fact.FactTable;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Compares large facts by sums that the two databases compute at the same time, so that only the
 * keys of a bucket that differs have to be fetched.
 */
final class SumComparison {
  static final SumComparison NONE = new SumComparison();

  /** Below this, listing every key is about as quick, and tells how many there are. */
  static final long FEWEST_ROWS = 100_000;

  private final Map<Subject, Balance> ofFacts = new LinkedHashMap<>();
  private final Map<StagingTable, Balance> ofHidden = new HashMap<>();

  private SumComparison() {}

  /** Covers those of the facts for whose keys both servers compute the same {@link Weights}. */
  SumComparison(List<Subject> large, Dialect source, Dialect warehouse) {
    List<Integer> tables =
        large.stream()
            .flatMap(each -> each.inputs().stream())
            .map(input -> input.table().objectId())
            .toList();
    for (Subject subject : large) {
      FactDefinition fact = subject.fact();
      Optional<Weights> own =
          Weights.draw(types(fact.dimensions()), types(fact.measures()), source, warehouse);
      Map<StagingTable, Balance> hidden = new HashMap<>();
      for (StagingTable staging : subject.hidden()) {
        Weights.draw(staging.layout().keys(), staging.layout().measures(), source, warehouse)
            .ifPresent(weights -> hidden.put(staging, new Balance(weights, false)));
      }
      if (own.isPresent()
          && hidden.keySet().containsAll(subject.hidden())
          && hasKindsOfItsInputs(subject)) {
        // No buckets if inputs share a table: their one scan would have to group by all their
        // buckets.
        boolean byBucket =
            !fact.joins()
                && own.get().spreadOverBuckets()
                && subject.inputs().stream()
                    .allMatch(
                        input -> Collections.frequency(tables, input.table().objectId()) == 1);
        ofFacts.put(subject, new Balance(own.get(), byBucket));
        hidden.forEach(ofHidden::putIfAbsent);
      }
    }
  }

  private static boolean hasKindsOfItsInputs(Subject subject) {
    Function<List<Field>, List<ValueType.Kind>> kinds =
        fields -> fields.stream().map(field -> field.type().kind()).toList();
    return IntStream.range(0, subject.inputs().size())
        .filter(i -> subject.hiddenOf(i).isEmpty())
        .mapToObj(i -> kinds.apply(subject.fact().inputs().get(i).keys()))
        .allMatch(kinds.apply(subject.fact().dimensions())::equals);
  }

  private static List<ValueType> types(List<Field> fields) {
    return fields.stream().map(Field::type).toList();
  }

  boolean covers(Subject subject) {
    return ofFacts.containsKey(subject);
  }

  /** Whether it covers the fact and, once all is read, has found no difference. */
  boolean agrees(Subject subject) {
    return covers(subject)
        && balance(subject).isEven()
        && subject.hidden().stream()
            .allMatch(staging -> requireNonNull(ofHidden.get(staging)).isEven());
  }

  /** The readers that add the hidden tables' sums to the statement of {@link HiddenTotals}. */
  List<HiddenTotals.Reader> readers(Dialect dialect) {
    List<HiddenTotals.Reader> readers = new ArrayList<>();
    ofHidden.forEach(
        (staging, balance) -> {
          String table = staging.hidden().orElseThrow().name().toString();
          readers.add(reader(balance, table, staging.layout(), dialect, balance::find));
        });
    ofFacts.forEach(
        (subject, balance) -> {
          if (subject.fact().joins()) {
            StagingTable.Layout columns = StagingTable.Layout.ofColumns(subject.fact().plan());
            readers.add(
                reader(balance, subject.joinOfHidden(dialect), columns, dialect, balance::expect));
          }
        });
    return readers;
  }

  private static HiddenTotals.Reader reader(
      Balance balance,
      String from,
      StagingTable.Layout columns,
      Dialect dialect,
      Consumer<Row> out) {
    String sums = balance.sumsOf(from, columns.keys(), columns.measures().size(), dialect);
    return new HiddenTotals.Reader("(" + sums + ") b", balance.layout(), out);
  }

  /** Sums the source at the mark, and on another thread the facts' own tables. */
  void read(
      SourceTotals source,
      Lsn mark,
      List<Capture> through,
      Consumer<Database.Action> warehouse,
      Position position) {
    if (ofFacts.isEmpty()) {
      return;
    }
    CompletableFuture<Void> facts =
        CompletableFuture.runAsync(
            () -> warehouse.accept(sql -> readFacts(sql, position)),
            work -> new Thread(work, "tidemark-sums").start());
    try {
      source.unexplained(mark, scans(source.dialect(), through), snapshot -> {});
    } finally {
      // Waits even after a failure, since the caller goes on to use that thread's connection.
      facts.exceptionally(failure -> null).join();
    }
    try {
      facts.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private List<Scan> scans(Dialect dialect, List<Capture> through) {
    List<Scan> scans = new ArrayList<>();
    Set<StagingTable> seen = new HashSet<>();
    for (Subject subject : ofFacts.keySet()) {
      for (int i = 0; i < subject.inputs().size(); i++) {
        StagingTable hidden = subject.hiddenOf(i).orElse(null);
        if (hidden == null || seen.add(hidden)) {
          Balance balance =
              hidden == null ? balance(subject) : requireNonNull(ofHidden.get(hidden));
          InputQuery input = subject.inputs().get(i);
          scans.add(
              new Scan(
                  balance.sumsOf(input, dialect),
                  input.table().instanceAmong(through),
                  balance::expect));
        }
      }
    }
    return scans;
  }

  private void readFacts(Sql sql, Position position) throws SQLException {
    for (Subject subject : ofFacts.keySet()) {
      Balance balance = balance(subject);
      FactTable table = FactTable.of(sql, requireNonNull(subject.stored())).with(subject.fact());
      Condition published = position.narrow(table, Condition.ALWAYS);
      String sums =
          balance.sumsOf(
              "(%s WHERE %s) r".formatted(table.rows(""), published.sql()),
              subject.fact().dimensions().stream().map(table::storedType).toList(),
              subject.fact().measures().size(),
              sql.dialect());
      sql.list(
              sums,
              row -> Values.row(row, balance.layout().keys(), 1),
              published.parameters().toArray())
          .forEach(balance::find);
    }
    position.confirm(sql);
  }

  /** The SQL of the condition that a key is in a bucket that differs, and so must be listed. */
  String differsAt(Subject subject, Dialect dialect, List<Weights.Value> keys) {
    return balance(subject).differsAt(dialect, keys);
  }

  private Balance balance(Subject subject) {
    return requireNonNull(ofFacts.get(subject));
  }
}
