package io.tidemark.flink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.model.Lsn;
import io.tidemark.testing.Gate;
import io.tidemark.testing.Leftovers;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import io.tidemark.warehouse.control.Format;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What earlier releases stored still opens whole. {@link FrozenFormatGenerator} made the files. */
class FrozenFormatTest {
  static IntStream versions() {
    return IntStream.rangeClosed(1, Format.CURRENT);
  }

  /**
   * A migration ends the run, so a restored job skips its committable and reads that range again.
   * This undoes that, to show that the committable still means what it meant.
   */
  static void initAndKeepTheRun(TestPipeline pipeline) {
    String run = pipeline.warehouse.value("SELECT Run FROM tidemark.Pipeline");
    pipeline.init().warehouse.execute("UPDATE tidemark.Pipeline SET Run = " + run);
  }

  @ParameterizedTest
  @MethodSource("versions")
  void storedBytesMeanWhatTheyMeant(int version) throws IOException {
    Properties stored = new Properties();
    try (InputStream in = Files.newInputStream(file(version, FrozenFormat.CODECS))) {
      stored.load(in);
    }

    // The bytes have a version of their own, which the first release did not note here.
    int ofBytes = Integer.parseInt(stored.getProperty("version", "1"));
    for (FrozenFormat.Sample<?> sample : FrozenFormat.samples()) {
      if (sample.since() > version) {
        continue;
      }
      byte[] bytes = HexFormat.of().parseHex(stored.getProperty(sample.name()));
      assertThat(sample.reread(ofBytes, bytes)).as(sample.name()).isEqualTo(sample.bytes());
      if (ofBytes == Codec.VERSION) {
        assertThat(sample.bytes()).as("a change needs a new version").isEqualTo(bytes);
      }
    }
  }

  @Test
  void aNewerFormatIsRefused() {
    for (FrozenFormat.Sample<?> sample : FrozenFormat.samples()) {
      assertThatThrownBy(() -> sample.reread(Codec.VERSION + 1, sample.bytes()))
          .hasMessageContaining("Use a newer release");
    }
  }

  /**
   * The source here has the same rows under other LSNs, as a restored one would. So the job is
   * looked at before its source begins, and then goes on through a resync.
   */
  @ParameterizedTest
  @MethodSource("versions")
  void aSavepointAndItsWarehouseAreRestored(int version, @TempDir Path savepoints)
      throws Exception {
    try (TestPipeline pipeline = Sales.pipeline();
        Gate gate = new Gate(pipeline, FrozenFormat.FACTS)) {
      gate.open();
      pipeline.source.execute(FrozenFormat.PUBLISHED, FrozenFormat.STAGED, FrozenFormat.OPEN);
      pipeline.warehouse.execute(Files.readString(file(version, FrozenFormat.WAREHOUSE)));
      initAndKeepTheRun(pipeline);
      assertThat(facts(pipeline)).containsExactly("load|1001|2|199.98");
      Jobs jobs = new Jobs(pipeline);
      jobs.checkpointByHand();
      String savepoint = file(version, FrozenFormat.SAVEPOINT).toUri().toString();

      jobs.from(savepoint).parallelism(3).start();

      Path stateNow = Path.of(URI.create(jobs.savepoint(savepoints))).resolve("_metadata");
      assertThat(facts(pipeline))
          .as("the committable, published")
          .containsExactly("load|1001|2|199.98", "increment|1001|0|-20", "increment|1002|1|5");
      assertThat(Files.readAllBytes(stateNow))
          .as("the open window and the source's mark, read and written again")
          .containsSequence(FrozenFormat.openRow())
          .containsSequence(Lsn.parse(pipeline.mark()).bytes());

      pipeline.cli("resync").exitsWith(0);
      jobs.checkpointUntil(() -> assertThat(facts(pipeline)).hasSizeGreaterThan(3));
      pipeline.source.execute("DELETE FROM " + Sales.TABLE + " WHERE ID = 1");
      jobs.checkpointUntil(() -> assertThat(facts(pipeline)).hasSizeGreaterThan(4));

      assertThat(facts(pipeline))
          .hasSize(5)
          .endsWith("resync|1003|7|70.0007", "increment|1001|-2|-179.98");
      assertThat(jobs.restarts()).isZero();
      Leftovers.assertNone(pipeline);
    }
  }

  /** A lane's run begins at once, so the resync is asked for first. */
  @ParameterizedTest
  @MethodSource("versions")
  void aSavepointOfTheSinkStartsALaneAndItsWindowsAreEmptied(int version, @TempDir Path savepoints)
      throws Exception {
    try (TestPipeline pipeline = Sales.pipeline();
        Gate gate = new Gate(pipeline, FrozenFormat.FACTS)) {
      gate.open();
      pipeline.source.execute(FrozenFormat.PUBLISHED, FrozenFormat.STAGED, FrozenFormat.OPEN);
      pipeline.warehouse.execute(Files.readString(file(version, FrozenFormat.WAREHOUSE)));
      initAndKeepTheRun(pipeline.tune("publish", "when-staged"));
      pipeline.cli("resync").exitsWith(0);
      Jobs jobs = new Jobs(pipeline);

      jobs.from(file(version, FrozenFormat.SAVEPOINT).toUri().toString()).parallelism(3).start();

      pipeline.eventually(() -> assertThat(facts(pipeline)).contains("resync|1003|7|70.0007"));
      pipeline.assertSame(Sales.totals(Sales.TABLE), Sales.totals(Sales.FACT_TABLE));
      pipeline.assertAuditAgrees(Sales.FACT_TABLE, "fact.Notes");
      Path stateNow = Path.of(URI.create(jobs.savepoint(savepoints))).resolve("_metadata");
      assertThat(new String(Files.readAllBytes(stateNow), ISO_8859_1))
          .doesNotContain(new String(FrozenFormat.openRow(), ISO_8859_1));
      assertThat(jobs.restarts()).isZero();
    }
  }

  private static List<String> facts(TestPipeline pipeline) {
    return pipeline.warehouse.rows(
        "SELECT Kind, ProductID, Quantity, Revenue FROM fact.SalesDetail"
            + " JOIN tidemark.Publish USING (AuditID) ORDER BY AuditID, ProductID");
  }

  static Path file(int version, String name) {
    return FrozenFormat.ROOT.resolve(version + "/" + name);
  }
}
