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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/** The manifests cannot run in a test, so they are held to the files that do. */
class ManifestsTest {
  private static final List<String> PODS =
      List.of("/jobManager/podTemplate/spec", "/taskManager/podTemplate/spec");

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

  /** Flink's images differ in the user that they start as. */
  @Test
  void theImageIsBuiltAsRootAndRunsAsThePodsUser() throws IOException {
    List<String> steps =
        Files.readAllLines(Path.of("deploy/docker/Dockerfile")).stream()
            .filter(line -> line.matches("(USER|RUN) .*"))
            .toList();
    JsonNode security = deployment().at("/podTemplate/spec/securityContext");

    assertThat(steps)
        .startsWith("USER root")
        .endsWith("USER " + security.get("runAsUser") + ":" + security.get("fsGroup"))
        .filteredOn(step -> step.startsWith("USER"))
        .hasSize(2);
  }

  @Test
  void theImageComposeAndTheOperatorAgreeOnFlinksVersion() throws IOException {
    String version = deployment().get("flinkVersion").asText().substring(1).replace('_', '.');

    assertThat(Files.readAllLines(Path.of("deploy/docker/Dockerfile")))
        .contains("ARG FLINK_VERSION=" + version);
    assertThat(settings(yaml("deploy/docker/compose.yaml").at("/services/jobmanager/build/args")))
        .containsEntry("FLINK_VERSION", "${FLINK_VERSION:-" + version + "}");
  }

  @Test
  void composePublishesMetricsWherePrometheusLooks() throws IOException {
    JsonNode services = yaml("deploy/docker/compose.yaml").get("services");
    String firstPort =
        yaml("flink-conf/config.yaml")
            .get("metrics.reporter.prometheus.port")
            .asText()
            .replaceFirst("-.*", "");
    List<String> published = new ArrayList<>();
    for (String service : List.of("jobmanager", "taskmanager")) {
      texts(services.at("/" + service + "/ports")).stream()
          .filter(port -> port.endsWith(":" + firstPort))
          .forEach(port -> published.add(port.replaceFirst("127.0.0.1:(\\d+):.*", "localhost:$1")));
    }

    assertThat(published)
        .hasSize(2)
        .isEqualTo(
            texts(
                yaml("deploy/prometheus/prometheus.yml")
                    .at("/scrape_configs/0/static_configs/0/targets")));
  }

  @Test
  void everyPodIsScrapedOnTheReportersPort() throws IOException {
    JsonNode deployment = deployment();
    String port = deployment.at("/flinkConfiguration/metrics.reporter.prometheus.port").asText();
    JsonNode monitor = yaml("deploy/kubernetes/pod-monitor.yaml").get("spec");

    assertThat(settings(deployment.at("/podTemplate/metadata/annotations")))
        .containsEntry("prometheus.io/scrape", "true")
        .containsEntry("prometheus.io/port", port);
    assertSelectsThePods(monitor.get("selector"));
    for (String pod : PODS) {
      assertThat(settings(deployment.at(pod + "/containers/0/ports/0")))
          .containsEntry("name", monitor.at("/podMetricsEndpoints/0/port").asText())
          .containsEntry("containerPort", port);
    }
  }

  @Test
  void thePodsShareANodeAndAVolumeThatAnyStorageClassCanGive() throws IOException {
    JsonNode claim = applied("PersistentVolumeClaim");
    JsonNode together =
        deployment()
            .at("/podTemplate/spec/affinity/podAffinity")
            .at("/requiredDuringSchedulingIgnoredDuringExecution/0");

    assertThat(texts(claim.at("/spec/accessModes"))).containsExactly("ReadWriteOnce");
    assertThat(together.path("topologyKey").asText()).isEqualTo("kubernetes.io/hostname");
    assertSelectsThePods(together.path("labelSelector"));
    for (String pod : PODS) {
      JsonNode volume = deployment().at(pod + "/volumes/0");
      JsonNode mount = deployment().at(pod + "/containers/0/volumeMounts/0");
      assertThat(volume.at("/persistentVolumeClaim/claimName"))
          .isEqualTo(claim.at("/metadata/name"));
      assertThat(mount.get("name")).isEqualTo(volume.get("name"));
      assertThat(settings(deployment().get("flinkConfiguration")).values())
          .filteredOn(value -> value.startsWith("file:"))
          .hasSize(3)
          .allMatch(value -> value.startsWith("file://" + mount.get("mountPath").asText() + "/"));
    }
  }

  @Test
  void theJobBringsAnAccountThatMayStartTaskManagersAndElectALeader() throws IOException {
    JsonNode account = deployment().get("serviceAccount");
    JsonNode role = applied("Role");
    JsonNode binding = applied("RoleBinding");
    List<String> rights = new ArrayList<>();
    for (JsonNode rule : role.get("rules")) {
      for (String resource : texts(rule.get("resources"))) {
        texts(rule.get("verbs")).forEach(verb -> rights.add(verb + " " + resource));
      }
    }

    assertThat(applied("ServiceAccount").at("/metadata/name")).isEqualTo(account);
    assertThat(binding.at("/subjects/0/name")).isEqualTo(account);
    assertThat(binding.at("/roleRef/name")).isEqualTo(role.at("/metadata/name"));
    assertThat(rights)
        .contains("create pods", "list pods", "watch pods", "delete pods", "get deployments")
        .contains("create configmaps", "watch configmaps", "update configmaps")
        .noneMatch(right -> right.contains("*") || right.endsWith(" secrets"));
  }

  private static void assertSelectsThePods(JsonNode selector) throws IOException {
    assertThat(settings(selector.path("matchLabels")))
        .isNotEmpty()
        .isEqualTo(settings(deployment().at("/podTemplate/metadata/labels")));
  }

  private static JsonNode deployment() throws IOException {
    return applied("FlinkDeployment").get("spec");
  }

  /** The one object of this kind that the kustomization applies. */
  private static JsonNode applied(String kind) throws IOException {
    List<JsonNode> objects = new ArrayList<>();
    for (String file : texts(yaml("deploy/kubernetes/kustomization.yaml").get("resources"))) {
      for (Object object :
          new Yaml().loadAll(Files.readString(Path.of("deploy/kubernetes", file)))) {
        objects.add(new ObjectMapper().valueToTree(object));
      }
    }
    objects.removeIf(object -> !object.get("kind").asText().equals(kind));
    assertThat(objects).as(kind).hasSize(1);
    return objects.get(0);
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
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
