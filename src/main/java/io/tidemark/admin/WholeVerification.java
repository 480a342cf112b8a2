package io.tidemark.admin;

import static java.util.Objects.requireNonNull;

import io.tidemark.config.FactConfig;
import io.tidemark.config.FeedConfig;
import io.tidemark.ir.FactDefinition;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Mark;
import io.tidemark.model.TableName;
import io.tidemark.status.UpkeepStatus;
import io.tidemark.verify.Difference;
import io.tidemark.verify.Verification;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.control.UpkeepRow;
import io.tidemark.warehouse.control.WriterReports;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A comparison of all of a file's facts, by the job or by a person, whose result the monitors show.
 */
public final class WholeVerification {
  private WholeVerification() {}

  /** The keys that differ in any table of these facts. */
  public record Drift(long keys, List<TableName> facts) {}

  /**
   * A load makes the facts equal to the source. Call this before it begins, so that no restart
   * after its publish can lose the record.
   */
  public static void countFirstLoad(Sql sql, FeedConfig config) throws SQLException {
    UpkeepRow row = new UpkeepRow(sql, config.name());
    if (UpkeepStatus.scheduleOf(config).isPresent() && row.isWritable()) {
      row.verified(new WriterReports(sql, config.name()).now(), 0, List.of());
    }
  }

  /** Records nothing if the login may only read, or if the file lacks one of the job's facts. */
  public static Drift run(
      Verification verification,
      Database warehouse,
      FeedConfig config,
      Verification.@Nullable Report listener) {
    Instant began = warehouse.call(sql -> new WriterReports(sql, config.name()).now());
    Tally tally = new Tally(listener);
    verification.run(config.facts().stream().map(FactConfig::table).toList(), null, tally);
    warehouse.run(
        sql -> {
          UpkeepRow row = new UpkeepRow(sql, config.name());
          if (UpkeepStatus.scheduleOf(config).isPresent()
              && hasAllLiveFacts(sql, config)
              && row.isWritable()) {
            row.verified(began, tally.keys, tally.facts);
          }
        });
    return new Drift(tally.keys, tally.facts);
  }

  private static boolean hasAllLiveFacts(Sql sql, FeedConfig config) throws SQLException {
    return new Definitions(sql, config.name())
        .facts().stream()
            .filter(fact -> fact.state() == StoredFact.State.LIVE)
            .allMatch(fact -> config.fact(fact.table()).isPresent());
  }

  /** Counts what a comparison finds, and passes it on. */
  private static final class Tally implements Verification.Report {
    private final List<Verification.Report> listeners;
    private final List<TableName> facts = new ArrayList<>();
    private @Nullable TableName fact;
    private long keys;

    Tally(Verification.@Nullable Report listener) {
      listeners = listener == null ? List.of() : List.of(listener);
    }

    @Override
    public void beginFact(FactDefinition next) {
      fact = next.table();
      listeners.forEach(each -> each.beginFact(next));
    }

    @Override
    public void endFact(Verification.Outcome outcome) {
      keys += outcome.drift();
      if (outcome.drift() > 0) {
        facts.add(requireNonNull(fact));
      }
      listeners.forEach(each -> each.endFact(outcome));
    }

    @Override
    public void begin(Mark mark) {
      listeners.forEach(each -> each.begin(mark));
    }

    @Override
    public void difference(Difference difference) {
      listeners.forEach(each -> each.difference(difference));
    }

    @Override
    public void skipped(TableName table, String dimension) {
      listeners.forEach(each -> each.skipped(table, dimension));
    }

    @Override
    public void end(boolean matches) {
      listeners.forEach(each -> each.end(matches));
    }
  }
}
