package io.tidemark.warehouse.control;

import static io.tidemark.model.TidemarkException.notInitialized;
import static java.util.Objects.requireNonNull;

import io.tidemark.jdbc.Sql;
import io.tidemark.model.Changelog;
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
import org.jspecify.annotations.Nullable;

/**
 * The version of Tidemark's own tables. The resource {@code format-N.sql} leads from version N-1 to
 * N; a released one is never edited. Only {@code init} works on an older format, and migrates it.
 */
public final class Format {
  public static final int CURRENT = 3;

  private static final TableName VERSION_TABLE = new TableName("tidemark", "SchemaVersion");
  private static final TableName FACTS = new TableName("tidemark", "Fact");

  private Format() {}

  /** 0 for a warehouse that has none of our tables. */
  public static int of(Sql sql) throws SQLException {
    if (TableShape.locate(sql, VERSION_TABLE).isEmpty()) {
      return 0;
    }
    int version = (int) sql.number("SELECT MAX(Version) FROM " + VERSION_TABLE);
    if (version > CURRENT) {
      throw new TidemarkException(
          ErrorCode.NEWER_FORMAT,
          "The warehouse has format %s, and this release knows formats up to %s. Use a newer release."
              .formatted(version, CURRENT));
    }
    // Release 1.1 could migrate a warehouse to format 2 and leave its number at 1.
    return version == 1 && TableShape.of(sql, FACTS).find("Settings").isPresent() ? 2 : version;
  }

  /** Whether the warehouse has our tables. Fails if they have another format than the current. */
  public static boolean isInstalled(Sql sql) throws SQLException {
    int format = of(sql);
    if (format > 0 && format < CURRENT) {
      throw new TidemarkException(
          ErrorCode.OLDER_FORMAT,
          "The warehouse has format %s, and this release needs format %s. Stop its jobs, and run `tidemark init`, which migrates it. %s"
              .formatted(format, CURRENT, Changelog.step("Migrate the warehouse")));
    }
    return format > 0;
  }

  /** The pipeline's row, from a warehouse that is ready for this release and this pipeline. */
  public static Published require(Sql sql, String feed) throws SQLException {
    if (!isInstalled(sql)) {
      throw notInitialized("the pipeline " + feed);
    }
    return new PipelineRow(sql, feed).read();
  }

  /** The statements that lead from a version to the current one, with {@code ${...}} for types. */
  public static List<String> migration(int from) {
    List<String> statements = new ArrayList<>();
    for (int version = from + 1; version <= CURRENT; version++) {
      statements.addAll(List.of(resource("format-" + version + ".sql").split(";\n")));
    }
    if (from < CURRENT) {
      statements.add("INSERT INTO " + VERSION_TABLE + " (Version) VALUES (" + CURRENT + ")");
    }
    return statements;
  }

  /**
   * Reads a column that a later format has added, or returns null if the row lacks it. {@code init}
   * reads an older warehouse as it is, since it works out its whole script before anything is
   * migrated.
   */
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
