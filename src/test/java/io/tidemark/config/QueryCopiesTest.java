package io.tidemark.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** deploy/upgrade falls back to a copy of the pipeline file, whose query files may have changed. */
class QueryCopiesTest {
  @Test
  void aCopyKeepsTheQueriesThatItWasFirstReadWith(@TempDir Path own, @TempDir Path version)
      throws IOException {
    Path file =
        Files.writeString(
            own.resolve("pipeline.yaml"),
            """
            name: sales
            source: {url: "jdbc:postgresql://localhost/source"}
            warehouse: {url: "jdbc:postgresql://localhost/warehouse"}
            facts:
              - {table: fact.A, query-file: a.sql}
              - {table: fact.B, query-file: b.sql}
            """);
    List<String> first = List.of("SELECT COUNT(*) AS Größe FROM a", "SELECT COUNT(*) AS N FROM b");
    Files.writeString(own.resolve("a.sql"), first.get(0));
    Files.writeString(own.resolve("b.sql"), first.get(1));
    Path copy = Files.copy(file, version.resolve("pipeline.yaml"));
    QueryCopies.keep(PipelineFile.read(file, copy), copy);

    Files.writeString(own.resolve("a.sql"), first.get(1));
    assertThat(queries(PipelineFile.read(file))).containsExactly(first.get(1), first.get(1));
    Files.delete(own.resolve("b.sql"));
    assertThat(queries(PipelineFile.read(file, copy))).isEqualTo(first);
  }

  private static List<String> queries(PipelineConfig config) {
    return config.first().facts().stream().map(fact -> fact.query().text()).toList();
  }
}
