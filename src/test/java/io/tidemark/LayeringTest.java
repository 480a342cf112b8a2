package io.tidemark;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.tidemark.cli.Main;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class LayeringTest {
  /** In the order that the data flows. */
  private static final List<String> LAYERS =
      List.of(
          "model",
          "config",
          "protocol",
          "jdbc",
          "cdc",
          "enable",
          "warehouse",
          "plan",
          "read",
          "status",
          "check",
          "verify",
          "admin",
          "run",
          "flink",
          "cli");

  /** By location, since a build may put its test classes in any folder. */
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .importUrl(Main.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void everyClassIsInALayerOrTheSandbox() {
    classes()
        .should()
        .resideInAnyPackage(packages(LAYERS))
        .orShould()
        .resideInAPackage("io.tidemark.sandbox..")
        .check(PRODUCT);
  }

  @ParameterizedTest
  @FieldSource("LAYERS")
  void aLayerUsesNoLaterOne(String layer) {
    forbid(layer, LAYERS.subList(LAYERS.indexOf(layer) + 1, LAYERS.size()));
  }

  @Test
  void theWarehouseKnowsNothingOfTheSource() {
    forbid("warehouse", List.of("cdc", "enable"));
  }

  /** With shared code, a mistake about LSNs could cancel itself out. */
  @Test
  void theSandboxSharesNoCodeWithTheJob() {
    forbid("sandbox", LAYERS);
    confine("io.tidemark.sandbox..", List.of("sandbox", "cli"));
  }

  @Test
  void onlyOnePackageKnowsFlink() {
    confine("org.apache.flink..", List.of("flink"));
  }

  private void forbid(String user, List<String> used) {
    noClasses()
        .that()
        .resideInAnyPackage(packages(List.of(user)))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages(used))
        .check(PRODUCT);
  }

  private void confine(String used, List<String> users) {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages(users))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(used)
        .check(PRODUCT);
  }

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "io.tidemark." + name + "..").toArray(String[]::new);
  }
}
