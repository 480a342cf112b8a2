package io.tidemark.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidemark.config.FeedConfig;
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
    assertThat(settingsWithMetrics()).containsAllEntriesOf(deployed);
  }

  @Test
  void theComposeFileGivesItsTaskManagerThePasswordsThatItsPipelineNames() throws IOException {
    FeedConfig config = PipelineFile.read(Path.of("deploy/docker/pipeline.yaml")).first();

    assertThat(settings(yaml("deploy/docker/compose.yaml").at("/services/taskmanager/environment")))
        .containsKeys(config.source().passwordEnv(), config.warehouse().passwordEnv());
  }

  @Test
  void theKustomizationAsksForThePasswordsThatItsPipelineNames() throws IOException {
    FeedConfig config = PipelineFile.read(Path.of("deploy/kubernetes/pipeline.yaml")).first();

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
        settingsWithMetrics().get("metrics.reporter.prometheus.port").replaceFirst("-.*", "");
    List<String> published =
        texts(services.at("/jobmanager/ports")).stream()
            .map(port -> port.replaceFirst("127.0.0.1:(\\d+):\\1", "localhost:$1"))
            .toList();

    assertThat(published)
        .startsWith("localhost:" + firstPort)
        .hasSize(2)
        .isEqualTo(
            texts(
                yaml("deploy/prometheus/prometheus.yml")
                    .at("/scrape_configs/0/static_configs/0/targets")));
  }

  /** Flink's reporter takes no address, so it is off where the other ports are on loopback. */
  @Test
  void flinksConfigurationListensOnlyOnLoopback() throws IOException {
    Map<String, String> settings = settings(yaml("flink-conf/config.yaml"));

    assertOnLoopback(settings);
    assertThat(settings.keySet()).noneMatch(key -> key.startsWith("metrics.reporter."));
    assertThat(Path.of("deploy/docker/Dockerfile"))
        .as("the image, which is reached from outside")
        .content()
        .contains("s/^# (metrics\\.reporter\\.)/\\1/");
  }

  @Test
  void composeKeepsFlinksPortsInsideItsContainers() throws IOException {
    JsonNode services = yaml("deploy/docker/compose.yaml").get("services");

    for (String service : List.of("jobmanager", "taskmanager")) {
      assertOnLoopback(
          settings(parse(services.at("/" + service + "/environment/FLINK_PROPERTIES").asText())));
    }
    assertThat(services.at("/taskmanager/network_mode").asText()).isEqualTo("service:jobmanager");
    assertThat(services.findValues("ports").stream().flatMap(ports -> texts(ports).stream()))
        .containsExactly("127.0.0.1:1433:1433", "127.0.0.1:9249:9249", "127.0.0.1:9250:9250");
  }

  @Test
  void onlyTheJobsOwnPodsTheOperatorAndPrometheusReachAPod() throws IOException {
    JsonNode policy = applied("NetworkPolicy", "tidemark").get("spec");
    JsonNode rules = policy.get("ingress");

    assertSelectsThePods(policy.get("podSelector"));
    assertThat(texts(policy.get("policyTypes"))).containsExactly("Ingress");
    assertThat(rules).hasSize(3).allSatisfy(rule -> assertThat(rule.get("from")).hasSize(1));
    assertThat(rules.at("/0/from/0")).hasSize(1);
    assertSelectsThePods(rules.at("/0/from/0/podSelector"));
    // Anyone can give a pod any label, in a namespace of their own.
    for (String rule : List.of("/1", "/2")) {
      assertThat(settings(rules.at(rule + "/from/0/namespaceSelector/matchLabels")))
          .containsOnlyKeys("kubernetes.io/metadata.name");
    }
    assertThat(settings(rules.at("/1/from/0/podSelector/matchLabels")))
        .containsValue("flink-kubernetes-operator");
    assertThat(rules.get(1).findValuesAsText("port")).containsExactly("8081");
    assertThat(rules.get(2).findValuesAsText("port"))
        .containsExactly(
            deployment().at("/flinkConfiguration/metrics.reporter.prometheus.port").asText());
  }

  @Test
  void taskManagersMayOnlyLookForTheLeader() throws IOException {
    assertThat(
            rightsOf(deployment().at("/flinkConfiguration/kubernetes.taskmanager.service-account")))
        .containsExactly("get configmaps", "list configmaps", "watch configmaps");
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
    JsonNode claim = applied("PersistentVolumeClaim", "tidemark-flink");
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
    assertThat(rightsOf(deployment().get("serviceAccount")))
        .contains("create pods", "list pods", "watch pods", "delete pods", "get deployments")
        .contains("create configmaps", "watch configmaps", "update configmaps")
        .noneMatch(right -> right.contains("*") || right.endsWith(" secrets"));
  }

  private static List<String> rightsOf(JsonNode account) throws IOException {
    applied("ServiceAccount", account.asText());
    List<String> rights = new ArrayList<>();
    for (JsonNode binding : applied("RoleBinding")) {
      if (binding.get("subjects").findValues("name").contains(account)) {
        for (JsonNode rule : applied("Role", binding.at("/roleRef/name").asText()).get("rules")) {
          for (String resource : texts(rule.get("resources"))) {
            texts(rule.get("verbs")).forEach(verb -> rights.add(verb + " " + resource));
          }
        }
      }
    }
    return rights;
  }

  private static void assertOnLoopback(Map<String, String> settings) {
    assertThat(List.of("jobmanager.bind-host", "taskmanager.bind-host", "rest.bind-address"))
        .allSatisfy(key -> assertThat(settings).containsEntry(key, "localhost"));
  }

  /** As a user has them who follows the file's comment. */
  private static Map<String, String> settingsWithMetrics() throws IOException {
    return settings(
        parse(
            Files.readString(Path.of("flink-conf/config.yaml"))
                .replace("# metrics.reporter.", "metrics.reporter.")));
  }

  private static void assertSelectsThePods(JsonNode selector) throws IOException {
    assertThat(settings(selector.path("matchLabels")))
        .isNotEmpty()
        .isEqualTo(settings(deployment().at("/podTemplate/metadata/labels")));
  }

  private static JsonNode deployment() throws IOException {
    return applied("FlinkDeployment", "tidemark").get("spec");
  }

  private static JsonNode applied(String kind, String name) throws IOException {
    List<JsonNode> objects = applied(kind);
    objects.removeIf(object -> !object.at("/metadata/name").asText().equals(name));
    assertThat(objects).as("%s %s", kind, name).hasSize(1);
    return objects.get(0);
  }

  /** The objects of this kind that the kustomization applies. */
  private static List<JsonNode> applied(String kind) throws IOException {
    List<JsonNode> objects = new ArrayList<>();
    for (String file : texts(yaml("deploy/kubernetes/kustomization.yaml").get("resources"))) {
      for (Object object :
          new Yaml().loadAll(Files.readString(Path.of("deploy/kubernetes", file)))) {
        objects.add(new ObjectMapper().valueToTree(object));
      }
    }
    objects.removeIf(object -> !object.get("kind").asText().equals(kind));
    return objects;
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  private static JsonNode yaml(String file) throws IOException {
    return parse(Files.readString(Path.of(file)));
  }

  private static JsonNode parse(String yaml) {
    Object document = new Yaml().load(yaml);
    return new ObjectMapper().valueToTree(document);
  }

  private static Map<String, String> settings(JsonNode mapping) {
    Map<String, String> settings = new TreeMap<>();
    mapping.forEachEntry((key, value) -> settings.put(key, value.asText()));
    return settings;
  }
}
