package io.tidemark.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.tidemark.testing.TestPipeline;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What mssql-jdbc needs for Entra ID is shipped, and links. Nothing here asks for a token. */
class EntraLibrariesIT {
  private static final Path TARGET = Path.of(System.getProperty("tidemark.target"));
  private static final Path JOB = TARGET.resolve("tidemark.jar");

  /** The driver's classes that get tokens, and Microsoft's libraries behind them. */
  private static final Pattern ENTRA =
      Pattern.compile(
          "com\\.azure\\..*|com\\.microsoft\\.aad\\..*|com\\.microsoft\\.sqlserver\\.jdbc\\."
              + "(SQLServerMSAL4JUtils|SQLServerSecurityUtility|PersistentTokenCacheAccessAspect).*");

  /** Arrays, the JDK and Flink's logging. */
  private static final Pattern PROVIDED =
      Pattern.compile("\\[.*|(javax?|com\\.sun\\.net|org\\.w3c|org\\.slf4j)\\..*");

  @ParameterizedTest
  @ValueSource(strings = {"tidemark.jar:lib/slf4j-api.jar", "tidemark-cli.jar:lib/*"})
  void loadAndLinkInTheJobAndInTheCommandLine(String jars, @TempDir Path folder)
      throws IOException {
    List<String> names = classesIn(JOB).stream().filter(ENTRA.asMatchPredicate()).toList();
    assertThat(names)
        .contains(
            "com.azure.identity.ManagedIdentityCredential",
            "com.azure.identity.DefaultAzureCredential",
            "com.microsoft.aad.msal4j.ConfidentialClientApplication",
            "com.microsoft.sqlserver.jdbc.SQLServerMSAL4JUtils");
    List<String> classPath =
        Stream.of((jars + ":test-classes").split(":")).map(jar -> TARGET + "/" + jar).toList();
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");

    Process probe =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                String.join(File.pathSeparator, classPath),
                EntraProbe.class.getName(),
                Files.write(folder.resolve("classes"), names).toString())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    try {
      await("the probe to end").atMost(TestPipeline.PATIENCE).until(() -> !probe.isAlive());
    } finally {
      probe.destroyForcibly();
    }

    assertThat(probe.exitValue()).as(Files.readString(err)).isZero();
    assertThat(Files.readAllLines(out))
        .containsExactly("NettyAsyncHttpClient", "{\"at\":\"2024-03-01T10:00:00Z\"}");
  }

  /** The JVM looks for a method only when it is called, and Jackson is not at Azure's version. */
  @Test
  void findEveryMethodAndFieldThatTheyUse() throws IOException {
    Set<String> shipped = new HashSet<>(classesIn(JOB));
    ImportOption entra =
        file ->
            ENTRA.matcher(className(file.asURI().toString().replaceFirst(".*!/", ""))).matches();
    JavaClasses classes;
    try (JarFile jar = new JarFile(JOB.toFile())) {
      classes = new ClassFileImporter().withImportOption(entra).importJar(jar);
    }
    List<JavaAccess<?>> uses =
        classes.stream()
            .flatMap(type -> type.getAccessesFromSelf().stream())
            .filter(use -> !PROVIDED.matcher(use.getTargetOwner().getName()).matches())
            // ArchUnit does not find Object's methods through an interface.
            .filter(use -> !use.getName().matches("getClass|toString"))
            .toList();

    assertThat(uses)
        .anyMatch(use -> use.getTargetOwner().getName().startsWith("com.fasterxml."))
        .filteredOn(
            use ->
                !shipped.contains(use.getTargetOwner().getName())
                    || use.getTarget().resolveMember().isEmpty())
        .extracting(
            use -> use.getOriginOwner().getSimpleName() + " -> " + use.getTargetOwner().getName())
        .as(
            "MSAL's token cache on disk, which the driver never turns on, names a library that"
                + " Azure has dropped")
        .containsOnly(
            "PersistenceTokenCacheAccessAspect -> com.nimbusds.jose.util.StandardCharset",
            "KeyRingAccessor -> com.nimbusds.jose.util.StandardCharset");
  }

  @Test
  void aClusterTakesThemFromTheJob() throws IOException {
    List<String> parentFirst =
        List.of(CoreOptions.getParentFirstLoaderPatterns(new Configuration()));

    assertThat(classesIn(JOB))
        .filteredOn(name -> parentFirst.stream().anyMatch(name::startsWith))
        .isNotEmpty()
        .allMatch(name -> name.startsWith("org.apache.flink.connector.jdbc."));
  }

  /** There they share one class path with Flink, in no fixed order. */
  @Test
  void noTwoOfTheCommandLinesLibrariesHoldTheSameClass() throws IOException {
    List<String> classes = new ArrayList<>();
    for (String jar : Unpacked.list(TARGET.resolve("lib"))) {
      classes.addAll(classesIn(TARGET.resolve("lib").resolve(jar)));
    }
    Set<String> seen = new HashSet<>();

    assertThat(classes.stream().filter(name -> !seen.add(name)).toList()).isEmpty();
    assertThat(seen)
        .contains(
            "io.netty.channel.Channel", "org.apache.flink.shaded.netty4.io.netty.channel.Channel");
  }

  private static List<String> classesIn(Path file) throws IOException {
    try (JarFile jar = new JarFile(file.toFile())) {
      return jar.stream()
          .map(JarEntry::getName)
          .filter(name -> name.endsWith(".class") && !name.matches("META-INF/.*|.*-info\\.class"))
          .map(EntraLibrariesIT::className)
          .toList();
    }
  }

  private static String className(String file) {
    return file.replaceFirst("\\.class$", "").replace('/', '.');
  }
}
