package io.tidemark.cli;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Closing;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import io.tidemark.model.Printable;
import io.tidemark.model.Spans;
import io.tidemark.protocol.Published;
import io.tidemark.protocol.Writer;
import io.tidemark.source.cdc.SourceProbe;
import io.tidemark.source.cdc.SourceSample;
import io.tidemark.status.Health;
import io.tidemark.status.Lags;
import io.tidemark.status.PipelineStatus;
import io.tidemark.status.PipelineStatus.InSource;
import io.tidemark.status.PipelineStatus.InWarehouse;
import io.tidemark.status.SchemaReport;
import io.tidemark.status.UpkeepStatus;
import io.tidemark.warehouse.control.Failures.Failure;
import io.tidemark.warehouse.control.Resyncs;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.control.WriterReports.Rebuilding;
import io.tidemark.warehouse.control.WriterReports.Report;
import io.tidemark.warehouse.history.SetAside;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** {@code status} for people: the verdict, then a line for each thing that is known. */
final class StatusText {
  private static final int LABEL_WIDTH = 14;

  private final StringBuilder text = new StringBuilder();

  private StatusText() {}

  static String of(PipelineStatus status) {
    Health health = status.health();
    StatusText page = new StatusText();
    page.text.append(
        "%s: %s. %s\n"
            .formatted(
                status.pipeline(), health.verdict().label(), Printable.lines(health.reason())));
    Lags lags = health.lags();
    page.line(
        "Lag",
        "%s (capture %s, job %s)"
            .formatted(span(lags.total()), span(lags.capture()), span(lags.job())));
    if (status.source() != null) {
      page.source(status.source(), lags.untilCleanup());
    }
    if (status.warehouse() != null) {
      page.published(status.warehouse());
      page.job(status.warehouse());
      page.upkeep(status.warehouse());
      status
          .warehouse()
          .state()
          .facts()
          .forEach(fact -> page.fact(fact, status.setAside().get(fact.table())));
    }
    SchemaReport schema = status.schema();
    if (schema != null) {
      schema.tables().forEach(page::table);
      if (schema.problem() != null) {
        page.line("Problem", String.valueOf(schema.problem().getMessage()));
      }
    }
    return page.text.toString();
  }

  private void source(InSource source, @Nullable Duration untilCleanup) {
    SourceSample sample = source.sample();
    line(
        "Capture",
        sample.captureState().name().toLowerCase(Locale.ROOT)
            + (sample.max().equals(Lsn.ZERO) ? "" : ", at " + sample.max())
            + (sample.scans() == null ? " (its scans cannot be seen from here)" : ""));
    Long backlog = source.backlog();
    if (backlog != null) {
      line(
          "Backlog",
          (backlog >= SourceProbe.BACKLOG_LIMIT ? "at least " : "")
              + count(backlog)
              + " change rows");
    }
    if (untilCleanup != null) {
      line(
          "Cleanup",
          "%s (retention %s%s)"
              .formatted(
                  untilCleanup.isZero()
                      ? "no time is left before it overtakes the mark"
                      : "can overtake the mark in " + span(untilCleanup),
                  span(sample.jobs().retention()),
                  sample.jobs().retentionAssumed()
                      ? " assumed: this login cannot read cdc_jobs"
                      : ""));
    }
  }

  private void published(InWarehouse stored) {
    Published row = stored.state().row();
    Mark mark = row.mark();
    line(
        "Mark",
        mark == null ? "none yet" : mark.lsn() + ", committed " + time(mark.time().toInstant()));
    if (stored.lastPublish() != null) {
      line(
          "Last publish",
          ago(stored.lastPublish(), stored)
              + ". Times that the mark has moved: "
              + count(row.publishes()));
    }
  }

  private void job(InWarehouse stored) {
    Writer writer = stored.writer();
    if (writer != null) {
      line(
          "Writer",
          "%s\n%s, started %s, heartbeat %s ago"
              .formatted(
                  writer.description(),
                  stored.alive()
                      ? "active"
                      : writer.state() == Writer.State.ACTIVE ? "silent" : "stopped",
                  time(writer.since()),
                  span(writer.silence())));
    }
    Rebuilding rebuilding = stored.rebuilding();
    if (rebuilding != null) {
      Long total = rebuilding.rowsTotal();
      Duration left = rebuilding.timeLeft();
      line(
          "Progress",
          "%s; %s%s rows%s"
              .formatted(
                  rebuilding.step(),
                  count(rebuilding.rowsDone()),
                  total == null ? "" : " of about " + count(total),
                  left == null ? "" : ", about " + span(left) + " left"));
    }
    for (Resyncs.Request request : stored.state().resyncs()) {
      line(
          "Resync",
          request.id()
              + " is pending"
              + (request.reason() == null ? "" : ": " + Printable.of(request.reason())));
    }
    Report report = stored.report();
    if (report != null && report.lastFault() != null) {
      line(
          "Retries",
          "%s, the last %s: %s"
              .formatted(
                  count(report.retries()),
                  ago(report.lastFault().time(), stored),
                  report.lastFault().message()));
    }
    Failure failure = stored.lastFailure();
    if (failure != null) {
      boolean past = writer != null && writer.since().isAfter(failure.time());
      line(
          "Last error",
          "%s%s\n[%s] %s"
              .formatted(
                  ago(failure.time(), stored),
                  past ? ", before the job last started" : "",
                  failure.code(),
                  failure.message()));
    }
  }

  private void upkeep(InWarehouse stored) {
    UpkeepStatus upkeep = stored.upkeep();
    if (upkeep.verifiedAt() != null) {
      line(
          "Verified",
          ago(upkeep.verifiedAt(), stored)
              + (upkeep.driftedFacts() == null
                  ? ", with no drift"
                  : ". DRIFT: %s keys differ, in %s. `tidemark verify` lists them"
                      .formatted(upkeep.driftKeys(), upkeep.driftedFacts())));
    }
    String next =
        switch (upkeep.verify()) {
          case OFF -> "none: `verify-every` is off";
          case NO_FACTS -> "none: the file has no facts";
          case ON_SECONDARY -> "none. " + UpkeepStatus.ON_SECONDARY;
          case RUNNING -> "under way";
          case SCHEDULED -> due(upkeep.next(), stored);
        };
    line("Next verify", (upkeep.overdue() ? "OVERDUE: " : "") + next);
    if (upkeep.error() != null) {
      line("Upkeep", upkeep.error());
    }
  }

  private static String due(@Nullable Instant next, InWarehouse stored) {
    if (next == null) {
      return "after the first load, which counts as one";
    }
    return next.isAfter(stored.now())
        ? "in " + span(Duration.between(stored.now(), next)) + ", at " + time(next)
        : "due since " + time(next);
  }

  private void fact(StoredFact fact, @Nullable SetAside aside) {
    StringJoiner lines = new StringJoiner("\n");
    lines.add(
        fact.table()
            + switch (fact.state()) {
              case LIVE -> " is live";
              case UNLOADED ->
                  fact.standing().awaitsRebuild()
                      ? " stands still%s, until the job publishes its rebuild"
                          .formatted(
                              Optional.ofNullable(fact.standing().reached())
                                  .map(at -> " at " + time(at))
                                  .orElse(""))
                      : " is not loaded; a job whose pipeline file has it loads it";
              case CHANGED -> " differs from the source and needs `tidemark resync`";
            });
    Closing closing = fact.closing();
    if (closing != null) {
      lines.add(
          "Closed for " + closing + (closing.name() == null ? "" : " (" + closing.name() + ")"));
      if (!closing.unfilled().isEmpty()) {
        lines.add("NULL in closed keys: " + String.join(", ", closing.unfilled()));
      }
      unsettled(closing, 0).forEach(lines::add);
      lines.add("Set aside: " + (aside == null ? fact.setAsideRows() + " rows" : net(aside)));
    }
    line("Fact", lines.toString());
  }

  /** A line for each reason why a late change may count twice, or not at all. */
  static List<String> unsettled(Closing closing, long keys) {
    String cure =
        " To take that in, `tidemark reopen` those keys and close them again. To accept the totals,"
            + " repeat the close with --reseal.";
    List<String> lines = new ArrayList<>();
    if (keys > 0) {
      lines.add(
          "A late correction has changed %s of the closed keys, and may count twice or not at all. Either this fact cannot book it in an open key, or rows of the same key were deleted too.%s"
              .formatted(keys, cure));
    }
    for (long auditId : closing.doubtedAt()) {
      lines.add(
          "Audit id %s has set aside a change of closed keys that may be no purge, so it may count twice or not at all.%s"
              .formatted(auditId, cure));
    }
    return lines;
  }

  static String net(SetAside aside) {
    return aside.keys() == 0
        ? "nothing"
        : aside.sums().entrySet().stream()
            .map(sum -> sum.getKey() + " " + sum.getValue().toPlainString())
            .collect(
                joining(
                    ", ",
                    "",
                    ", in " + count(aside.keys()) + (aside.keys() == 1 ? " key" : " keys")));
  }

  private void table(SchemaReport.Table table) {
    StringJoiner lines = new StringJoiner("\n").add(table.name() + ", through " + table.instance());
    if (!table.uncaptured().isEmpty()) {
      lines.add("Columns that it does not capture: " + String.join(", ", table.uncaptured()));
    }
    SchemaReport.OldInstance old = table.old();
    if (old != null) {
      lines.add(
          "The old instance %s %s: %s"
              .formatted(
                  old.name(), old.droppable() ? "may be dropped" : "must stay", old.reason()));
    }
    line("Source", lines.toString());
  }

  private void line(String label, String value) {
    text.append('\n')
        .append(label)
        .append(" ".repeat(LABEL_WIDTH - label.length()))
        .append(Printable.lines(value).lines().collect(joining("\n" + " ".repeat(LABEL_WIDTH))));
  }

  private static String ago(Instant time, InWarehouse stored) {
    return span(Duration.between(time, stored.now())) + " ago";
  }

  private static String time(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private static String span(@Nullable Duration span) {
    return span == null ? "unknown" : Spans.text(span);
  }

  private static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }
}
