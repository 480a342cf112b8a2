package io.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.flink.TidemarkJob;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the deploy scripts read. */
class DeployScriptContractTest {
  private static final String OWN_ERROR = "io.tidemark.model.TidemarkException: ";

  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void resyncPrintsNothingUnlessItHasMadeTheRequest() {
    assertThat(pipeline.cli("resync", "--wait").exitsWith(1).out()).isEmpty();
  }

  @Test
  void theLastLineOfAResyncIsItsOutcome() {
    pipeline.init().start().awaitPublished();

    assertThat(pipeline.cli("resync", "--wait").exitsWith(0).out().lines())
        .last()
        .asString()
        .contains("is done. Nothing differed");
  }

  @Test
  void theJobsErrorsStartWithTheirClassAndCode() {
    assertThatThrownBy(() -> dryRun(pipeline.file() + ".missing"))
        .asString()
        .startsWith(OWN_ERROR + "[BAD_PIPELINE]");
    assertThatThrownBy(() -> dryRun(pipeline.file().toString()))
        .asString()
        .startsWith(OWN_ERROR + "[BAD_FLINK_SETTINGS]");
  }

  @Test
  void aDryRunNamesTheJob() throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream usual = System.out;
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      FlinkRun.begin();
      dryRun(pipeline.file().toString());
    } finally {
      FlinkRun.end();
      System.setOut(usual);
    }

    assertThat(printed.toString(UTF_8).lines()).contains("Job name: tidemark sales");
  }

  private static void dryRun(String file) throws Exception {
    TidemarkJob.main(new String[] {"--pipeline=" + file, "--dry-run"});
  }

  /** Gives a main method an environment with checkpoints, as {@code flink run} does. */
  private static final class FlinkRun extends StreamExecutionEnvironment {
    static void begin() {
      initializeContextEnvironment(
          settings -> new StreamExecutionEnvironment(settings).enableCheckpointing(500));
    }

    static void end() {
      resetContextEnvironment();
    }
  }
}
