package io.tidemark.cli;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Pause;
import io.tidemark.model.Printable;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.control.Failures;
import io.tidemark.warehouse.control.Failures.Failure;
import io.tidemark.warehouse.control.LeaseTable;
import io.tidemark.warehouse.control.Resyncs;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/** Follows a resync request through the warehouse, so it needs no way to reach Flink. */
record ResyncWatch(
    FeedConfig config,
    Database warehouse,
    long id,
    Optional<Failure> earlier,
    PrintWriter out,
    PrintWriter err) {
  private static final Duration POLL = Duration.ofMillis(200);

  static ResyncWatch fromNow(
      FeedConfig config, Database warehouse, long id, PrintWriter out, PrintWriter err) {
    return new ResyncWatch(
        config,
        warehouse,
        id,
        warehouse.call(sql -> new Failures(sql, config.name()).last()),
        out,
        err);
  }

  String noJob() {
    return config.sourceName() == null
        ? "No job is running. The resync is done when one starts."
        : "The source has stopped. A running job takes it up again, or else the next that starts.";
  }

  boolean isJobRunning() {
    return warehouse
        .call(sql -> new LeaseTable(sql, config.name()).alive(config.tuning().writerTimeout()))
        .isPresent();
  }

  /** Returns whether the resync was done. It gives up once no job has run for {@code patience}. */
  boolean await(Duration patience) {
    ProgressLines progress = new ProgressLines(err);

    Instant jobLastSeen = Instant.now();
    for (boolean wasRunning = true; ; Pause.of(POLL)) {
      Optional<Failure> failure = lastFailure();
      boolean running = isJobRunning();
      Resyncs.Request request = request();
      if (request.done()) {
        return report(request);
      }
      if (failure.isPresent() && !failure.equals(earlier)) {
        err.printf(
            "The %s. [%s] %s%n",
            config.sourceName() == null ? "job has ended" : "source has stopped",
            failure.get().code(),
            Printable.lines(failure.get().message()));
        return leavePending();
      }
      if (running) {
        jobLastSeen = Instant.now();
        progress.step(Objects.requireNonNullElse(request.progress(), "waiting for its turn"));
      } else if (wasRunning) {
        out.printf("%s Waiting up to %s s for that.%n", noJob(), patience.toSeconds());
      } else if (Instant.now().isAfter(jobLastSeen.plus(patience))) {
        return leavePending();
      }
      wasRunning = running;
    }
  }

  private boolean leavePending() {
    err.printf("Resync %s is still pending. Start the job to have it done.%n", id);
    return false;
  }

  private boolean report(Resyncs.Request request) {
    if (request.error() != null) {
      err.printf("Resync %s was given up, and wrote nothing. %s%n", id, request.error());
      return false;
    }
    if (request.records() == 0) {
      out.printf("Resync %s is done. Nothing differed, so nothing was appended.%n", id);
    } else {
      out.printf(
          "Resync %s is done. It appended %s under AuditID %s.%n",
          id, request.records() == 1 ? "1 row" : request.records() + " rows", request.auditId());
    }
    return true;
  }

  private Optional<Failure> lastFailure() {
    return warehouse.call(sql -> new Failures(sql, config.name()).last());
  }

  private Resyncs.Request request() {
    return warehouse
        .call(sql -> new Resyncs(sql, config.name()).find(id))
        .orElseThrow(
            () ->
                new TidemarkException(
                    ErrorCode.DATABASE_ERROR,
                    "Request %s has been deleted from tidemark.Resync. Run `tidemark resync` again."
                        .formatted(id)));
  }
}
