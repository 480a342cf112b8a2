package io.tidemark.warehouse.control;

import static java.util.stream.Collectors.joining;

import io.tidemark.config.FeedConfig;
import io.tidemark.config.Sources;
import io.tidemark.ir.InputDefinition;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Capture;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Lsn;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.warehouse.dialect.TableShape;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The capture instances that a pipeline reads, and their rows in the high-water mark table.
 *
 * @param source null unless the pipeline has several
 */
public record Captures(Sql sql, String feed, @Nullable String source) {
  public static final List<String> HWM_COLUMNS = List.of("captureInstance", "maxLSN", "numRecords");

  public Captures(Sql sql, FeedConfig config) {
    this(sql, config.name(), config.sourceName());
  }

  /**
   * This feed as the warehouse knows it before {@code init}'s script runs. If the file has only
   * just got {@code sources}, that is under the pipeline's own name.
   */
  public Captures beforeInit(String pipeline) throws SQLException {
    return new FeedTable(sql, pipeline).all().isEmpty() ? new Captures(sql, pipeline, null) : this;
  }

  /**
   * An instance's name in the high-water mark table. Sources use the same names, so each has a
   * prefix.
   */
  public String keyOf(String instance) {
    return source == null ? instance : source + "/" + instance;
  }

  /** The instances in use at the mark. */
  public List<Capture> stored() throws SQLException {
    return stored(sql, feed);
  }

  public static List<Capture> stored(Sql sql, String feed) throws SQLException {
    return sql.list(
        "SELECT SourceSchema, SourceTable, SourceObjectID, CaptureInstance, ObjectID, CreateDate"
            + " FROM tidemark.Capture WHERE Pipeline = ?",
        Captures::read,
        feed);
  }

  static Capture read(ResultSet row) throws SQLException {
    return new Capture(
        new TableName(row.getString(1), row.getString(2)),
        row.getInt(3),
        row.getString(4),
        row.getInt(5),
        row.getString(6));
  }

  /** The high-water mark table that {@code init} last recorded for the pipeline. */
  public TableName hwmTable() throws SQLException {
    String[] parts =
        sql.first(
                "SELECT HwmTable FROM tidemark.Pipeline WHERE Name = ?",
                row -> row.getString(1),
                feed)
            .orElseThrow()
            .split("\\.", 2);
    return new TableName(parts[0], parts[1]);
  }

  /** The instance's mark as the table has it, which need not be a valid LSN. */
  public Optional<String> highWaterMark(TableShape hwm, String instance) throws SQLException {
    return highWaterMarks(hwm, instance).stream().findFirst();
  }

  public boolean isAt(TableShape hwm, String instance, Lsn mark) throws SQLException {
    return highWaterMark(hwm, instance).filter(mark.toString()::equalsIgnoreCase).isPresent();
  }

  /** Keeps others from moving an instance's mark until the open transaction ends. */
  public void lock(TableShape hwm, String instance) throws SQLException {
    sql.update(
        "UPDATE %1$s SET %2$s = %2$s%3$s"
            .formatted(hwm.quoted(), hwm.quoted("maxLSN"), ofInstance(hwm, instance)),
        keyOf(instance));
  }

  /** There can be several, since a table that is older than Tidemark may have no primary key. */
  public List<String> highWaterMarks(TableShape hwm, String instance) throws SQLException {
    return sql.list(
        "SELECT " + hwm.quoted("maxLSN") + " FROM " + hwm.quoted() + ofInstance(hwm, instance),
        row -> String.valueOf(row.getString(1)).strip(),
        keyOf(instance));
  }

  /** Moves every instance's mark, and fails if something else has moved one. */
  public void advance(TableShape hwm, List<Capture> stored, Lsn from, Lsn to, long records)
      throws SQLException {
    for (Capture capture : stored) {
      String update =
          "UPDATE %1$s SET %2$s = ?, %3$s = CASE WHEN ? > 0 THEN ? ELSE %3$s END%4$s AND UPPER(%2$s) = ?"
              .formatted(
                  hwm.quoted(),
                  hwm.quoted("maxLSN"),
                  hwm.quoted("numRecords"),
                  ofInstance(hwm, capture.instance()));
      if (sql.update(
              update, to.toString(), records, records, keyOf(capture.instance()), from.toString())
          == 0) {
        throw moved(hwm, capture, from);
      }
    }
  }

  /** Fails if something else has moved an instance's mark. */
  public void requireAt(TableShape hwm, Lsn mark) throws SQLException {
    for (Capture capture : stored()) {
      if (!isAt(hwm, capture.instance(), mark)) {
        throw moved(hwm, capture, mark);
      }
    }
  }

  /** Makes these the instances in use, all at one mark, whatever the table said before. */
  public void replace(TableShape hwm, List<Capture> captures, Lsn mark, long records)
      throws SQLException {
    for (Capture capture : Stream.concat(stored().stream(), captures.stream()).toList()) {
      sql.update(
          "DELETE FROM " + hwm.quoted() + ofInstance(hwm, capture.instance()),
          keyOf(capture.instance()));
    }
    sql.update("DELETE FROM tidemark.Capture WHERE Pipeline = ?", feed);
    for (Capture capture : captures) {
      sql.update(
          "INSERT INTO tidemark.Capture (Pipeline, SourceSchema, SourceTable, SourceObjectID,"
              + " CaptureInstance, ObjectID, CreateDate) VALUES (?, ?, ?, ?, ?, ?, ?)",
          feed,
          capture.table().schema(),
          capture.table().name(),
          capture.sourceObjectId(),
          capture.instance(),
          capture.objectId(),
          capture.created());
      sql.update(insertMark(hwm, "?, ?, ?"), keyOf(capture.instance()), mark.toString(), records);
    }
  }

  /** The statement that adds a row, given the SQL of its {@link #HWM_COLUMNS}. */
  public static String insertMark(TableShape hwm, String values) {
    String columns = HWM_COLUMNS.stream().map(hwm::quoted).collect(joining(", "));
    return "INSERT INTO %s (%s) VALUES (%s)".formatted(hwm.quoted(), columns, values);
  }

  /** Another pipeline that keeps its mark for this instance in the same table. */
  public Optional<String> rivalFor(String instance, TableName hwmTable) throws SQLException {
    return sql.first(
        "SELECT p.Name FROM tidemark.Capture c JOIN tidemark.Pipeline p ON p.Name = c.Pipeline"
            + " WHERE p.Name <> ? AND LOWER(c.CaptureInstance) = LOWER(?) AND LOWER(p.HwmTable) ="
            + " LOWER(?)"
            + notOfSamePipeline("p.Name"),
        row -> row.getString(1),
        feed,
        instance,
        hwmTable.toString());
  }

  /**
   * Fails if there is a {@linkplain #rivalFor rival}. Each would find its mark moved by the other.
   */
  public void requireSoleUser(List<Capture> captures, TableName hwmTable) throws SQLException {
    for (Capture capture : captures) {
      Optional<String> rival = rivalFor(capture.instance(), hwmTable);
      if (rival.isPresent()) {
        throw shared(rival.get(), capture.instance(), hwmTable);
      }
    }
  }

  /** The same for rivals that have not been loaded, of which only the source tables are known. */
  public void requireNoneWaiting(List<TableName> sources, TableName hwmTable) throws SQLException {
    for (String other :
        sql.list(
            "SELECT Name FROM tidemark.Pipeline WHERE Name <> ? AND MarkLSN IS NULL AND"
                + " LOWER(HwmTable) = LOWER(?)"
                + notOfSamePipeline("Name"),
            row -> row.getString(1),
            feed,
            hwmTable.toString())) {
      for (StoredFact fact : new Definitions(sql, other).facts()) {
        for (InputDefinition input : fact.definition().inputs()) {
          if (sources.stream().anyMatch(input.source()::matches)) {
            throw shared(other, input.source().toString(), hwmTable);
          }
        }
      }
    }
  }

  private static TidemarkException shared(String rival, String what, TableName hwmTable) {
    return new TidemarkException(
        ErrorCode.BAD_PIPELINE,
        "The pipeline %s keeps its mark for %s in %s too. Set warehouse.hwm-table to another table, and run `tidemark init`."
            .formatted(rival, what, hwmTable));
  }

  /** The name and mark of the other pipeline that is furthest behind on the capture's table. */
  public Optional<Map.Entry<String, Lsn>> slowestOtherReader(Capture capture) throws SQLException {
    return sql
        .list(
            "SELECT p.Name, p.MarkLSN FROM tidemark.Capture c JOIN tidemark.Pipeline p ON p.Name ="
                + " c.Pipeline WHERE p.Name <> ? AND c.SourceObjectID = ?"
                + notOfSamePipeline("p.Name"),
            row -> Map.entry(row.getString(1), Lsn.parse(row.getString(2))),
            feed,
            capture.sourceObjectId())
        .stream()
        .min(Map.Entry.comparingByValue());
  }

  /**
   * A condition that leaves out this pipeline's other sources. They are no rivals, since they read
   * other databases and have rows of their own in the table.
   */
  private String notOfSamePipeline(String name) {
    return source == null
        ? ""
        : " AND %s NOT IN (SELECT s.Feed FROM tidemark.Source s WHERE s.Pipeline = %s)"
            .formatted(name, sql.dialect().literal(Sources.pipelineOf(feed)));
  }

  private String ofInstance(TableShape hwm, String instance) {
    return " WHERE "
        + WarehouseDialect.of(hwm.dialect())
            .isInstance(hwm.quoted("captureInstance"), keyOf(instance));
  }

  private TidemarkException moved(TableShape hwm, Capture capture, Lsn mark) throws SQLException {
    return new TidemarkException(
        ErrorCode.MARK_MOVED,
        ("%s has %s for %s, but the pipeline has published up to %s. Something else writes to it,"
                + " perhaps a stored-procedure load: disable that. Nothing was written. Then run"
                + " `tidemark resync` and start the job.")
            .formatted(
                hwm.name(),
                highWaterMark(hwm, capture.instance()).orElse("no row"),
                keyOf(capture.instance()),
                mark));
  }
}
