package io.tidemark.warehouse;

import static java.util.Objects.requireNonNull;

import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.TableName;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Which job writes to a pipeline. This keeps two jobs from wasting each other's work; what keeps
 * the facts right is that a publish must come from the run named in the pipeline's row.
 *
 * <p>Heartbeats have a table of their own, since a long publish holds that row's lock.
 */
public final class Writers {
  private final Sql sql;
  private final String pipeline;

  public enum State {
    ACTIVE,
    /** Stopped or restarting. */
    RELEASED,
    /** Another job has been the writer since. Final. */
    DISPLACED
  }

  /**
   * One submitted job.
   *
   * @param id made when the job is submitted, and kept through its restarts
   * @param description where it runs, for people
   * @param silence the age of its heartbeat, by the warehouse's clock
   */
  public record Writer(
      String id,
      String description,
      State state,
      Instant since,
      Instant heartbeat,
      Duration silence) {

    public boolean isAlive(Duration writerTimeout) {
      return state == State.ACTIVE && silence.compareTo(writerTimeout) < 0;
    }
  }

  public Writers(Sql sql, String pipeline) {
    this.sql = sql;
    this.pipeline = pipeline;
  }

  /** The job that was last the writer. */
  public Optional<Writer> current() throws SQLException {
    return read("State <> ?", State.DISPLACED.name());
  }

  public Optional<Writer> find(String id) throws SQLException {
    return read("WriterID = ?", id);
  }

  private Optional<Writer> read(String condition, String parameter) throws SQLException {
    return sql.first(
        "SELECT WriterID, Description, State, Since, Heartbeat, %s AS ServerTime FROM tidemark.Writer WHERE Pipeline = ? AND %s"
            .formatted(sql.dialect().now(), condition),
        row -> {
          Instant heartbeat = requireNonNull(Values.instant(row, "Heartbeat"));
          return new Writer(
              row.getString(1),
              row.getString(2),
              State.valueOf(row.getString(3)),
              requireNonNull(Values.instant(row, "Since")),
              heartbeat,
              Duration.between(heartbeat, Values.instant(row, "ServerTime")));
        },
        pipeline,
        parameter);
  }

  /**
   * Makes {@code run} the only one that may publish. The caller holds the pipeline's lock.
   *
   * @param facts those in the job's pipeline file. The mark is about to leave any others behind.
   * @param archivedTables the same for the archive
   */
  public void begin(
      String id, String description, long run, Set<Integer> facts, List<TableName> archivedTables)
      throws SQLException {
    OffsetDateTime currentAsOf = new WriterReports(sql, pipeline).currentAsOf();
    sql.update("DELETE FROM tidemark.Writer WHERE Pipeline = ? AND WriterID = ?", pipeline, id);
    sql.update(
        "UPDATE tidemark.Writer SET State = ? WHERE Pipeline = ? AND State <> ?",
        State.DISPLACED.name(),
        pipeline,
        State.DISPLACED.name());
    sql.update(
        ("INSERT INTO tidemark.Writer (Pipeline, WriterID, Run, Description, State, Since,"
                + " Heartbeat, CurrentAsOf) VALUES (?, ?, ?, ?, ?, %1$s, %1$s, ?)")
            .formatted(sql.dialect().now()),
        pipeline,
        id,
        run,
        description,
        State.ACTIVE.name(),
        Sql.moment(currentAsOf));
    new PipelineRow(sql, pipeline).handTo(run);
    new Absences(sql, pipeline).note(facts, archivedTables);
  }

  /** Returns false if the run is no longer the writer. */
  public boolean beat(long run) throws SQLException {
    return change("Heartbeat = " + sql.dialect().now(), run);
  }

  public void release(long run) throws SQLException {
    change("State = '" + State.RELEASED + "'", run);
  }

  private boolean change(String assignment, long run) throws SQLException {
    return sql.update(
            "UPDATE tidemark.Writer SET "
                + assignment
                + " WHERE Pipeline = ? AND Run = ? AND State = ?",
            pipeline,
            run,
            State.ACTIVE.name())
        > 0;
  }
}
