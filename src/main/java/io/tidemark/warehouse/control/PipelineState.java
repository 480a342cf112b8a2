package io.tidemark.warehouse.control;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.IncrementId;
import io.tidemark.model.TableName;
import io.tidemark.protocol.Published;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All that the warehouse records of where a pipeline stands.
 *
 * @param captures those in use at the mark
 * @param resyncs the pending requests, oldest first
 * @param archiveStaging the staging table of the archive, if the pipeline has ever had one
 */
public record PipelineState(
    Published row,
    List<StoredFact> facts,
    List<Capture> captures,
    List<Resyncs.Request> resyncs,
    @Nullable Integer archiveStaging) {

  /** The state of a pipeline that the warehouse does not know. */
  public static final PipelineState EMPTY =
      new PipelineState(
          new Published(0, new IncrementId(0, 0), null, 0, 0),
          List.of(),
          List.of(),
          List.of(),
          null);

  /**
   * Reads in several statements, so the parts agree only if the caller holds the pipeline's lock.
   */
  public static PipelineState read(Sql sql, String feed) throws SQLException {
    return Format.isInstalled(sql) ? readInstalled(sql, feed) : EMPTY;
  }

  /** The same for {@code init}, which alone may read an older format. */
  public static PipelineState readAnyFormat(Sql sql, String feed) throws SQLException {
    return Format.of(sql) > 0 ? readInstalled(sql, feed) : EMPTY;
  }

  private static PipelineState readInstalled(Sql sql, String feed) throws SQLException {
    Optional<Published> row = new PipelineRow(sql, feed).find();
    if (row.isEmpty()) {
      return EMPTY;
    }
    return new PipelineState(
        row.get(),
        new Definitions(sql, feed).facts(),
        Captures.stored(sql, feed),
        new Resyncs(sql, feed).pending(),
        ChangeArchive.staging(sql, feed).orElse(null));
  }

  public Optional<StoredFact> fact(TableName table) {
    return facts.stream().filter(fact -> fact.table().matches(table)).findFirst();
  }

  public Optional<Capture> capture(TableName source) {
    return captures.stream().filter(capture -> capture.table().matches(source)).findFirst();
  }

  public Set<Integer> liveFacts() {
    return facts.stream()
        .filter(fact -> fact.state() == StoredFact.State.LIVE)
        .map(StoredFact::id)
        .collect(Collectors.toSet());
  }
}
