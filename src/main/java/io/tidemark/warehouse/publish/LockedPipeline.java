package io.tidemark.warehouse.publish;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Fragment;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.Increment;
import io.tidemark.protocol.Publication;
import io.tidemark.protocol.Published;
import io.tidemark.protocol.Start;
import io.tidemark.protocol.Submission;
import io.tidemark.protocol.Warehouse;
import io.tidemark.protocol.Writer;
import io.tidemark.warehouse.control.Captures;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.LeaseTable;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.Resyncs;
import io.tidemark.warehouse.control.Siblings;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.fact.PublishSql;
import io.tidemark.warehouse.state.StagingTable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An open transaction that holds the pipeline's lock. */
final class LockedPipeline implements Warehouse.Locked {
  /** A publish's timeout grows by one second for each so many rows. */
  private static final long ROWS_PER_SECOND_AT_WORST = 5000;

  private final Sql sql;
  private final FeedConfig config;
  private final RunTables tables;
  private final Attempt attempt;
  private final PipelineRow row;
  private final Published before;
  private @Nullable FactAppender appender;
  private @Nullable Long recorded;
  private boolean capturesReplaced;

  LockedPipeline(Sql sql, FeedConfig config, RunTables tables, Attempt attempt)
      throws SQLException {
    attempt.leave();
    this.attempt = attempt;
    this.sql = sql;
    this.config = config;
    this.tables = tables;
    this.row = new PipelineRow(sql, config.name());
    this.before = row.lock(config.tuning().writerTimeout());
  }

  @Override
  public Published published() {
    return before;
  }

  @Override
  public List<Writer> writers(String id) {
    return sql.unchecked(same -> new LeaseTable(same, config.name()).currentAnd(id));
  }

  @Override
  public Start handTo(long run, Submission submission, String description, Set<Integer> facts) {
    PipelineState state =
        sql.unchecked(
            same -> {
              new LeaseTable(same.withTimeout(config.tuning().scanTimeout()), config.name())
                  .begin(submission.id(), description, run, facts, config.archivedTables());
              return PipelineState.read(same, config.name());
            });
    return new Start(
        state.row(),
        state.captures(),
        state.liveFacts(),
        state.resyncs().stream().map(Resyncs.Request::pending).toList());
  }

  @Override
  public void requireMarksUnmoved() {
    sql.unchecked(
        same -> {
          new Captures(same, config)
              .requireAt(TableShape.of(same, config.hwmTable()), before.lsn());
          return true;
        });
  }

  @Override
  public long append(Publication publication) {
    return sql.unchecked(same -> append(publication, appender()));
  }

  private FactAppender appender() throws SQLException {
    if (appender == null) {
      appender = tables.appender(sql, before.run(), attempt);
    }
    return appender;
  }

  private long append(Publication publication, FactAppender appender) throws SQLException {
    Increment last = publication.last();
    long records = 0;
    long auditId = before.lastAuditId();
    boolean hidesTimes = publication.unknownFrom().isPresent();
    if (publication.rows() > 0 || last.isRebuild() || hidesTimes) {
      long opened = appender.audit().open(sql, before.lastAuditId());
      FactAppender.Outcome outcome =
          appender.append(
              patient(publication, appender), publication, before.publishes(), opened, attempt);
      records = outcome.records();
      if (records == 0 && !hidesTimes && !outcome.beginsVersion()) {
        appender.audit().discard(sql, opened);
      } else {
        appender
            .audit()
            .close(sql, opened, records, before.mark(), publication, outcome.beginsVersion());
        auditId = opened;
        recorded = opened;
      }
    }
    advanceCaptures(publication, appender.hwm(), records);
    row.advance(last.id(), last.to(), auditId);
    new Definitions(sql, config.name())
        .reach(appender.facts().stream().map(each -> each.fact().id()).toList(), last.to());
    for (int fact : last.rebuiltFacts()) {
      new Definitions(sql, config.name()).setLoaded(fact, last.to(), auditId);
    }
    if (last.request() != 0) {
      new Resyncs(sql, config.name())
          .finish(last.request(), records == 0 ? null : auditId, records);
    }
    return records;
  }

  @Override
  public long countStaged(Publication publication, int staging) {
    return sql.unchecked(
        same -> {
          StagingTable table = tables.staging(same, before.run()).get(Math.abs(staging));
          PublishSql patient = patient(publication, appender());
          if (table == null) {
            return 0L;
          }
          attempt.turnTo(tables.ownerOf(table));
          long rows =
              patient.number(
                  Fragment.of(
                      "SELECT %s FROM %s WHERE %s",
                      patient.warehouse().countStaged(),
                      table.name(),
                      StagingTable.rowsOf(publication, staging)));
          attempt.leave();
          return rows;
        });
  }

  @Override
  public void takeTurn(Publication publication) {
    sql.unchecked(
        same -> {
          Siblings siblings = new Siblings(same, config);
          if (recorded != null) {
            siblings.takeTurnFor(recorded);
          } else if (capturesReplaced) {
            siblings.takeTurn();
          }
          if (capturesReplaced) {
            // Checked while this source has the turn. If two sources load one database at once, the
            // second then sees the first.
            siblings.requireSoleReader(publication.last().captures());
          }
          if (publication.last().isRebuild()) {
            siblings.endLoad();
          }
          return true;
        });
  }

  /** Gives the publish's statements a timeout that suits its size. */
  private PublishSql patient(Publication publication, FactAppender appender) {
    // A rebuild reads the whole fact, and one changed row can have any number of matches.
    boolean fansOut = appender.mayFanOut(publication);
    boolean unbounded = publication.last().isRebuild() || fansOut;
    Duration base = unbounded ? config.tuning().scanTimeout() : config.tuning().queryTimeout();
    return new PublishSql(
        sql.withTimeout(base.plusSeconds(publication.rows() / ROWS_PER_SECOND_AT_WORST)),
        publication.isBulk(),
        fansOut,
        attempt.seeksMisfit());
  }

  private void advanceCaptures(Publication publication, TableShape hwm, long records)
      throws SQLException {
    Captures captures = new Captures(sql, config);
    Increment last = publication.last();
    List<Capture> stored = captures.stored();
    // A resync of all facts overwrites the marks unchecked, since it is the cure for a mark that
    // something else has moved.
    boolean resync =
        last.request() != 0
            && new Resyncs(sql, config.name())
                .find(last.request())
                .map(Resyncs.Request::fact)
                .isEmpty();
    if (!resync) {
      captures.advance(hwm, stored, publication.first().from(), last.to().lsn(), records);
    }
    if (resync || !Set.copyOf(stored).equals(Set.copyOf(last.captures()))) {
      captures.requireSoleUser(last.captures(), config.hwmTable());
      captures.replace(hwm, last.captures(), last.to().lsn(), records);
      capturesReplaced = true;
    }
  }
}
