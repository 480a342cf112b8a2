package io.tidemark.manual;

import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Follows the tutorial, and from its end each page that has steps or example facts. */
class ManualStepsTest {
  private static final Page TUTORIAL = new Page(Path.of("docs/tutorial.md"));

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  static List<Page> pages() throws IOException {
    return Page.all().stream()
        .filter(page -> Reader.hasStepsOn(page) && !page.equals(TUTORIAL))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void eachStepGivesWhatThePageShowsAndEachFactEqualsItsQuery(Page page, @TempDir Path folder) {
    Reader reader = new Reader(pipeline, folder);

    reader.follow(TUTORIAL);
    reader.follow(page);

    pipeline.stop();
    pipeline.cli("enable", "--apply").exitsWith(0);
    pipeline.init().start().awaitLoaded();
    pipeline.cli("verify").exitsWith(0);
  }
}
