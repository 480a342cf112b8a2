package io.tidemark.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The queries that belong to a copy of a pipeline file. They lie beside it, so that the copy means
 * the same after a {@code query-file} has been edited.
 */
public final class QueryCopies {
  private QueryCopies() {}

  /**
   * Saves each query beside the copy, unless it is there already. {@code config} must have been
   * read from that copy.
   */
  public static void keep(PipelineConfig config, Path copy) throws IOException {
    List<FactConfig> facts = config.first().facts();
    for (int i = 0; i < facts.size(); i++) {
      if (!facts.get(i).query().isShorthand() && !Files.exists(of(copy, i))) {
        Files.writeString(of(copy, i), facts.get(i).query().text());
      }
    }
  }

  static Path of(Path copy, int fact) {
    return copy.resolveSibling(copy.getFileName() + "." + fact + ".sql");
  }
}
