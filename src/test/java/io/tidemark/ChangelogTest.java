package io.tidemark;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Manual;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChangelogTest {
  private static final Pattern CALL =
      Pattern.compile("Changelog\\.step\\(\\s*(?:\"([^\"]+)\"\\))?");

  @Test
  void everyStepThatAMessageNamesIsAHeading() throws IOException {
    List<String> named;
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      named =
          files
              .filter(Files::isRegularFile)
              .flatMap(file -> CALL.matcher(Manual.file(file.toString())).results())
              .map(call -> "### " + call.group(1))
              .toList();
    }

    assertThat(named).isNotEmpty().isSubsetOf(Manual.file("CHANGELOG.md").lines().toList());
  }
}
