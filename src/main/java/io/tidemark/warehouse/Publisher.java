package io.tidemark.warehouse;

import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Increment;
import io.tidemark.model.StagedRows;
import io.tidemark.model.TidemarkException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Phase two: moves staged rows to the facts, with their audit row and the mark, in one transaction.
 *
 * <p>It assumes only that the increments it is given follow one another and that their counts are
 * true. It publishes nothing that does not start exactly where the warehouse stands, so a replay,
 * an old savepoint or a second job can at worst be refused.
 */
public final class Publisher {
  private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);

  /** A publish gets a second more than a routine call for each so many rows. */
  private static final long ROWS_PER_SECOND_AT_WORST = 5000;

  /** Errors that come of what was to be published, and not of the server's condition. */
  private static final Set<ErrorCode> REJECTIONS =
      Set.of(
          ErrorCode.DATABASE_ERROR,
          ErrorCode.MARK_MOVED,
          ErrorCode.NOT_INITIALIZED,
          ErrorCode.VALUE_OVERFLOW,
          ErrorCode.WAREHOUSE_ALTERED);

  private final Database warehouse;
  private final PipelineConfig config;
  private @Nullable Targets targets;
  private Instant nextSweep = Instant.EPOCH;

  public Publisher(Database warehouse, PipelineConfig config) {
    this.warehouse = warehouse;
    this.config = config;
  }

  /**
   * Returns how many fact rows this call appended. Increments that are already published are passed
   * over.
   *
   * @throws Refusal if they do not follow what is published, or their rows are not all there
   */
  public long publish(List<Increment> increments, List<StagedRows> staged) {
    List<Publication> publications = Publication.split(increments, staged);
    long appended = 0;
    for (int i = 0; i < publications.size(); i++) {
      List<Publication> remaining = publications.subList(i, publications.size());
      Publication publication = remaining.get(0);
      long records = warehouse.transaction(sql -> publishFirst(sql, remaining));
      appended += records;
      if (publication.last().isRebuild()) {
        LOG.info(
            "The {} is published, at {}.",
            publication.last().kind(),
            publication.last().to().lsn());
      }
      warehouse.run(sql -> unstage(sql, publication));
    }
    return appended;
  }

  /**
   * Whether a failure of {@link #publish} is the warehouse's answer to those increments. An outage,
   * a full log or retries that ran out are not: the same increments may well succeed later.
   */
  public static boolean isRejection(RuntimeException failure) {
    return failure instanceof Refusal
        || (failure instanceof TidemarkException error && REJECTIONS.contains(error.code()));
  }

  private long publishFirst(Sql sql, List<Publication> remaining) throws SQLException {
    PipelineRow row = new PipelineRow(sql, config.name());
    PipelineRow.State before = row.lock(config.tuning().writerTimeout());
    if (isFirstPublished(remaining, before)) {
      return 0;
    }
    Publication publication = remaining.get(0);
    requireFollows(publication.first(), before);

    Targets known = targetsOf(sql, before.run());
    PublishSql patient =
        new PublishSql(sql.withTimeout(timeoutFor(publication, known)), publication.isBulk());
    Increment last = publication.last();
    long records = 0;
    long auditId = before.lastAuditId();
    if (publication.rows() > 0 || last.isRebuild()) {
      long opened = known.audit().open(sql, before.lastAuditId());
      records = known.append(patient, publication, before.publishes(), opened);
      if (records == 0) {
        known.audit().discard(sql, opened);
      } else {
        known.audit().close(sql, opened, records, before.mark(), last);
        auditId = opened;
      }
    }
    countStaged(patient, publication, known.stages());
    advanceCaptures(sql, publication, known.hwm(), records);
    row.advance(last.id(), last.to(), auditId);
    if (last.isRebuild()) {
      finishRebuild(sql, last, auditId, records);
    }
    return records;
  }

  private static boolean isFirstPublished(
      List<Publication> remaining, PipelineRow.State published) {
    return remaining.stream().anyMatch(later -> later.last().id().equals(published.last()));
  }

  private static void requireFollows(Increment first, PipelineRow.State published) {
    if (first.id().run() != published.run()) {
      throw new Refusal("Increment " + first.id() + " is from a run that is no longer the writer.");
    }
    if (!first.follows().equals(published.last()) || !first.from().equals(published.lsn())) {
      throw new Refusal(
          "Increment %s follows %s at %s, but the warehouse has published %s at %s."
              .formatted(
                  first.id(), first.follows(), first.from(), published.last(), published.lsn()));
    }
  }

  private Targets targetsOf(Sql sql, long run) throws SQLException {
    if (targets == null || targets.run() != run) {
      targets = Targets.read(sql, config, run);
    }
    return targets;
  }

  private Duration timeoutFor(Publication publication, Targets known) {
    // These do work that the number of staged rows does not bound.
    if (publication.last().isRebuild() || known.changesAParent(publication)) {
      return config
          .tuning()
          .scanTimeout()
          .plusSeconds(publication.rows() / ROWS_PER_SECOND_AT_WORST);
    }
    return config
        .tuning()
        .queryTimeout()
        .plusSeconds(publication.rows() / ROWS_PER_SECOND_AT_WORST);
  }

  /** Counts after the move, so that rows which vanish during it are noticed too. */
  private static void countStaged(PublishSql sql, Publication publication, Collection<Stage> stages)
      throws SQLException {
    for (Stage stage : stages) {
      if (publication.rows(stage) > 0) {
        Query count =
            Query.of(
                "SELECT %s FROM %s WHERE %s",
                sql.warehouse().countStaged(), stage.table(), publication.condition());
        requireAllStaged(publication, stage, sql.number(count));
      }
    }
  }

  private static void requireAllStaged(Publication publication, Stage stage, long found) {
    if (found != publication.rows(stage)) {
      throw new Refusal(
          "%s has %s rows up to increment %s, where %s were staged."
              .formatted(stage.table(), found, publication.last().id(), publication.rows(stage)));
    }
  }

  private void unstage(Sql sql, Publication published) throws SQLException {
    Unstager unstager = new Unstager(sql);
    // Without targets, an earlier life of the job published these, and the next run sweeps them.
    if (targets != null) {
      unstager.remove(published, targets.stages());
    }
    // A replaced job can stage for a moment after the sweep at its successor's start.
    if (Instant.now().isAfter(nextSweep)) {
      unstager.sweep(config.name());
      nextSweep = Instant.now().plus(config.tuning().writerTimeout());
    }
  }

  private void advanceCaptures(Sql sql, Publication publication, TableShape hwm, long records)
      throws SQLException {
    Captures captures = new Captures(sql, config.name());
    Increment last = publication.last();
    List<Capture> stored = captures.stored();
    // A resync settles whatever moved the mark.
    boolean resync = last.request() != 0;
    if (!resync) {
      captures.advance(hwm, stored, publication.first().from(), last.to().lsn(), records);
    }
    if (resync || !Set.copyOf(stored).equals(Set.copyOf(last.captures()))) {
      for (Capture capture : last.captures()) {
        captures.requireSoleUser(capture.instance(), config.hwmTable());
      }
      captures.replace(hwm, last.captures(), last.to().lsn(), records);
    }
  }

  private void finishRebuild(Sql sql, Increment rebuild, long lastAuditId, long records)
      throws SQLException {
    for (int fact : rebuild.rebuiltFacts()) {
      new Definitions(sql, config.name()).setLoaded(fact, rebuild.to(), lastAuditId);
    }
    if (rebuild.request() != 0) {
      new Resyncs(sql, config.name())
          .finish(rebuild.request(), records == 0 ? null : lastAuditId, records);
    }
  }
}
