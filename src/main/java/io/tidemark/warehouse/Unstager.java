package io.tidemark.warehouse;

import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import java.sql.SQLException;
import java.util.Collection;

/**
 * Deletes staged rows that no publish will read again. It needs no lock and no transaction, and
 * works in small steps, since SQL Server would lock the staging tasks out of the table for a large
 * one.
 *
 * <p>Rows that a crash leaves behind do no harm, as a publish reads only its own increments. The
 * next run's sweep removes them.
 */
public final class Unstager {
  private final Sql sql;
  private final Database.Action afterStep;

  /** {@code afterStep} lets the caller show that it is alive. */
  public Unstager(Sql sql, Database.Action afterStep) {
    this.sql = sql;
    this.afterStep = afterStep;
  }

  Unstager(Sql sql) {
    this(sql, any -> {});
  }

  /** Call it only once the publication is committed. */
  void remove(Publication publication, Collection<Stage> stages) throws SQLException {
    for (Stage stage : stages) {
      if (publication.rows(stage) > 0) {
        delete(stage, publication.condition());
      }
      for (long number : publication.abandoned()) {
        delete(stage, publication.condition(number, number));
      }
    }
  }

  /** Removes the rows of every run that has been replaced. */
  public void sweep(String pipeline) throws SQLException {
    for (Stage stage : new Definitions(sql, pipeline).stages().values()) {
      for (long run = runAfter(stage, 0); run != 0; run = runAfter(stage, run)) {
        if (isReplaced(run, new PipelineRow(sql, pipeline).read())) {
          delete(stage, Query.of("Run = %s", run));
        }
      }
    }
  }

  /**
   * A run stages only after it has become the writer, and never becomes it twice. So the pipeline's
   * row must have been read after the run's rows were seen.
   */
  private static boolean isReplaced(long run, PipelineRow.State now) {
    return run != now.run();
  }

  /** 0 if there is none, which is no run's number. */
  private long runAfter(Stage stage, long run) throws SQLException {
    return sql.number("SELECT MIN(Run) FROM " + stage.table() + " WHERE Run > ?", run);
  }

  private void delete(Stage stage, Query condition) throws SQLException {
    while (WarehouseDialect.of(sql.dialect()).unstageSome(sql, stage, condition)) {
      afterStep.on(sql);
    }
  }
}
