package io.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ErrorsTest {
  @Test
  void runningOutOfMemoryDoesNotExitLikeDrift() {
    StringWriter said = new StringWriter();

    assertThat(Errors.report(new OutOfMemoryError(), new PrintWriter(said), false)).isEqualTo(4);
    assertThat(said.toString()).contains("TIDEMARK_JAVA_OPTS=-Xmx");
  }
}
