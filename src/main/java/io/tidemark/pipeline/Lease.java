package io.tidemark.pipeline;

import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Pause;
import io.tidemark.model.RestartNeeded;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.Captures;
import io.tidemark.warehouse.Ledger;
import io.tidemark.warehouse.PipelineRow;
import io.tidemark.warehouse.TableShape;
import io.tidemark.warehouse.Unstager;
import io.tidemark.warehouse.Writers;
import io.tidemark.warehouse.Writers.Writer;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run's claim to be the pipeline's writer. */
final class Lease {
  private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
  private static final Duration LONGEST_BEAT = Duration.ofSeconds(2);

  /** A job that is being stopped can beat once or twice more. */
  private static final int BEATS_BEFORE_GIVING_UP = 3;

  private final PipelineConfig config;
  private final Submission submission;
  private final long run = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
  private final Set<Instant> rivalBeats = new HashSet<>();
  private volatile boolean held;

  Lease(PipelineConfig config, Submission submission) {
    this.config = config;
    this.submission = submission;
  }

  Duration beatInterval() {
    return Collections.min(List.of(LONGEST_BEAT, config.tuning().writerTimeout().dividedBy(5)));
  }

  /** Waits until this run is the writer, and returns where the pipeline then stands. */
  Ledger acquire(Database warehouse, String description, Set<Integer> facts) {
    while (true) {
      // Looking first, without the lock, keeps a waiting job out of the writer's way.
      if (warehouse.call(this::isFree)) {
        Optional<Ledger> ledger = warehouse.transaction(sql -> take(sql, description, facts));
        if (ledger.isPresent()) {
          // Before anything is staged, so that loads which keep failing do not pile up.
          warehouse.run(sql -> new Unstager(sql, this::beat).sweep(config.name()));
          return ledger.get();
        }
      }
      Pause.of(beatInterval().dividedBy(4));
    }
  }

  private Optional<Ledger> take(Sql sql, String description, Set<Integer> facts)
      throws SQLException {
    new PipelineRow(sql, config.name()).lock(config.tuning().writerTimeout());
    if (!isFree(sql)) {
      return Optional.empty();
    }
    held = true;
    new Writers(sql.withTimeout(config.tuning().scanTimeout()), config.name())
        .begin(submission.id(), description, run, facts, config.archivedTables());
    Ledger ledger = Ledger.read(sql, config.name());
    if (ledger.resyncs().isEmpty()) {
      new Captures(sql, config.name())
          .requireAt(TableShape.of(sql, config.hwmTable()), ledger.row().lsn());
    }
    return Optional.of(ledger);
  }

  private boolean isFree(Sql sql) throws SQLException {
    Writers writers = new Writers(sql, config.name());
    failIfDisplaced(writers);
    Writer rival =
        writers
            .current()
            .filter(
                writer ->
                    !writer.id().equals(submission.id())
                        && writer.isAlive(config.tuning().writerTimeout()))
            .orElse(null);
    // A job that has been the writer and now has a rival was displaced, so no restart gets here.
    if (rival == null || submission.takeOver()) {
      return true;
    }
    if (rivalBeats.isEmpty()) {
      LOG.info("Waiting for the heartbeat of {} to go stale.", rival.description());
    }
    rivalBeats.add(rival.heartbeat());
    if (rivalBeats.size() > BEATS_BEFORE_GIVING_UP) {
      throw new TidemarkException(
          ErrorCode.WRITER_ACTIVE,
          "Another job writes to the pipeline %s: %s, since %s. Stop it, or start this one with --take-over."
              .formatted(config.name(), rival.description(), rival.since()));
    }
    return false;
  }

  void beat(Sql sql) throws SQLException {
    Writers writers = new Writers(sql, config.name());
    if (!writers.beat(run)) {
      failIfDisplaced(writers);
      throw new RestartNeeded("The warehouse no longer knows this run. It may have been restored.");
    }
  }

  private void failIfDisplaced(Writers writers) throws SQLException {
    if (writers
        .find(submission.id())
        .filter(own -> own.state() == Writers.State.DISPLACED)
        .isPresent()) {
      throw new TidemarkException(
          ErrorCode.WRITER_DISPLACED,
          "Another job has taken the pipeline %s over: %s. This one ends. Nothing is lost or doubled."
              .formatted(
                  config.name(),
                  writers.current().map(Writer::description).orElse("it has since stopped")));
    }
  }

  /** Spares the next job the wait. */
  void release(Database warehouse) {
    if (held) {
      warehouse.run(sql -> new Writers(sql, config.name()).release(run));
    }
  }
}
