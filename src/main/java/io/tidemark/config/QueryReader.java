package io.tidemark.config;

import io.tidemark.sql.Names;
import io.tidemark.sql.QueryText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a fact's {@code query}, {@code query-file} or {@code view}. */
final class QueryReader {
  private static final int MAX_BYTES = 1024 * 1024;
  private static final Pattern SELECT = Pattern.compile("(?i)\\bSELECT\\b");

  private QueryReader() {}

  /** Empty if the fact has none of these keys. A {@code kept} copy is read in place of a file. */
  static Optional<QueryText> read(Section fact, Optional<Path> kept) {
    Optional<QueryText> query =
        fact.optional("query")
            .map(QueryReader::inline)
            .or(() -> fact.optional("query-file").map(value -> file(value, kept)))
            .or(() -> fact.optional("view").map(QueryReader::view));
    if (query.isPresent()) {
      String own =
          Stream.of("query", "query-file", "view")
              .filter(key -> fact.optional(key).isPresent())
              .findFirst()
              .orElseThrow();
      for (String key : FactReader.KEYS) {
        if (!List.of("table", own, "key", "current", "renamed", "dropped").contains(key)
            && fact.optional(key).isPresent()) {
          throw fact.required(key)
              .refuse(
                  "A fact with `%s` has no `%s`: the query says it all. Remove one of them."
                      .formatted(own, key));
        }
      }
    }
    return query;
  }

  private static QueryText view(YamlValue value) {
    return QueryText.ofView(
        value.as(Names::table), "The view at line %s of %s".formatted(value.line(), value.file()));
  }

  private static QueryText inline(YamlValue value) {
    if (value.isFolded() && value.text().contains("--")) {
      throw value.refuse(
          "YAML joins the lines of `query`, so its -- comment would hide the rest. Start the value"
              + " with |.");
    }
    return new QueryText(
        value.text(), "The query at line %s of %s".formatted(value.line(), value.file()));
  }

  private static QueryText file(YamlValue value, Optional<Path> kept) {
    Path path = value.as(value.file()::resolveSibling);
    try (InputStream in = Files.newInputStream(kept.orElse(path))) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw value.refuse(path + " is larger than 1 MiB. Name a file with one SELECT.");
      }
      String text = YamlFile.decode(path, bytes);
      // Messages quote the query, and another file may hold a secret.
      if (!SELECT.matcher(text).find()) {
        throw value.refuse(path + " has no SELECT. Name the file that has the query.");
      }
      return new QueryText(text, path.toString());
    } catch (NoSuchFileException e) {
      throw value.refuse(
          "There is no file "
              + path
              + ". A relative `query-file` starts at the pipeline file's folder.");
    } catch (IOException e) {
      throw value.refuse(
          path + " cannot be read (" + e + "). Name a file that this user may read.");
    }
  }
}
