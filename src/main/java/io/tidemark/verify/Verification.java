package io.tidemark.verify;

import static java.util.Objects.requireNonNull;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.Capture;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Mark;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.LowMarks;
import io.tidemark.protocol.Published;
import io.tidemark.protocol.ScanVoid;
import io.tidemark.protocol.SourceLog;
import io.tidemark.source.cdc.CaptureWait;
import io.tidemark.source.cdc.JdbcSourceLog;
import io.tidemark.source.cdc.Progress;
import io.tidemark.source.cdc.SourceTotals;
import io.tidemark.source.plan.Plan;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.PipelineState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares source and facts at the published mark, while both move on. */
public final class Verification {
  /**
   * How often a scan is tried. Cleanup may pass the mark during one, so each takes the newest mark.
   */
  private static final int ATTEMPTS = 5;

  private final Database source;
  private final Supplier<Database> scans;
  private final Database warehouse;
  private final FeedConfig config;
  private final Progress progress;
  private final CaptureWait wait;
  private final Subjects choice;
  private String lastSetback = "Cleanup passed the mark. Pause cleanup.";

  /** How much a comparison does. */
  public enum Depth {
    /** Compares only by sums. It reports the facts whose sums agree, and lists no keys. */
    SUMS,
    /**
     * Lists the keys that differ. A large fact is summed first, unless it is closed or has a range.
     */
    TOTALS,
    /**
     * Lists the keys, and also has the source run each fact's own query, unless there is a range.
     */
    OWN_QUERY
  }

  /** How many keys differ in all, and the facts that have any. */
  public record Drift(long keys, List<TableName> facts) {}

  /** {@code scanning} opens a second connection to the source. Neither connection may retry. */
  public Verification(
      Database source,
      Supplier<Database> scanning,
      Database warehouse,
      FeedConfig config,
      Progress progress) {
    this.source = source;
    this.scans = scanning;
    this.warehouse = warehouse;
    this.config = config;
    this.progress = progress;
    this.wait = new CaptureWait(source, progress);
    this.choice = new Subjects(source, warehouse, config);
  }

  /**
   * Compares these facts.
   *
   * @param range limits the keys, and leaves out the facts that lack its dimension
   */
  public Drift run(
      List<TableName> tables,
      DimensionRange.@Nullable Typed range,
      Depth depth,
      VerifyReport report) {
    // A query that fails ends the source's snapshot, so the scan starts over without that query.
    Map<TableName, Optional<AnswerOutcome>> failing = new HashMap<>();
    Predicate<TableName> asks =
        table -> depth == Depth.OWN_QUERY && range == null && !failing.containsKey(table);
    // It also starts over to list the keys of a join whose sums differ. By then the hidden tables,
    // which keep no history, may have moved past the mark.
    Set<TableName> toList = new HashSet<>();
    while (true) {
      try {
        return run(new Request(tables, range, depth, asks, failing, toList), report);
      } catch (AnswerCheck.QueryFails e) {
        failing.put(e.fact, Optional.ofNullable(e.outcome));
      } catch (MustList e) {
        toList.addAll(e.facts);
      }
    }
  }

  /** What is to be compared, with what earlier tries have shown. */
  private record Request(
      List<TableName> tables,
      DimensionRange.@Nullable Typed range,
      Depth depth,
      Predicate<TableName> asks,
      Map<TableName, Optional<AnswerOutcome>> failing,
      Set<TableName> toList) {}

  /** Starts the comparison over, to list the keys of facts that sums cannot settle. */
  private static final class MustList extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final transient List<TableName> facts;

    MustList(Stream<Subject> subjects) {
      this.facts = subjects.map(each -> each.fact().table()).toList();
    }
  }

  private Drift run(Request request, VerifyReport report) {
    for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
      PipelineState state = warehouse.call(sql -> PipelineState.read(sql, config.name()));
      Plan whole = source.call(sql -> Plan.bind(sql, config, state));
      Map<Integer, Subject> subjects =
          choice.of(state, whole, request.tables(), request.range(), request.asks());
      SumComparison sums =
          request.depth() == Depth.OWN_QUERY || request.range() != null
              ? SumComparison.NONE
              : choice.sumsOf(
                  subjects.values().stream()
                      .filter(each -> !request.toList().contains(each.fact().table())));
      if (request.depth() == Depth.SUMS) {
        subjects.values().removeIf(each -> !sums.covers(each));
        if (subjects.isEmpty()) {
          return new Drift(0, List.of());
        }
      }
      List<Subject> all = List.copyOf(subjects.values());
      try (Comparison comparison = new Comparison(all, sums, config, progress)) {
        // Read after the facts' states, so that a fact that was loaded by then is in this mark.
        Published published = orList(all, sums, () -> comparison.readHidden(warehouse));
        Mark mark = requireNonNull(published.mark());
        UpToPublish position =
            new UpToPublish(config.name(), state.row().lastAuditId(), published.lastAuditId());
        BiConsumer<SourceTotals, List<Capture>> scan =
            (totals, through) -> {
              orList(
                  all,
                  sums,
                  () -> {
                    sums.read(totals, mark.lsn(), through, this::patiently, position);
                    return true;
                  });
              if (request.depth() != Depth.SUMS) {
                requireJoinsAgree(all, sums);
                comparison.readSource(totals, mark.lsn(), through);
              }
            };
        if (readSource(scan, whole.of(subjects.keySet()), state.captures(), mark)) {
          report.begin(mark);
          List<Subject> compared =
              all.stream()
                  .filter(each -> request.depth() != Depth.SUMS || sums.agrees(each))
                  .toList();
          return report(request, compared, comparison, position, report);
        }
      }
    }
    throw new TidemarkException(
        ErrorCode.CHECK_FAILED,
        "Nothing could be compared in %s scans. Remove the cause, and try again. %s"
            .formatted(ATTEMPTS, lastSetback));
  }

  /** Whether {@link Depth#SUMS} would compare any of these facts. */
  public boolean hasAnyToSum(List<TableName> tables) {
    PipelineState state = warehouse.call(sql -> PipelineState.read(sql, config.name()));
    Plan plan = source.call(sql -> Plan.bind(sql, config, state));
    Collection<Subject> all = choice.of(state, plan, tables, null, any -> false).values();
    return all.stream().anyMatch(choice.sumsOf(all.stream())::covers);
  }

  /**
   * Falls back to listing keys if the sums fail, since a weighted sum can overflow where no total
   * does. That hides no real fault, which would fail the listing too.
   */
  private static <T> T orList(List<Subject> all, SumComparison sums, Supplier<T> work) {
    try {
      return work.get();
    } catch (TidemarkException e) {
      if (Set.of(ErrorCode.VALUE_OVERFLOW, ErrorCode.DATABASE_ERROR).contains(e.code())
          && all.stream().anyMatch(sums::covers)) {
        throw new MustList(all.stream());
      }
      throw e;
    }
  }

  private static void requireJoinsAgree(List<Subject> all, SumComparison sums) {
    List<Subject> differing =
        all.stream()
            .filter(each -> each.fact().joins() && sums.covers(each) && !sums.agrees(each))
            .toList();
    if (!differing.isEmpty()) {
      throw new MustList(differing.stream());
    }
  }

  private void patiently(Database.Action work) {
    warehouse.run(sql -> work.on(sql.withTimeout(config.tuning().scanTimeout())));
  }

  private Drift report(
      Request request,
      List<Subject> all,
      Comparison comparison,
      UpToPublish position,
      VerifyReport report) {
    long keys = 0;
    List<TableName> drifted = new ArrayList<>();
    for (Subject subject : all) {
      FactOutcome outcome = comparison.report(subject, warehouse, position, report);
      // If the totals are wrong the view is too, and comparing it would add nothing.
      if (outcome.forResync() == 0) {
        Optional<AnswerOutcome> failed = request.failing().get(subject.fact().table());
        outcome =
            outcome.with(
                failed == null
                    ? comparison.answerOf(subject, warehouse, position.auditId())
                    : failed.orElse(null));
      }
      report.endFact(outcome);
      long drift = outcome.drift();
      if (drift > 0) {
        keys += drift;
        drifted.add(subject.fact().table());
      }
    }
    DimensionRange.Typed range = request.range();
    for (TableName table : request.tables()) {
      if (range != null && all.stream().noneMatch(each -> each.fact().table().equals(table))) {
        report.skipped(table, range.dimension());
      }
    }
    report.end(keys == 0);
    return new Drift(keys, drifted);
  }

  /** Runs the scan. Returns false if it is void, but may succeed from a newer mark. */
  private boolean readSource(
      BiConsumer<SourceTotals, List<Capture>> scan, Plan plan, List<Capture> captures, Mark mark) {
    SourceLog log = new JdbcSourceLog(source);
    List<Capture> through;
    try {
      through = LowMarks.after(log, mark).require(plan.followed(), captures);
    } catch (TidemarkException e) {
      if (published().lsn().equals(mark.lsn())) {
        throw e;
      }
      return false;
    }
    try (Database scanning = scans.get()) {
      scan.accept(new SourceTotals(scanning, wait, config.tuning()), through);
      return true;
    } catch (ScanVoid e) {
      lastSetback = String.valueOf(e.getMessage());
      return false;
    } catch (TransientFault e) {
      if (LowMarks.after(log, mark).pass(through)) {
        throw e;
      }
      return false;
    }
  }

  private Published published() {
    return warehouse.call(sql -> Format.require(sql, config.name()));
  }
}
