package io.tidemark.testing;

import io.tidemark.config.Endpoint;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs {@code tidemark new} on a test's databases. */
public record Drafts(TestPipeline pipeline, Path file) {
  public Cli run(String table, String... more) {
    List<String> arguments = new ArrayList<>(List.of("new", table, "-f", file.toString()));
    for (Endpoint end : List.of(pipeline.config().source(), pipeline.config().warehouse())) {
      arguments.addAll(List.of("--" + end.role(), end.url()));
      if (end.passwordFile() != null) {
        arguments.addAll(List.of("--" + end.role() + "-password-file", end.passwordFile()));
      }
    }
    arguments.addAll(List.of(more));
    return Cli.run(arguments.toArray(String[]::new));
  }

  /** Makes the drafted fact the pipeline's, and returns its text. */
  public String define(String table) {
    run(table).exitsWith(0);
    String facts = "facts:" + Manual.file(file.toString()).split("\nfacts:", 2)[1];
    pipeline.define(facts);
    return facts;
  }
}
