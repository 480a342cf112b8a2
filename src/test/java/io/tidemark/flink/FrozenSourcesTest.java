package io.tidemark.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.config.FeedConfig;
import io.tidemark.testing.Regions;
import io.tidemark.testing.TestPipeline;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a release stored of several sources, a query, a table of totals and a close goes on. */
class FrozenSourcesTest {
  private static final String CLOSED = "Current WHERE SaleDate < '2023-01-01'";

  @RegisterExtension
  final TestPipeline pipeline = TestPipeline.create().onFlink().define(Regions.FACTS);

  @RegisterExtension final Regions regions = new Regions(() -> pipeline).add("north", "south");

  static IntStream versions() {
    return FrozenFormatTest.versions().skip(1);
  }

  @ParameterizedTest
  @MethodSource("versions")
  void theyGoOnFromASavepoint(int version) throws Exception {
    List<String> atClose = regions.daily("north", "south");
    regions.db("south").execute(FrozenFormat.SOURCES_SET_ASIDE);
    pipeline.warehouse.execute(
        Files.readString(
            FrozenFormatTest.file(version, FrozenFormat.SOURCES + FrozenFormat.WAREHOUSE)));
    for (FeedConfig source : pipeline.read().feeds()) {
      FrozenFormat.moveMarkTo(regions.db(source.sourceName()), source, pipeline);
    }
    String close =
        pipeline.warehouse.value("SELECT MAX(AuditID) FROM tidemark.Publish WHERE Kind = 'close'");

    String savepoint =
        FrozenFormatTest.file(version, FrozenFormat.SOURCES + FrozenFormat.SAVEPOINT)
            .toUri()
            .toString();
    new Jobs(pipeline).from(savepoint).parallelism(3).init().start();
    pipeline.eventually(
        () -> assertThat(pipeline.warehouse.count("tidemark.Fact WHERE State <> 'LIVE'")).isZero());
    regions.change("north", "south");

    assertThat(regions.shown(CLOSED))
        .isEqualTo(atClose.stream().filter(row -> row.startsWith("2022")).toList());
    assertThat(regions.shown("AsOfAudit(" + close + ")")).isEqualTo(atClose);
    assertThat(pipeline.cli("verify").exitsWith(1).out())
        .contains("late correction")
        .doesNotContain("differs");
    pipeline.cli("reopen", "--fact", "Daily", "--apply", "--allow-purge").exitsWith(0);
    regions.assertMatch("north", "south");
    pipeline.cli("verify").exitsWith(0);
    assertThat(pipeline.warehouse.count("tidemark.Publish WHERE Kind IN ('load', 'resync')"))
        .as("each source's load, and the new version for sums that format 2 never left NULL")
        .isEqualTo(version == 2 ? 4 : 2);
  }
}
