package io.tidemark.verify;

import static java.util.Objects.requireNonNull;

import io.tidemark.cdc.InputQuery;
import io.tidemark.cdc.Progress;
import io.tidemark.cdc.SourceTotals;
import io.tidemark.cdc.SourceTotals.Scan;
import io.tidemark.jdbc.Condition;
import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.FactDefinition;
import io.tidemark.model.InputDefinition;
import io.tidemark.model.Key;
import io.tidemark.model.Lsn;
import io.tidemark.protocol.Published;
import io.tidemark.warehouse.dialect.StagingTable;
import io.tidemark.warehouse.publish.FactTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The source's totals at one LSN against those of some facts, in bounded memory. It only reads. */
public final class Comparison implements AutoCloseable {
  private final Workspace workspace;
  private final Progress progress;
  private final Map<Subject, LocalJoin> sources = new LinkedHashMap<>();
  private final Map<StagingTable, Sides> hidden = new LinkedHashMap<>();

  /** The totals of one input, as the source and as its hidden table have them. */
  private record Sides(Totals source, Totals warehouse) {}

  /**
   * A fact to compare.
   *
   * @param inputs in the order of the definition's
   * @param hidden for each input its hidden table, or none if those are not compared
   */
  public record Subject(
      FactDefinition fact,
      List<InputQuery> inputs,
      @Nullable DimensionRange range,
      List<StagingTable> hidden) {}

  public Comparison(List<Subject> subjects, Progress progress) {
    this.workspace =
        Workspace.sharedBy(
            subjects.stream()
                .mapToInt(each -> 2 * (each.inputs().size() + each.hidden().size()))
                .sum());
    this.progress = progress;
    for (Subject subject : subjects) {
      List<Integer> joinKeys =
          subject.fact().inputs().stream().skip(1).map(each -> each.joinKeys().size()).toList();
      sources.put(subject, new LocalJoin(workspace, joinKeys));
      subject
          .hidden()
          .forEach(
              staging ->
                  hidden.put(staging, new Sides(new Totals(workspace), new Totals(workspace))));
    }
  }

  /** Reads the hidden tables, and returns the position that everything must be compared at. */
  public Published readHidden(Sql warehouse, String pipeline) throws SQLException {
    List<HiddenTotals.Reader> readers = new ArrayList<>();
    hidden.forEach(
        (staging, sides) ->
            readers.add(
                new HiddenTotals.Reader(
                    staging, sides.warehouse().andThen(row -> progress.summed(1)))));
    if (!readers.isEmpty()) {
      progress.step("reading the hidden tables of the joins");
    }
    return new HiddenTotals(readers).read(warehouse, pipeline);
  }

  /** Reads all facts' sources in one scan, since each scan has to wait for capture. */
  public void readSource(SourceTotals totals, Lsn position, List<Capture> through) {
    List<Scan> scans = new ArrayList<>();
    sources.forEach(
        (subject, join) -> {
          for (int i = 0; i < subject.inputs().size(); i++) {
            InputQuery query = subject.inputs().get(i);
            scans.add(
                new Scan(
                    query,
                    query.table().instanceAmong(through),
                    subject.hidden().isEmpty()
                        ? join.input(i)
                        : join.input(i).andThen(sides(subject, i).source()),
                    covering(subject.range(), query, totals.dialect())));
          }
        });
    totals.at(position, scans);
  }

  private static Condition covering(
      @Nullable DimensionRange range, InputQuery query, Dialect dialect) {
    InputDefinition input = query.definition();
    if (range == null || !input.dimensions().contains(range.dimension())) {
      return Condition.ALWAYS;
    }
    int index = input.joinKeys().size() + input.dimensions().indexOf(range.dimension());
    String key = dialect.asKey(query.keys().get(index), range.dimension().type());
    // The dimension's expression may only be valid for the rows that `where` lets through.
    return range.covering(
        query.where().isEmpty()
            ? "(" + key + ")"
            : "CASE WHEN " + query.where() + " THEN " + key + " END");
  }

  /**
   * Reads one fact and hands over its differences.
   *
   * @param rows narrows a condition to the fact's rows that belong to the position
   */
  public Difference.Counts compare(
      Subject subject,
      Sql warehouse,
      BiFunction<FactTable, Condition, Condition> rows,
      Consumer<Difference> out)
      throws SQLException {
    progress.step("summing " + subject.fact().table());
    DimensionRange range = subject.range();
    FactTable table = FactTable.of(warehouse, subject.fact());
    Condition covering =
        range == null ? Condition.ALWAYS : range.covering(table.key(range.dimension()));
    Totals facts = new Totals(workspace);
    table.readTotals(
        warehouse, rows.apply(table, covering), facts.andThen(row -> progress.summed(1)));
    Totals source = requireNonNull(sources.get(subject)).finish();
    return Difference.between(
        source, facts, key -> range == null || range.contains(key), progress, out);
  }

  /** Counts the keys in which an input's hidden table differs from its source table. */
  public Difference.Counts compareHidden(Subject subject, int input) {
    Sides sides = sides(subject, input);
    return Difference.between(
        sides.source(),
        sides.warehouse(),
        key -> isInRange(subject, input, key),
        progress,
        any -> {});
  }

  private static boolean isInRange(Subject subject, int input, Key key) {
    DimensionRange range = subject.range();
    List<InputDefinition> inputs = subject.fact().inputs();
    if (range == null || !inputs.get(input).dimensions().contains(range.dimension())) {
      return true;
    }
    // The range judges a key of the fact, in which the earlier inputs' dimensions come first.
    List<@Nullable Object> values = new ArrayList<>();
    inputs
        .subList(0, input)
        .forEach(earlier -> earlier.dimensions().forEach(any -> values.add(null)));
    key.values().stream().skip(inputs.get(input).joinKeys().size()).forEach(values::add);
    return range.contains(Key.of(values));
  }

  private Sides sides(Subject subject, int input) {
    return requireNonNull(hidden.get(subject.hidden().get(input)));
  }

  @Override
  public void close() {
    workspace.close();
  }
}
