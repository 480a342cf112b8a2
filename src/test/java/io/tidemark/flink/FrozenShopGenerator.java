package io.tidemark.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Releases;
import io.tidemark.testing.TestLogin;
import io.tidemark.testing.TestPipeline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Has the real program of each release follow {@link FrozenShop}, and dumps its warehouse unless
 * there is a dump already. It needs {@code .ci/install-releases}, and {@code pg_dump} on the path.
 */
class FrozenShopGenerator {
  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();
  @TempDir Path scratch;

  private final List<Process> processes = new ArrayList<>();
  private int format;

  @ParameterizedTest
  @MethodSource("io.tidemark.testing.Releases#formats")
  void freeze(int ofFormat) throws Exception {
    format = ofFormat;
    if (Files.exists(FrozenShop.dump(format))) {
      return;
    }
    String yaml = FrozenShop.yaml(format);
    FrozenShop.createTables(pipeline.source);
    pipeline.source.execute(FrozenShop.HISTORY.get(0));
    Process job = initAndRun(yaml.replace(FrozenShop.AFTER_THE_EDIT, FrozenShop.BEFORE_THE_EDIT));
    pipeline.source.execute(FrozenShop.HISTORY.get(1));
    pipeline.awaitPublished();
    if (format > 1) {
      stop(job);
      job = initAndRun(yaml);
      for (FrozenShop.Fact fact : FrozenShop.facts(format)) {
        if (fact.closedBy() != null) {
          run(
              "close",
              "--fact=" + fact.name(),
              "--dimension=" + fact.closedBy(),
              "--before=" + FrozenShop.BOUND);
        }
      }
    }
    pipeline.source.execute(FrozenShop.HISTORY.get(2));
    pipeline.awaitPublished();
    run("verify");
    stop(job);
    Files.createDirectories(FrozenShop.dump(format).getParent());
    Files.write(FrozenShop.dump(format), FrozenFormatGenerator.dump(pipeline, scratch));
  }

  private Process initAndRun(String yaml) throws Exception {
    pipeline.define(yaml);
    run("init");
    Process job = start("run");
    pipeline.awaitLoaded();
    return job;
  }

  private void run(String... arguments) throws Exception {
    assertThat(start(arguments).waitFor()).isZero();
  }

  private Process start(String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, Releases.home(format).resolve("bin/tidemark").toString());
    command.add("--pipeline=" + pipeline.file());
    Process process =
        TestLogin.passOn(new ProcessBuilder(command))
            .directory(scratch.toFile())
            .inheritIO()
            .start();
    processes.add(process);
    return process;
  }

  private static void stop(Process process) {
    process.destroy();
    process.onExit().join();
  }

  @AfterEach
  void stopAll() {
    processes.forEach(FrozenShopGenerator::stop);
  }
}
