package io.tidemark.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.config.PipelineConfig;
import io.tidemark.config.PipelineFile;
import io.tidemark.config.Tuning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/** The manifests cannot run in a test, so they are held to the files that do. */
class ManifestsTest {
  @Test
  void theFlinkDeploymentHasTheSettingsThatTheClusterSuiteRunsWith() throws IOException {
    Map<String, String> deployed =
        settings(yaml("deploy/kubernetes/flink-deployment.yaml").at("/spec/flinkConfiguration"));
    deployed.keySet().removeIf(key -> key.matches("kubernetes.*|high-availability.type|.*\\.port"));

    assertThat(deployed.remove("execution.checkpointing.interval")).isEqualTo("10s");
    assertThat(PipelineFile.read(Path.of("deploy/kubernetes/pipeline.yaml")).tuning().publish())
        .as("what keeps facts fresh between such checkpoints")
        .isEqualTo(Tuning.Publish.WHEN_STAGED);
    assertThat(settings(yaml("flink-conf/config.yaml"))).containsAllEntriesOf(deployed);
  }

  @Test
  void theComposeFileGivesItsTaskManagerThePasswordsThatItsPipelineNames() throws IOException {
    PipelineConfig config = PipelineFile.read(Path.of("deploy/docker/pipeline.yaml"));

    assertThat(settings(yaml("deploy/docker/compose.yaml").at("/services/taskmanager/environment")))
        .containsKeys(config.source().passwordEnv(), config.warehouse().passwordEnv());
  }

  @Test
  void theKustomizationAsksForThePasswordsThatItsPipelineNames() throws IOException {
    PipelineConfig config = PipelineFile.read(Path.of("deploy/kubernetes/pipeline.yaml"));

    assertThat(Files.readString(Path.of("deploy/kubernetes/kustomization.yaml")))
        .contains(config.source().passwordEnv() + "=", config.warehouse().passwordEnv() + "=");
  }

  private static JsonNode yaml(String file) throws IOException {
    Object document = new Yaml().load(Files.readString(Path.of(file)));
    return new ObjectMapper().valueToTree(document);
  }

  private static Map<String, String> settings(JsonNode mapping) {
    Map<String, String> settings = new TreeMap<>();
    mapping.forEachEntry((key, value) -> settings.put(key, value.asText()));
    return settings;
  }
}
