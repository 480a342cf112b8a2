package io.tidemark.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.tidemark.config.PipelineFile;
import io.tidemark.testing.Sales;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.runtime.jobgraph.jsonplan.JsonPlanGenerator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The job graph, as a cluster's client builds it: without touching a database. */
class TopologyTest {
  private static final String CHECKPOINTS = "execution.checkpointing.";
  private static final String URL = "url: jdbc:sqlserver://source.invalid;databaseName=Sales\n";
  private static final String SOURCE = "source:\n  " + URL;
  private static final String SOURCES = "sources:\n  north:\n    " + URL;
  private static final String WHEN_STAGED = "tuning: {publish: when-staged}\n";

  @TempDir Path directory;

  @Test
  void everyOperatorHasTheUidThatSavepointsKnowItBy() throws IOException {
    assertThat(graph(Map.of(CHECKPOINTS + "interval", "1s")).getStreamNodes())
        .extracting(StreamNode::getTransformationUID)
        .containsExactlyInAnyOrder(
            "source", "net", "sink", "sink: collect", "Sink Committer: sink");
  }

  @Test
  void nothingIsLeftToKryoEvenWhereTheClusterAllowsIt() throws IOException {
    StreamGraph graph =
        graph(Map.of(CHECKPOINTS + "interval", "1s", PipelineOptions.GENERIC_TYPES.key(), "true"));

    assertThat(graph.getExecutionConfig().getSerializerConfig().hasGenericTypesDisabled()).isTrue();
    assertThat(graph.getStreamNodes())
        .<TypeSerializer<?>>extracting(StreamNode::getTypeSerializerOut)
        .filteredOn(Objects::nonNull)
        .hasSize(5)
        .noneMatch(serializer -> serializer.getClass().getName().matches(".*(Kryo|Pojo).*"));
  }

  @ParameterizedTest
  @CsvSource({
    "execution.checkpointing.unaligned.enabled, true, unaligned.enabled to false",
    "execution.checkpointing.unaligned, true, unaligned.enabled to false",
    "execution.checkpointing.mode, AT_LEAST_ONCE, mode to EXACTLY_ONCE",
    "execution.runtime-mode, BATCH, runtime-mode to STREAMING"
  })
  void checkpointsMustBeAlignedAndExactlyOnce(String key, String value, String fix) {
    assertThatThrownBy(() -> graph(Map.of(CHECKPOINTS + "interval", "1s", key, value)))
        .hasMessageContainingAll("BAD_FLINK_SETTINGS", fix);
  }

  @Test
  void checkpointsMustBeOn() {
    assertThatThrownBy(() -> graph(Map.of()))
        .hasMessageContainingAll("BAD_FLINK_SETTINGS", CHECKPOINTS + "interval");
  }

  @Test
  void onlyAJobWithSourcesHasTheWordsThatTheDeployScriptsLookFor() throws IOException {
    assertThat(plan(SOURCES)).contains("Stage and publish");
    assertThat(plan(SOURCE)).doesNotContain("Stage and publish");
    assertThat(plan(SOURCE + WHEN_STAGED)).doesNotContain("Stage and publish");
  }

  @Test
  void theSinkNetsOneSourceOnAllSlotsAndSeveralSourcesAreReadOnAll() throws IOException {
    Map<String, String> settings =
        Map.of(CHECKPOINTS + "interval", "1s", "parallelism.default", "3");

    assertThat(graph(settings).getStreamNodes())
        .extracting(StreamNode::getTransformationUID, StreamNode::getParallelism)
        .contains(tuple("source", 1), tuple("net", 3), tuple("sink", 3));
    assertThat(graph(settings, SOURCES).getStreamNodes())
        .extracting(StreamNode::getTransformationUID, StreamNode::getParallelism)
        .contains(tuple("source", 3));
  }

  /** As Flink's REST API gives it. */
  private String plan(String source) throws IOException {
    return JsonPlanGenerator.generatePlan(
            graph(Map.of(CHECKPOINTS + "interval", "1s"), source).getJobGraph())
        .toString();
  }

  private StreamGraph graph(Map<String, String> settings) throws IOException {
    return graph(settings, SOURCE);
  }

  private StreamGraph graph(Map<String, String> settings, String source) throws IOException {
    String yaml =
        """
        name: sales
        warehouse: {url: "jdbc:postgresql://warehouse.invalid/facts"}
        """;
    Path file = Files.writeString(directory.resolve("pipeline.yaml"), yaml + source + Sales.FACT);
    StreamExecutionEnvironment env =
        new StreamExecutionEnvironment(Configuration.fromMap(settings));
    Topology.build(env, PipelineFile.read(file), false);
    return env.getStreamGraph();
  }
}
