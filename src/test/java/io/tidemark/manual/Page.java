package io.tidemark.manual;

import io.tidemark.testing.Manual;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page of the manual. */
record Page(Path path) {
  private static final Pattern BLOCK = Pattern.compile("(?sm)^```(.*?)\n(.*?)^```");

  /** A fenced block, with the words after its opening fence. */
  record Block(String kind, String text) {}

  static List<Page> all() throws IOException {
    try (Stream<Path> docs = Files.list(Path.of("docs"))) {
      return Stream.concat(Stream.of(Path.of("README.md"), Path.of("CHANGELOG.md")), docs.sorted())
          .filter(file -> file.toString().endsWith(".md"))
          .map(Page::new)
          .toList();
    }
  }

  List<Block> blocks() {
    return BLOCK
        .matcher(Manual.file(path.toString()))
        .results()
        .map(block -> new Block(block.group(1), block.group(2)))
        .toList();
  }

  /** The page without its fenced blocks. */
  String prose() {
    return BLOCK.matcher(Manual.file(path.toString())).replaceAll("");
  }

  /** The names by which links reach the headings, as GitHub makes them. */
  List<String> anchors() {
    return prose()
        .lines()
        .filter(line -> line.matches("#+ .*"))
        .map(line -> line.replaceFirst("#+ ", "").toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  /** Splits a command as a shell would, as far as the manual's commands need. */
  static List<String> words(String command) {
    return Pattern.compile("'([^']*)'|\\S+")
        .matcher(command.replaceFirst(" +[#&].*", ""))
        .results()
        .map(word -> word.group(1) == null ? word.group() : word.group(1))
        .toList();
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
