package io.tidemark.admin;

import static io.tidemark.model.TidemarkException.notInitialized;
import static java.util.Objects.requireNonNull;

import io.tidemark.config.FeedConfig;
import io.tidemark.ir.ClosedKeys;
import io.tidemark.ir.Closing;
import io.tidemark.ir.InputDefinition;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.Pause;
import io.tidemark.model.Spans;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Closer;
import io.tidemark.source.cdc.CaptureFence;
import io.tidemark.source.cdc.JdbcSourceLog;
import io.tidemark.source.cdc.Progress;
import io.tidemark.warehouse.control.AuditTable;
import io.tidemark.warehouse.control.Captures;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.LeaseTable;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.Siblings;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.history.Periods;
import io.tidemark.warehouse.install.ClosePlanner;
import io.tidemark.warehouse.install.Script;
import io.tidemark.warehouse.install.SetupLock;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Fixes a fact's totals below a value of one dimension. */
public record Close(Database source, Database warehouse, FeedConfig config, TableName table) {
  private static final Duration POLL = Duration.ofMillis(100);

  /**
   * What to close.
   *
   * @param reseal whether to accept closed totals that have been altered
   */
  public record Request(String dimension, String before, @Nullable String name, boolean reseal) {}

  /**
   * A fact that shares a source table, and would lose totals in a purge.
   *
   * @param closing null if it is not closed at all
   */
  public record Exposed(String feed, TableName table, @Nullable Closing closing) {}

  /** What an administrator must run first, if the pipeline's login may not. */
  public Script preparation() {
    return warehouse.call(sql -> ClosePlanner.plan(sql, stored(sql)));
  }

  /** Returns the audit id of the close, or nothing if the fact was closed up to there already. */
  public Optional<Long> run(Request request, Duration patience, Progress progress) {
    if (warehouse.call(sql -> newKeys(stored(sql), request)).isEmpty()) {
      return Optional.empty();
    }
    Optional<Lsn> fence = awaitMark(patience, progress);
    return SetupLock.alone(
        warehouse,
        quick -> {
          new PipelineRow(quick, config.name()).lock(config.tuning().writerTimeout());
          Sql sql = quick.withTimeout(config.tuning().scanTimeout());
          StoredFact fact = stored(sql);
          Optional<ClosedKeys> keys = newKeys(fact, request);
          if (keys.isEmpty()) {
            return Optional.empty();
          }
          Closer.Standing standing = standing(sql);
          if (!Closer.mayClose(table, standing, fence)) {
            throw new TidemarkException(
                ErrorCode.CHECK_FAILED, "The mark has moved back. Nothing was closed. Try again.");
          }
          ClosePlanner.plan(sql, fact).run(sql);
          return Optional.of(
              new Periods(sql, AuditTable.of(sql, config), standing.published(), fact)
                  .close(keys.get(), request.name(), request.reseal()));
        });
  }

  /** Empty if there is nothing to do. */
  private Optional<ClosedKeys> newKeys(StoredFact fact, Request request) {
    ClosedKeys keys = ClosedKeys.of(fact.definition(), request.dimension(), request.before());
    Closing closing = fact.closing();
    if (closing == null) {
      return Optional.of(keys);
    }
    ClosedKeys now = closing.keysIn(fact.definition());
    if (now.index() != keys.index() || keys.isBelow(now)) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "%s is closed for %s before %s. A close can only move that bound forward. Nothing was changed. `tidemark reopen` moves it back."
              .formatted(table, closing.dimension(), closing.before()));
    }
    return Optional.of(keys).filter(any -> now.isBelow(keys) || request.reseal());
  }

  private Optional<Lsn> awaitMark(Duration patience, Progress progress) {
    Instant deadline = Instant.now().plus(patience);
    CaptureFence fence = source.call(CaptureFence::setNow);
    Optional<Lsn> reached = Optional.empty();
    while (true) {
      reached = reached.or(() -> source.call(fence::reached));
      Closer.Standing standing = warehouse.call(this::standing);
      if (Closer.mayClose(table, standing, reached)) {
        List<Capture> captures = warehouse.call(sql -> new Captures(sql, config).stored());
        Closer.requireMarkOfSource(
            new JdbcSourceLog(source), requireNonNull(standing.published().mark()), captures);
        return reached;
      }
      String slow = reached.isEmpty() ? "capture" : "the job";
      if (Instant.now().isAfter(deadline)) {
        throw new TidemarkException(
            ErrorCode.CHECK_FAILED,
            "After %s, %s has not passed the latest changes. Nothing was closed. See `tidemark status`, or raise --timeout."
                .formatted(Spans.text(patience), slow));
      }
      progress.step("waiting for " + slow + " to pass the latest changes");
      Pause.of(POLL);
    }
  }

  private Closer.Standing standing(Sql sql) throws SQLException {
    PipelineState state = PipelineState.read(sql, config.name());
    StoredFact fact = state.fact(table).orElseThrow(() -> notInitialized(table.toString()));
    return new Closer.Standing(
        state.row(),
        fact.state() == StoredFact.State.LIVE,
        state.resyncs().stream().anyMatch(request -> request.pending().covers(fact.id())),
        new LeaseTable(sql, config.name()).alive(config.tuning().writerTimeout()).isPresent());
  }

  private StoredFact stored(Sql sql) throws SQLException {
    Format.require(sql, config.name());
    return new Definitions(sql, config.name()).fact(table);
  }

  /** In every pipeline of the warehouse. */
  public List<Exposed> exposed() {
    return warehouse.call(
        sql -> {
          StoredFact own = stored(sql);
          List<Exposed> exposed = new ArrayList<>();
          List<String> otherSources = new Siblings(sql, config).feeds();
          for (String feed : PipelineRow.names(sql)) {
            if (otherSources.contains(feed)) {
              continue;
            }
            for (StoredFact other : new Definitions(sql, feed).facts()) {
              if (!other.table().matches(table)
                  && sharesTable(own, other)
                  && !isClosedAsFar(own, other)) {
                exposed.add(new Exposed(feed, other.table(), other.closing()));
              }
            }
          }
          return exposed;
        });
  }

  private static boolean sharesTable(StoredFact one, StoredFact other) {
    return one.definition().inputs().stream()
        .map(InputDefinition::source)
        .anyMatch(
            table ->
                other.definition().inputs().stream()
                    .anyMatch(each -> each.source().matches(table)));
  }

  private static boolean isClosedAsFar(StoredFact own, StoredFact other) {
    ClosedKeys keys = own.closedKeys().orElse(null);
    return keys != null
        && other
            .closedKeys()
            .filter(
                its ->
                    other
                        .definition()
                        .originsOf(its.index())
                        .equals(own.definition().originsOf(keys.index())))
            .filter(its -> its.value().getClass().equals(keys.value().getClass()))
            .filter(its -> !its.isBelow(keys))
            .isPresent();
  }
}
