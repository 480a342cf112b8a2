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
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The version of Tidemark's own tables. The resource {@code format-N.sql} leads from version N-1 to
 * N; a released one is never edited.
 */
public final class Format {
  private static final int CURRENT = 1;
  private static final TableName VERSION_TABLE = new TableName("tidemark", "SchemaVersion");

  private Format() {}

  /** 0 for a warehouse that has none of our tables. */
  public static int of(Sql sql) throws SQLException {
    if (TableShape.find(sql, VERSION_TABLE).isEmpty()) {
      return 0;
    }
    int version = (int) sql.number("SELECT MAX(Version) FROM " + VERSION_TABLE);
    if (version > CURRENT) {
      throw new TidemarkException(
          ErrorCode.NEWER_FORMAT,
          "The warehouse has format %s, and this release knows formats up to %s. Use a newer release."
              .formatted(version, CURRENT));
    }
    return version;
  }

  /** The pipeline's row, from a warehouse that is ready for this release and this pipeline. */
  public static Published require(Sql sql, String pipeline) throws SQLException {
    if (of(sql) < CURRENT) {
      throw notInitialized("the pipeline " + pipeline);
    }
    return new PipelineRow(sql, pipeline).read();
  }

  /** The statements that lead from a version to the current one, with {@code ${...}} for types. */
  public static List<String> migration(int from) {
    List<String> statements = new ArrayList<>();
    for (int version = from + 1; version <= CURRENT; version++) {
      statements.addAll(List.of(resource("format-" + version + ".sql").split(";\n")));
      statements.add("INSERT INTO " + VERSION_TABLE + " (Version) VALUES (" + version + ")");
    }
    return statements;
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(Format.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
