package io.tidemark.admin;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.Commit;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.InstanceRow;
import io.tidemark.protocol.LowMarks;
import io.tidemark.source.cdc.CaptureFence;
import io.tidemark.source.cdc.CaptureInstance;
import io.tidemark.source.cdc.Catalog;
import io.tidemark.source.cdc.CommitLog;
import io.tidemark.source.cdc.JdbcSourceLog;
import io.tidemark.source.cdc.Purge;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.cdc.changes.ChangeContext;
import io.tidemark.source.plan.Plan;
import io.tidemark.warehouse.control.Captures;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.StoredFact;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out which change rows every pipeline of the warehouse has published. The commit at the mark
 * stays, since it is how a restored source is recognized.
 */
public final class Cleanup {
  private Cleanup() {}

  /**
   * What can go from one capture instance.
   *
   * @param purge null if nothing can
   * @param heldBy another pipeline, whose mark is the limit
   */
  public record Step(String instance, @Nullable Purge purge, @Nullable String heldBy) {}

  /** Reads only. Changes made within {@code keep} before the mark stay too. */
  public static List<Step> plan(
      Database source, Database warehouse, FeedConfig config, Duration keep) {
    warehouse.run(sql -> Format.require(sql, config.name()));
    PipelineState state = warehouse.call(sql -> PipelineState.read(sql, config.name()));
    Plan plan = source.call(sql -> Plan.bind(sql, config, state));
    Mark mark = state.row().mark();
    if (mark == null || isRebuildDue(state, plan)) {
      throw new TidemarkException(
          ErrorCode.CHECK_FAILED,
          "A load or a resync is due, and a purge would make it start over. Nothing was purged."
              + " Let the job finish it first.");
    }
    LowMarks gap = LowMarks.after(new JdbcSourceLog(source), mark);
    gap.require(plan.followed(), state.captures());
    List<Step> steps = new ArrayList<>();
    for (SourceTable table : plan.tables()) {
      for (CaptureInstance instance : table.instances()) {
        Capture identity = instance.identity();
        if (state.captures().stream().anyMatch(identity::isSameInstance)) {
          Optional<Map.Entry<String, Lsn>> slower =
              warehouse
                  .call(sql -> new Captures(sql, config).slowestOtherReader(identity))
                  .filter(other -> mark.lsn().isAfter(other.getValue()));
          Lsn published = slower.map(Map.Entry::getValue).orElse(mark.lsn());
          steps.add(
              new Step(
                  instance.name(),
                  source.call(sql -> purge(sql, instance, gap, published, keep)).orElse(null),
                  slower.map(Map.Entry::getKey).orElse(null)));
        }
      }
    }
    steps.addAll(source.call(sql -> ofOwnTables(sql, gap, mark.lsn(), keep, steps)));
    return steps;
  }

  /** The steps for the marker and context tables, which all pipelines of the source share. */
  private static List<Step> ofOwnTables(
      Sql source, LowMarks gap, Lsn published, Duration keep, List<Step> planned)
      throws SQLException {
    List<CaptureInstance> markers = ownInstance(source, CaptureFence.MARKER_TABLE);
    List<CaptureInstance> notes = ownInstance(source, ChangeContext.TABLE);
    List<Step> steps = new ArrayList<>();
    for (CaptureInstance marker : markers) {
      steps.add(
          new Step(marker.name(), purge(source, marker, gap, published, keep).orElse(null), null));
    }
    // A row of the context table says who made a change. It stays for as long as any change table
    // may have that change.
    Lsn oldestChange = published;
    for (InstanceRow row : gap.instances()) {
      Lsn low = lowMarkAfter(planned, row);
      boolean own =
          Stream.concat(markers.stream(), notes.stream()).anyMatch(each -> row.is(each.identity()));
      if (!own && low != null && oldestChange.isAfter(low)) {
        oldestChange = low;
      }
    }
    for (CaptureInstance note : notes) {
      Optional<Purge> purge = purge(source, note, gap, oldestChange, Duration.ZERO);
      steps.add(new Step(note.name(), purge.orElse(null), null));
    }
    return steps;
  }

  /**
   * The instance that {@code enable} has made for the table, if any. Others belong to other tools.
   */
  private static List<CaptureInstance> ownInstance(Sql source, TableName table)
      throws SQLException {
    return new Catalog(source)
        .table(table).stream()
            .flatMap(found -> found.instances().stream())
            .filter(each -> each.name().equalsIgnoreCase(table.schema() + "_" + table.name()))
            .toList();
  }

  private static @Nullable Lsn lowMarkAfter(List<Step> planned, InstanceRow row) {
    return planned.stream()
        .flatMap(step -> Stream.ofNullable(step.purge()))
        .filter(purge -> row.is(purge.instance().identity()))
        .findFirst()
        .map(Purge::lowMark)
        .orElse(row.lowMark());
  }

  private static boolean isRebuildDue(PipelineState state, Plan plan) {
    return !state.resyncs().isEmpty()
        || state.facts().stream()
            .anyMatch(
                fact -> plan.facts().contains(fact.id()) && fact.state() != StoredFact.State.LIVE);
  }

  private static Optional<Purge> purge(
      Sql source, CaptureInstance instance, LowMarks gap, Lsn published, Duration keep)
      throws SQLException {
    CommitLog log = new CommitLog(source);
    Optional<Commit> last = log.atOrBefore(published);
    if (last.isPresent() && !keep.isZero()) {
      last = log.lastBy(last.get().localTime().minus(keep), published);
    }
    Optional<Lsn> low = gap.of(instance.identity());
    if (last.isEmpty() || low.isEmpty() || low.get().isAfter(last.get().lsn())) {
      return Optional.empty();
    }
    // The server keeps all commits that share the new low mark's time.
    return log.firstSince(last.get().localTime(), low.get())
        .filter(first -> !first.lsn().isAfter(published))
        .map(first -> new Purge(instance, first.lsn()));
  }
}
