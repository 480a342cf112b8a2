package io.tidemark.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FaultPointsTest {
  private static final Pattern NAME = Pattern.compile("/\\* tidemark:\\S* \\*/");

  @Test
  void theProductAndTheTestsKnowTheSameNames() throws IOException {
    Set<String> inProduct = new HashSet<>();
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        NAME.matcher(Files.readString(file))
            .results()
            .map(MatchResult::group)
            .forEach(inProduct::add);
      }
    }

    assertThat(inProduct)
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(StatementName.values()).map(StatementName::comment).toList());
  }

  @Test
  void aFaultThatNeverHappensFailsItsTest() {
    try (TestPipeline pipeline = TestPipeline.create()) {
      TcpProxy proxy = new TcpProxy(pipeline.warehouse);
      assertThat(proxy.cutAt(StatementName.ADVANCE_MARK)).isNotDone();

      assertThatThrownBy(proxy::close)
          .isInstanceOf(AssertionError.class)
          .hasMessageContaining("CUT at ADVANCE_MARK");
    }
  }
}
