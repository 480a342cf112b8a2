package io.tidemark.warehouse.control;

import static io.tidemark.model.TidemarkException.notInitialized;
import static java.util.Objects.requireNonNull;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.Published;
import io.tidemark.warehouse.dialect.TableShape;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The version of Tidemark's own tables. The resource {@code format-N.sql} leads from version N-1 to
 * N; a released one is never edited.
 *
 * <p>A job runs on format 1 as it is. Format 2 only adds to it, and the first release can go on
 * writing to that until {@link #barEarlierReleases}. So an upgrade can fall back. Format 3 adds a
 * column that only {@code init} uses, so the second release can always write to it.
 */
public final class Format {
  public static final int CURRENT = 3;

  /** The first with upkeep, closing, queries and sources. */
  public static final int SECOND = 2;

  private static final TableName VERSION_TABLE = new TableName("tidemark", "SchemaVersion");
  private static final TableName FACTS = new TableName("tidemark", "Fact");

  private Format() {}

  /** 0 for a warehouse that has none of our tables. */
  public static int of(Sql sql) throws SQLException {
    if (TableShape.find(sql, VERSION_TABLE).isEmpty()) {
      return 0;
    }
    int version = leastToWrite(sql);
    if (version > CURRENT) {
      throw new TidemarkException(
          ErrorCode.NEWER_FORMAT,
          "The warehouse has format %s, and this release knows formats up to %s. Use a newer release."
              .formatted(version, CURRENT));
    }
    Optional<TableShape> facts = TableShape.find(sql, FACTS);
    if (facts.flatMap(shape -> shape.find("ViewShape")).isPresent()) {
      return CURRENT;
    }
    return facts.flatMap(shape -> shape.find("Settings")).isPresent() ? SECOND : version;
  }

  /** The format that a release must know. */
  private static int leastToWrite(Sql sql) throws SQLException {
    return (int) sql.number("SELECT MAX(Version) FROM " + VERSION_TABLE);
  }

  /** The pipeline's row, from a warehouse that is ready for this release and this pipeline. */
  public static Published require(Sql sql, String feed) throws SQLException {
    return require(sql, feed, 1);
  }

  /** The same for what the first release did not have. */
  public static Published requireSecond(Sql sql, String feed) throws SQLException {
    return require(sql, feed, SECOND);
  }

  private static Published require(Sql sql, String feed, int least) throws SQLException {
    int format = of(sql);
    if (format < least) {
      throw notInitialized(format == 0 ? "the pipeline " + feed : "this release");
    }
    return new PipelineRow(sql, feed).read();
  }

  /** The statements that lead from a version to the current one, with {@code ${...}} for types. */
  public static List<String> migration(int from) {
    List<String> statements = new ArrayList<>();
    for (int version = from + 1; version <= CURRENT; version++) {
      statements.addAll(List.of(resource("format-" + version + ".sql").split(";\n")));
    }
    if (from == 0) {
      statements.add(recordVersion());
    }
    return statements;
  }

  /**
   * The statements, if any, that keep the first release from writing. Every job restarts once,
   * since only then does it look at the format.
   */
  public static List<String> barEarlierReleases(Sql sql) throws SQLException {
    return of(sql) == 0 || leastToWrite(sql) >= SECOND
        ? List.of()
        : List.of(recordVersion(), "UPDATE tidemark.Pipeline SET Run = 0");
  }

  private static String recordVersion() {
    return "INSERT INTO " + VERSION_TABLE + " (Version) VALUES (" + SECOND + ")";
  }

  /** A column that an earlier format lacks, from {@code SELECT *}. */
  static <T> @Nullable T added(ResultSet row, String column, Class<T> type) throws SQLException {
    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
      if (row.getMetaData().getColumnName(i).equalsIgnoreCase(column)) {
        return row.getObject(i, type);
      }
    }
    return null;
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(Format.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
