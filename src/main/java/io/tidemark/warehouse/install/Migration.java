package io.tidemark.warehouse.install;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.Changelog;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.control.Captures;
import io.tidemark.warehouse.control.Format;
import io.tidemark.warehouse.control.LeaseTable;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.dialect.ViewDialect;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Brings Tidemark's own tables to the current format, for all of a warehouse's pipelines at once.
 *
 * <p>A job of an earlier release looks at the format only when it starts and as it becomes the
 * writer. One that is frozen, or is restored from a savepoint, would publish without looking. So
 * the migration ends every run: such a job's publish and heartbeat are rejected, and its restart
 * meets the new format.
 *
 * @param from 0 for a warehouse that has none of the tables
 */
public record Migration(Sql sql, int from) {
  private boolean isOfOlderFormat() {
    return from > 0 && from < Format.CURRENT;
  }

  void addTo(Script script) throws SQLException {
    script.schema("tidemark");
    if (isOfOlderFormat()) {
      script.lockWith("UPDATE tidemark.Pipeline SET Run = 0");
      script.add("UPDATE tidemark.Writer SET State = 'RELEASED' WHERE State = 'ACTIVE'");
      script.note(
          "The warehouse goes from format %s to %s. No earlier release can use it afterwards."
              .formatted(from, Format.CURRENT));
    }
    Format.migration(from).forEach(statement -> script.add(script.withTypes(statement)));
    if (isOfOlderFormat()) {
      script.addAll(
          ViewDialect.of(sql.dialect()).grantLike(sql, "tidemark.FactVersion", "tidemark.Fact"));
    }
  }

  /**
   * Fails while a job is running. The migration would lock it out until someone noticed, and CDC's
   * cleanup might pass its mark meanwhile.
   *
   * @param toBeStopped a pipeline whose job does not count
   */
  void requireNoJobs(@Nullable String toBeStopped) throws SQLException {
    if (!isOfOlderFormat()) {
      return;
    }
    List<String> feeds = new ArrayList<>(PipelineRow.names(sql));
    if (toBeStopped != null) {
      feeds.removeAll(DropPlanner.feedsOf(sql, toBeStopped).stream().map(Captures::feed).toList());
    }
    List<String> jobs = new ArrayList<>();
    for (String feed : feeds) {
      new LeaseTable(sql, feed)
          .aliveByOwnTimeout()
          .ifPresent(writer -> jobs.add(feed + " (" + writer.description() + ")"));
    }
    if (!jobs.isEmpty()) {
      throw new TidemarkException(
          ErrorCode.WRITER_ACTIVE,
          "The warehouse must be migrated, which would lock out the running jobs of an earlier release: %s. Nothing was changed. Stop them first. %s"
              .formatted(String.join(", ", jobs), Changelog.step("Migrate the warehouse")));
    }
  }

  /**
   * Migrates an older format within the open transaction and rolls that back, which fails if the
   * login lacks a right. A running job waits meanwhile, and then goes on.
   */
  public void rehearse() throws SQLException {
    if (isOfOlderFormat()) {
      Script script = new Script(sql);
      addTo(script);
      script.run(sql);
      sql.connection().rollback();
    }
  }
}
