package io.tidemark.pipeline;

import static java.util.Objects.requireNonNull;

import io.tidemark.cdc.GapTest;
import io.tidemark.cdc.InputQuery;
import io.tidemark.cdc.ScanVoid;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.PassingFault;
import io.tidemark.model.Capture;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.FactDefinition;
import io.tidemark.model.Mark;
import io.tidemark.model.Problems;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.reconcile.Comparison;
import io.tidemark.reconcile.Comparison.Subject;
import io.tidemark.reconcile.Difference;
import io.tidemark.reconcile.DimensionRange;
import io.tidemark.reconcile.Progress;
import io.tidemark.reconcile.SourceTotals;
import io.tidemark.warehouse.Format;
import io.tidemark.warehouse.Ledger;
import io.tidemark.warehouse.PipelineRow;
import io.tidemark.warehouse.StoredFact;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compares source and facts at the published mark, while both move on. */
public final class Verification {
  /** Each starts from a newer mark, after cleanup has passed the one before. */
  private static final int ATTEMPTS = 5;

  private final Database source;
  private final Database warehouse;
  private final PipelineConfig config;
  private final Progress progress;

  /** Hears the outcome, fact by fact. */
  public interface Report {
    void begin(Mark mark);

    void beginFact(FactDefinition fact);

    void difference(Difference difference);

    void endFact(Difference.Counts counts, List<HiddenTable> hidden);

    /** A fact that is left out, since it lacks the range's dimension. */
    void skipped(TableName fact, String dimension);

    void end(boolean matches);
  }

  /** How one of a join's hidden tables compares with the source table whose totals it holds. */
  public record HiddenTable(String name, TableName source, Difference.Counts counts) {}

  public Verification(
      Database source, Database warehouse, PipelineConfig config, Progress progress) {
    this.source = source;
    this.warehouse = warehouse;
    this.config = config;
    this.progress = progress;
  }

  /**
   * Returns whether everything matches.
   *
   * @param range also leaves out the facts that lack its dimension
   */
  public boolean run(List<TableName> tables, DimensionRange.@Nullable Typed range, Report report) {
    for (int attempt = 1; ; attempt++) {
      Ledger ledger = warehouse.call(sql -> Ledger.read(sql, config.name()));
      Plan whole = source.call(sql -> Plan.bind(sql, config, ledger));
      Map<Integer, Subject> subjects = subjects(ledger, whole, tables, range);
      try (Comparison comparison = new Comparison(List.copyOf(subjects.values()), progress)) {
        // Read after the facts' states, so that a fact that was loaded by then is in this mark.
        PipelineRow.State published =
            warehouse.call(
                sql ->
                    comparison.readHidden(
                        sql.withTimeout(config.tuning().scanTimeout()), config.name()));
        Mark mark = requireNonNull(published.mark());

        if (readSource(comparison, whole.of(subjects.keySet()), ledger.captures(), mark)) {
          report.begin(mark);
          boolean matches = true;
          for (Subject subject : subjects.values()) {
            matches &= compare(comparison, subject, published.lastAuditId(), report);
          }
          for (TableName table : tables) {
            if (range != null
                && subjects.values().stream()
                    .noneMatch(each -> each.fact().table().equals(table))) {
              report.skipped(table, range.dimension());
            }
          }
          report.end(matches);
          return matches;
        }
      }
      if (attempt == ATTEMPTS) {
        throw new TidemarkException(
            ErrorCode.CHECK_FAILED,
            "Cleanup passed the mark during each of %s scans, so nothing could be compared. Pause cleanup and try again."
                .formatted(ATTEMPTS));
      }
    }
  }

  private Map<Integer, Subject> subjects(
      Ledger ledger, Plan plan, List<TableName> tables, DimensionRange.@Nullable Typed typed) {
    Map<Integer, Subject> subjects = new LinkedHashMap<>();
    List<String> dimensions = new ArrayList<>();
    for (TableName table : tables) {
      StoredFact fact = ledger.fact(table).orElseThrow();
      List<InputQuery> inputs =
          plan.inputs().stream()
              .filter(planned -> planned.fact() == fact.id())
              .map(PlannedInput::query)
              .toList();
      FactDefinition now =
          new FactDefinition(table, inputs.stream().map(InputQuery::definition).toList());
      now.dimensions().forEach(field -> dimensions.add(field.name()));
      DimensionRange range = typed == null ? null : typed.of(now).orElse(null);
      if (typed == null || range != null) {
        requireComparable(fact);
        subjects.put(
            fact.id(), new Subject(now, inputs, range, now.joins() ? fact.stages() : List.of()));
      }
    }
    if (typed != null && subjects.isEmpty()) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "There is no dimension %s. Choose one of %s."
              .formatted(typed.dimension(), dimensions.stream().distinct().toList()));
    }
    return subjects;
  }

  private void requireComparable(StoredFact fact) {
    if (fact.state() == StoredFact.State.UNLOADED) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          fact.table() + " has not been loaded yet. Start the job, and wait for its load.");
    }
    Problems problems = new Problems();
    warehouse.run(sql -> Preflight.checkFact(sql, config, fact, false, problems));
    problems.throwIfAny();
  }

  /** Returns false if cleanup has passed this mark, but perhaps not a newer one. */
  private boolean readSource(Comparison comparison, Plan plan, List<Capture> captures, Mark mark) {
    Instances instances;
    try {
      instances = source.call(sql -> plan.require(GapTest.after(sql, mark), captures));
    } catch (TidemarkException e) {
      if (published().lsn().equals(mark.lsn())) {
        throw e;
      }
      return false;
    }
    try (Database scanning = new Database(config.source(), config.tuning())) {
      comparison.readSource(
          new SourceTotals(scanning, source, config.tuning().scanTimeout(), progress),
          mark.lsn(),
          instances::of);
      return true;
    } catch (ScanVoid e) {
      return false;
    } catch (PassingFault e) {
      if (source.call(sql -> instances.pass(GapTest.after(sql, mark)))) {
        throw e;
      }
      return false;
    }
  }

  private boolean compare(Comparison comparison, Subject subject, long auditId, Report report) {
    report.beginFact(subject.fact());
    Difference.Counts counts =
        warehouse.call(
            sql ->
                comparison.compare(
                    subject,
                    sql.withTimeout(config.tuning().scanTimeout()),
                    (table, rows) -> table.andNotPublishedAfter(rows, config.name(), auditId),
                    report::difference));
    List<HiddenTable> hidden = new ArrayList<>();
    for (int i = 0; i < subject.hidden().size(); i++) {
      hidden.add(
          new HiddenTable(
              subject.hidden().get(i).hiddenTable(),
              subject.fact().inputs().get(i).source(),
              comparison.compareHidden(subject, i)));
    }
    report.endFact(counts, hidden);
    return counts.differing() == 0
        && hidden.stream().allMatch(each -> each.counts().differing() == 0);
  }

  private PipelineRow.State published() {
    return warehouse.call(sql -> Format.require(sql, config.name()));
  }
}
