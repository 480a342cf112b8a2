package io.tidemark.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.manual.Page.Block;
import io.tidemark.testing.Cli;
import io.tidemark.testing.Manual;
import io.tidemark.testing.Scripts;
import io.tidemark.testing.TestPipeline;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Does what a page tells its reader to do, and holds the output against the page. A block's kind
 * says what to do with it; docs/development.md lists the kinds.
 */
final class Reader {
  private static final String FILE = "sql file=";
  private static final String ANYTHING = "...";

  private final TestPipeline pipeline;
  private final Path folder;
  private final Map<String, String> scripts = new HashMap<>();
  private final Map<String, String> facts = new LinkedHashMap<>();

  Reader(TestPipeline pipeline, Path folder) {
    this.pipeline = pipeline;
    this.folder = folder;
  }

  static boolean hasStepsOn(Page page) {
    return page.blocks().stream()
        .anyMatch(block -> block.kind().matches("console|yaml fact|sql source"));
  }

  void follow(Page page) {
    for (Block block : page.blocks()) {
      if (block.kind().startsWith(FILE)) {
        scripts.put(block.kind().substring(FILE.length()), block.text());
      } else if (block.kind().equals("yaml fact")) {
        put(block.text());
      } else if (block.kind().equals("sql source")) {
        pipeline.source.execute(block.text().split("(?<=;)\\s*(--.*)?\n"));
      } else if (block.kind().equals("console")) {
        Stream.of(block.text().replace("\\\n", "").split("(?m)^(?=\\$ |\\^C)")).forEach(this::type);
      }
    }
  }

  /** Adds these facts to the pipeline file, in place of any with the same table. */
  private void put(String entries) {
    for (String entry : entries.split("(?m)^(?=  - table:)", -1)) {
      facts.put(entry.lines().findFirst().orElseThrow(), entry);
    }
    pipeline.define("facts:\n" + String.join("", facts.values()));
  }

  private void type(String commandAndOutput) {
    String[] parts = commandAndOutput.split("\n", 2);
    if (parts[0].equals("^C")) {
      pipeline.stop();
      return;
    }
    List<String> words = Page.words(parts[0]);
    assertThat(words).startsWith("$", "tidemark");
    assertThat(run(words.subList(2, words.size()), parts[1]).stripTrailing() + "\n")
        .as(parts[0])
        .matches(patternOf(parts[1]));
  }

  /** The sandbox and the job are the test's own, so their two commands start no process. */
  private String run(List<String> arguments, String expected) {
    switch (arguments.get(0)) {
      case "sandbox" -> {
        assertThat(arguments.get(1)).isEqualTo("--load");
        return load(arguments.get(2));
      }
      case "run" -> {
        pipeline.start();
        pipeline.eventually(
            () ->
                assertThat(pipeline.warehouse.count("tidemark.Resync WHERE DoneAt IS NULL"))
                    .isZero());
        pipeline.awaitLoaded();
        return "";
      }
      case "new" -> {
        return draft(arguments);
      }
      default -> {
        // A command is meant to fail if the page shows an error code or a problem.
        int exitCode = expected.startsWith("[") || expected.contains("\nproblem ") ? 1 : 0;
        Cli done = pipeline.cli(arguments.toArray(String[]::new)).exitsWith(exitCode);
        return done.out() + done.err();
      }
    }
  }

  private String load(String name) {
    String script = scripts.containsKey(name) ? scripts.get(name) : Manual.file(name);
    String report = Scripts.load(pipeline.source, script).orElseThrow().summary(name);
    if (pipeline.job() != null) {
      pipeline.awaitPublished();
    } else if (!facts.isEmpty()) {
      pipeline.awaitCaptured();
    }
    return report;
  }

  private String draft(List<String> arguments) {
    Path file = folder.resolve("pipeline.yaml");
    Stream<String> own =
        arguments.stream()
            .map(word -> word.endsWith("/source") ? pipeline.source.urlWithoutUser() : word)
            .map(word -> word.endsWith("/warehouse") ? pipeline.warehouse.urlWithoutUser() : word);
    Cli done =
        Cli.run(Stream.concat(own, Stream.of("-f", file.toString())).toArray(String[]::new))
            .exitsWith(0);
    put(Manual.file(file.toString()).split("(?m)^facts:\n", 2)[1]);
    return done.out() + done.err();
  }

  /** Three dots stand for any text: on a line of their own for any lines, or for none. */
  private static String patternOf(String output) {
    return output.isEmpty()
        ? "\n"
        : output
            .lines()
            .map(
                line ->
                    line.equals(ANYTHING)
                        ? "(?s:.*)"
                        : Pattern.quote(line).replace(ANYTHING, "\\E.*\\Q") + "\n")
            .collect(joining());
  }
}
