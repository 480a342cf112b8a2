package io.tidemark.admin;

import static io.tidemark.model.TidemarkException.notInitialized;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidemark.cdc.Progress;
import io.tidemark.config.FactConfig;
import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.FactDefinition;
import io.tidemark.model.Mark;
import io.tidemark.model.Pause;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.protocol.Lease;
import io.tidemark.verify.Difference;
import io.tidemark.verify.Verification;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.control.UpkeepRow;
import io.tidemark.warehouse.control.WriterReports;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Verifies and compacts on the file's schedule, on a thread of the running job. */
public final class Upkeep {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
  private static final Duration COMPACT_EVERY = Duration.ofHours(1);
  private static final Duration AFTER_FAILURE = Duration.ofMinutes(10);

  private final PipelineConfig config;
  private final Supplier<Database> sources;
  private final Supplier<Database> warehouses;
  private final Task verifying = new Task("verify", this::verifyIfDue, Duration.ZERO);
  private final Task compacting = new Task("compact", this::compact, COMPACT_EVERY);

  /** Both open connections that do not retry. */
  public Upkeep(PipelineConfig config, Supplier<Database> sources, Supplier<Database> warehouses) {
    this.config = config;
    this.sources = sources;
    this.warehouses = warehouses;
  }

  /** Returns only when the run ends. A failure is recorded, and stops nothing else. */
  public void run() {
    Database warehouse = warehouses.get();
    while (true) {
      Pause.of(Lease.beatInterval(config.tuning()).multipliedBy(2));
      verifying.runIfDue(warehouse);
      compacting.runIfDue(warehouse);
      String error =
          Stream.of(verifying.error, compacting.error)
              .filter(text -> !text.isEmpty())
              .collect(joining("\n"));
      try {
        warehouse.run(sql -> record(new UpkeepRow(sql, config.name()), error));
      } catch (TransientFault | TidemarkException e) {
        LOG.debug("The outcome of upkeep could not be recorded", e);
      }
    }
  }

  private static void record(UpkeepRow row, String error) throws SQLException {
    if (!row.find().map(UpkeepRow.Outcome::error).orElse("").equals(error)) {
      row.setError(error.isEmpty() ? null : error);
    }
  }

  private final class Task {
    private final String name;
    private final Consumer<Database> work;
    private final Duration pause;
    private Instant next = Instant.EPOCH;
    private String error = "";

    Task(String name, Consumer<Database> work, Duration pause) {
      this.name = name;
      this.work = work;
      this.pause = pause;
    }

    void runIfDue(Database warehouse) {
      if (Instant.now().isBefore(next)) {
        return;
      }
      try {
        work.accept(warehouse);
        error = "";
        next = Instant.now().plus(pause);
      } catch (TransientFault | TidemarkException e) {
        error = "The job could not " + name + ". " + e.getMessage();
        LOG.warn("{}", error);
        Duration every = Objects.requireNonNullElse(config.upkeep().verifyEvery(), AFTER_FAILURE);
        next = Instant.now().plus(Collections.min(List.of(every, AFTER_FAILURE)));
      }
    }
  }

  private void compact(Database warehouse) {
    Duration after = config.upkeep().compactAfter();
    if (after != null) {
      Compact.Counts counts = new Compact(warehouse, config, after).apply(Progress.NONE);
      if (counts.publishes() > counts.kept()) {
        LOG.info("Compacted {} publishes to {}.", counts.publishes(), counts.kept());
      }
    }
  }

  private void verifyIfDue(Database warehouse) {
    Duration every = config.upkeep().verifyEvery();
    if (every == null || !warehouse.call(sql -> isDue(sql, every))) {
      return;
    }
    Instant began = warehouse.call(sql -> new WriterReports(sql, config.name()).now());
    Drift drift = new Drift();
    try (Database source = sources.get()) {
      new Verification(source, sources, warehouse, config, Progress.NONE)
          .run(config.facts().stream().map(FactConfig::table).toList(), null, drift);
    }
    warehouse.run(
        sql -> new UpkeepRow(sql, config.name()).verified(began, drift.keys, drift.facts));
    if (drift.keys > 0) {
      LOG.error("{} keys differ in {}. `tidemark verify` lists them.", drift.keys, drift.facts);
    }
  }

  /** Drift is looked at again after each resync, so that its alert ends with the repair. */
  private boolean isDue(Sql sql, Duration every) throws SQLException {
    UpkeepRow row = new UpkeepRow(sql, config.name());
    UpkeepRow.Outcome last = row.find().orElseThrow(() -> notInitialized("upkeep"));
    Instant now = new WriterReports(sql, config.name()).now();
    if (last.verifiedAt() != null
        && last.verifiedAt().plus(every).isAfter(now)
        && (last.driftedFacts() == null || !row.isResyncedSince())) {
      return false;
    }
    PipelineState state = PipelineState.read(sql, config.name());
    return state.row().mark() != null
        && state.resyncs().isEmpty()
        && state.facts().stream()
            .filter(fact -> config.fact(fact.table()).isPresent())
            .allMatch(fact -> fact.state() == StoredFact.State.LIVE);
  }

  /** Counts what a comparison finds. */
  private static final class Drift implements Verification.Report {
    private final List<TableName> facts = new ArrayList<>();
    private @Nullable TableName fact;
    private long keys;

    @Override
    public void beginFact(FactDefinition next) {
      fact = next.table();
    }

    @Override
    public void endFact(Verification.Outcome outcome) {
      keys += outcome.drift();
      if (outcome.drift() > 0) {
        facts.add(requireNonNull(fact));
      }
    }

    @Override
    public void begin(Mark mark) {}

    @Override
    public void difference(Difference difference) {}

    @Override
    public void skipped(TableName table, String dimension) {}

    @Override
    public void end(boolean matches) {}
  }
}
