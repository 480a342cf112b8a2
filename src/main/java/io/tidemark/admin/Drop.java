package io.tidemark.admin;

import static java.util.Objects.requireNonNull;

import io.tidemark.config.PipelineConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Writer;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.LeaseTable;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.control.WriterReports;
import io.tidemark.warehouse.install.Installer;
import io.tidemark.warehouse.install.Script;
import io.tidemark.warehouse.install.Uninstaller;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Removes what Tidemark keeps for a fact of the file's pipeline, or for any pipeline of its
 * warehouse.
 *
 * @param fact null for the whole pipeline
 */
public record Drop(
    Database warehouse,
    PipelineConfig config,
    String pipeline,
    @Nullable TableName fact,
    boolean withFacts) {

  /** Reads only. */
  public Script plan() {
    return warehouse.call(this::plan);
  }

  /** All or nothing. */
  public Script apply() {
    return Installer.alone(
        warehouse,
        sql -> {
          PipelineRow row = new PipelineRow(sql, pipeline);
          row.lock(config.tuning().writerTimeout());
          Script script = plan(sql);
          // A job that is only frozen, or a savepoint, must not publish to what is gone.
          if (writer(sql).isEmpty()) {
            row.handTo(0);
          }
          script.run(sql.withTimeout(config.tuning().scanTimeout()));
          return script;
        });
  }

  private Script plan(Sql sql) throws SQLException {
    Uninstaller uninstaller = new Uninstaller(sql, pipeline, withFacts);
    Writer writer = writer(sql).orElse(null);
    if (fact == null) {
      if (writer != null) {
        throw inUse(writer, "the pipeline " + pipeline, "Stop that job first.");
      }
      // Another pipeline's audit table is not known, and ids of two tables could coincide.
      return uninstaller.ofPipeline(pipeline.equals(config.name()) ? config.auditTable() : null);
    }
    StoredFact stored = new Definitions(sql, pipeline).fact(fact);
    if (writer != null
        && (stored.state() != StoredFact.State.UNLOADED || mayBeLoading(sql, writer))) {
      throw inUse(
          writer,
          fact.toString(),
          "Take the fact out of the pipeline file, restart the job, and let any load end.");
    }
    return uninstaller.ofFact(stored);
  }

  private boolean mayBeLoading(Sql sql, Writer writer) throws SQLException {
    return config.fact(requireNonNull(fact)).isPresent()
        || new WriterReports(sql, pipeline)
            .read(writer.id())
            .map(WriterReports.Report::rebuilding)
            .isPresent();
  }

  private Optional<Writer> writer(Sql sql) throws SQLException {
    return new LeaseTable(sql, pipeline).aliveByOwnTimeout();
  }

  private static TidemarkException inUse(Writer writer, String what, String fix) {
    return new TidemarkException(
        ErrorCode.WRITER_ACTIVE,
        "A job uses %s: %s. Nothing was dropped. %s".formatted(what, writer.description(), fix));
  }
}
