package io.tidemark.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What goes to a cluster: the job and its libraries, and nothing that the cluster has itself. */
class JobJarIT {
  @AutoClose
  private final JarFile jar =
      new JarFile(Path.of(System.getProperty("tidemark.target"), "tidemark.jar").toFile());

  private final Set<String> files =
      jar.stream()
          .filter(entry -> !entry.isDirectory())
          .map(JarEntry::getName)
          .collect(Collectors.toSet());

  JobJarIT() throws IOException {}

  @Test
  void holdsTheJobAndBothDrivers() throws IOException {
    List<String> drivers =
        List.of("com.microsoft.sqlserver.jdbc.SQLServerDriver", "org.postgresql.Driver");

    assertThat(files)
        .contains(file(jar.getManifest().getMainAttributes().getValue("Main-Class")))
        .contains("io/tidemark/warehouse/control/format-1.sql")
        .containsAll(drivers.stream().map(JobJarIT::file).toList());
    byte[] services =
        jar.getInputStream(jar.getEntry("META-INF/services/java.sql.Driver")).readAllBytes();
    assertThat(new String(services, UTF_8)).contains(drivers);
  }

  @Test
  void holdsNoFlinkRuntimeAndNoLogging() {
    assertThat(files)
        .filteredOn(name -> name.matches("(org/apache/(flink|logging)/|org/slf4j/|log4j).*"))
        .isNotEmpty()
        .allMatch(name -> name.startsWith("org/apache/flink/connector/jdbc/"));
  }

  @Test
  void holdsNoSandboxAndNoCommands() {
    assertThat(files)
        .filteredOn(name -> name.matches("io/tidemark/(sandbox|cli)/.*|io/zonky/.*|.*\\.txz"))
        .isEmpty();
  }

  /** The other tests run with every library on the class path, and would not miss one. */
  @Test
  void holdsEveryLibraryThatTheJobUses() {
    String provided = "(java|javax|org\\.apache\\.flink|org\\.slf4j|org\\.jspecify)\\..*";

    assertThat(
            new ClassFileImporter()
                    .withImportOption(location -> location.contains("!/io/tidemark/"))
                    .importJar(jar)
                    .stream()
                    .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                    .map(Dependency::getTargetClass)
                    .map(JavaClass::getBaseComponentType)
                    .filter(type -> !type.isPrimitive() && !type.getName().matches(provided))
                    .map(type -> file(type.getName()))
                    .distinct())
        .isNotEmpty()
        .filteredOn(name -> !files.contains(name))
        .isEmpty();
  }

  private static String file(String className) {
    return className.replace('.', '/') + ".class";
  }
}
