package io.tidemark.admin;

import static io.tidemark.model.TidemarkException.notInitialized;
import static java.util.Objects.requireNonNull;

import io.tidemark.config.FeedConfig;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Writer;
import io.tidemark.warehouse.control.Captures;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.LeaseTable;
import io.tidemark.warehouse.control.PipelineRow;
import io.tidemark.warehouse.control.PipelineState;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.control.WriterReports;
import io.tidemark.warehouse.install.DropPlanner;
import io.tidemark.warehouse.install.Script;
import io.tidemark.warehouse.install.SetupLock;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Removes what Tidemark keeps for a fact or a source of the file's pipeline, or for any pipeline of
 * its warehouse.
 *
 * @param fact null unless it is one fact
 * @param source null unless it is one source
 */
public record Drop(
    Database warehouse,
    FeedConfig config,
    String pipeline,
    @Nullable TableName fact,
    @Nullable String source,
    boolean withFacts) {

  /** The facts of all of a pipeline's sources. */
  public static List<StoredFact> factsOf(Sql sql, String pipeline) throws SQLException {
    List<StoredFact> facts = new ArrayList<>();
    for (Captures captures : DropPlanner.feedsOf(sql, pipeline)) {
      facts.addAll(new Definitions(sql, captures.feed()).facts());
    }
    return facts;
  }

  /** Works out the script, and changes nothing. */
  public Script plan() {
    return warehouse.call(this::plan);
  }

  /** Works out the script and runs it, in one transaction. */
  public Script apply() {
    return SetupLock.alone(
        warehouse,
        sql -> {
          List<Captures> feeds = feeds(sql);
          for (Captures captures : feeds) {
            new PipelineRow(sql, captures.feed()).lock(config.tuning().writerTimeout());
          }
          Script script = plan(sql);
          for (Captures captures : feeds) {
            // Ends the run, so that a frozen job or an old savepoint cannot publish to what is
            // gone.
            if (writer(sql, captures).isEmpty()) {
              new PipelineRow(sql, captures.feed()).handTo(0);
            }
          }
          script.run(sql.withTimeout(config.tuning().scanTimeout()));
          return script;
        });
  }

  private List<Captures> feeds(Sql sql) throws SQLException {
    List<Captures> all = DropPlanner.feedsOf(sql, pipeline);
    if (source == null) {
      return all;
    }
    List<Captures> named =
        all.stream().filter(captures -> source.equalsIgnoreCase(captures.source())).toList();
    if (named.isEmpty()) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE,
          "In the warehouse, the pipeline %s has no source %s. It has %s."
              .formatted(
                  pipeline,
                  source,
                  all.stream().flatMap(captures -> Stream.ofNullable(captures.source())).toList()));
    }
    if (all.size() == 1) {
      throw new TidemarkException(
          ErrorCode.BAD_PIPELINE, source + " is the pipeline's only source. Use --pipeline-name.");
    }
    return named;
  }

  private Script plan(Sql sql) throws SQLException {
    DropPlanner planner =
        new DropPlanner(sql.withTimeout(config.tuning().scanTimeout()), pipeline, withFacts);
    List<Captures> feeds = feeds(sql);
    if (fact != null) {
      return planner.ofFact(unusedFact(sql, feeds, fact));
    }
    for (Captures captures : feeds) {
      Writer writer = writer(sql, captures).orElse(null);
      if (writer != null) {
        throw source == null
            ? inUse(writer, "the pipeline " + pipeline, "Stop that job first.")
            : inUse(
                writer,
                "the source " + source,
                "Take it out of the pipeline file, and restart the job.");
      }
    }
    // Another pipeline's audit rows stay. Its audit table is not known, and the same ids may mean
    // other rows in this file's.
    return source == null
        ? planner.ofPipeline(pipeline.equals(config.pipeline()) ? config.auditTable() : null)
        : planner.ofSource(feeds.get(0), config.auditTable());
  }

  private List<StoredFact> unusedFact(Sql sql, List<Captures> feeds, TableName table)
      throws SQLException {
    List<StoredFact> found = new ArrayList<>();
    for (Captures captures : feeds) {
      StoredFact stored = PipelineState.read(sql, captures.feed()).fact(table).orElse(null);
      if (stored == null) {
        continue;
      }
      Writer writer = writer(sql, captures).orElse(null);
      if (writer != null
          && (stored.state() != StoredFact.State.UNLOADED || mayBeLoading(sql, captures, writer))) {
        throw inUse(
            writer,
            table.toString(),
            "Take the fact out of the pipeline file, restart the job, and let any load end.");
      }
      found.add(stored);
    }
    if (found.isEmpty()) {
      throw notInitialized(table.toString());
    }
    return found;
  }

  private boolean mayBeLoading(Sql sql, Captures captures, Writer writer) throws SQLException {
    return config.fact(requireNonNull(fact)).isPresent()
        || new WriterReports(sql, captures.feed())
            .read(writer.id())
            .map(WriterReports.Report::rebuilding)
            .isPresent();
  }

  private static Optional<Writer> writer(Sql sql, Captures captures) throws SQLException {
    return new LeaseTable(sql, captures.feed()).aliveByOwnTimeout();
  }

  private static TidemarkException inUse(Writer writer, String what, String fix) {
    return new TidemarkException(
        ErrorCode.WRITER_ACTIVE,
        "A job uses %s: %s. Nothing was dropped. %s".formatted(what, writer.description(), fix));
  }
}
