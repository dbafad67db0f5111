package org.jmca.itests.mca;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.jmca.itests.harness.Distribution;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The rules of dependency, held against the jars that are shipped. */
class ArchitectureIT {
  private static final String[] BUNDLES =
      Stream.of("btl", "pml", "coll", "ptl", "osc", "io", "hook", "plm")
          .map(name -> "org.jmca." + name + "..")
          .toArray(String[]::new);
  private static JavaClasses classes;

  private static List<Path> ourJars(String folder) throws IOException {
    try (Stream<Path> files = Files.list(Distribution.HOME.resolve(folder))) {
      return files.filter(file -> file.getFileName().toString().matches("j?mca-.*\\.jar")).toList();
    }
  }

  @BeforeAll
  static void readTheDistribution() throws IOException {
    List<URL> jars = new ArrayList<>();
    for (String folder : List.of("lib", "components")) {
      for (Path jar : ourJars(folder)) {
        jars.add(URI.create("jar:" + jar.toUri() + "!/").toURL());
      }
    }
    classes =
        new ClassFileImporter()
            .withImportOption(file -> !file.contains("org/jmca/shaded/"))
            .importUrls(jars);
  }

  @Test
  void dependenciesPointOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("base")
        .definedBy("org.jmca.base..")
        .layer("spi")
        .definedBy("org.jmca.spi..")
        .layer("support")
        .definedBy("org.jmca.support..")
        .layer("runtime")
        .definedBy("org.jmca.runtime..")
        .layer("api")
        .definedBy("mpi..")
        .layer("cli")
        .definedBy("org.jmca.cli..")
        .layer("bundles")
        .definedBy(BUNDLES)
        .whereLayer("base")
        .mayNotAccessAnyLayer()
        .whereLayer("spi")
        .mayOnlyAccessLayers("base")
        .whereLayer("support")
        .mayOnlyAccessLayers("base", "spi")
        .whereLayer("runtime")
        .mayOnlyAccessLayers("base", "spi", "support")
        .whereLayer("api")
        .mayOnlyAccessLayers("base", "spi", "runtime")
        .whereLayer("bundles")
        .mayOnlyAccessLayers("base", "spi", "support")
        .whereLayer("bundles")
        .mayNotBeAccessedByAnyLayer()
        .check(classes);
  }

  @Test
  void noPackagesFormACircle() {
    slices().matching("org.jmca.(**)").should().beFreeOfCycles().check(classes);
  }

  @Test
  void theLayersOfARankUseOnlyThoseBelow() {
    List<List<String>> layers =
        List.of(
            List.of("progress", "control"),
            List.of("route", "request", "joined"),
            List.of("fault"),
            List.of("coll"),
            List.of("comm"),
            List.of("objects", "osc", "io", "dynamic"),
            List.of("swap"),
            List.of("hook"));
    for (int layer = 0; layer < layers.size(); layer++) {
      noClasses()
          .that()
          .resideInAnyPackage(inRuntime(layers.subList(layer, layer + 1)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(inRuntime(layers.subList(layer + 1, layers.size())))
          .orShould()
          .dependOnClassesThat()
          .resideInAPackage("org.jmca.runtime")
          .check(classes);
    }
  }

  private static String[] inRuntime(List<List<String>> layers) {
    return layers.stream()
        .flatMap(List::stream)
        .map(name -> "org.jmca.runtime." + name)
        .toArray(String[]::new);
  }

  @Test
  void onlyTheSharedAcceptorTakesCalls() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "org.jmca.support.net", "org.jmca.support.linux", "org.jmca.support")
        .and()
        // It only carries bytes, to an acceptor on another host.
        .doNotHaveSimpleName("Tunnels")
        .should()
        .callMethod(ServerSocketChannel.class, "accept")
        .check(classes);
  }

  @Test
  void noBundleNamesAnother() {
    for (String framework : BUNDLES) {
      slices()
          .matching(framework.replace("..", ".(*).."))
          .should()
          .notDependOnEachOther()
          .allowEmptyShould(true)
          .check(classes);
      String[] others =
          Stream.of(BUNDLES).filter(other -> !other.equals(framework)).toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage(framework)
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(others)
          .allowEmptyShould(true)
          .check(classes);
    }
  }

  @Test
  void theApisReachNoTransportAndComponentsNoContainer() {
    noClasses()
        .that()
        .resideInAPackage("mpi..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.jmca.spi.btl..")
        .check(classes);
    noClasses()
        .that()
        .resideInAnyPackage(BUNDLES)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.osgi.framework..",
            "org.jmca.shaded..",
            "org.jmca.base.host..",
            "org.jmca.base.container..")
        .check(classes);
    noClasses()
        .that()
        .resideOutsideOfPackage("org.jmca.base..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.jmca.base.catalog..", "org.jmca.base.param..", "org.jmca.base.lifecycle..")
        .check(classes);
  }

  @Test
  void nothingBelowTheApisHasAStaticVariable() {
    fields()
        .that()
        .areStatic()
        .and()
        .doNotHaveModifier(JavaModifier.SYNTHETIC)
        .and()
        .areDeclaredInClassesThat()
        .resideInAPackage("org.jmca..")
        .should()
        .beFinal()
        .check(classes);
  }

  @Test
  void aBundleExportsNothingHasNoActivatorAndIsNamedAfterItsComponent() throws IOException {
    assertThat(ourJars("components"))
        .isNotEmpty()
        .allSatisfy(
            file -> {
              try (JarFile jar = new JarFile(file.toFile())) {
                Attributes headers = jar.getManifest().getMainAttributes();
                String[] name = file.getFileName().toString().split("[-.]", -1);
                assertThat(headers.getValue("Export-Package")).isNull();
                assertThat(headers.getValue("Bundle-Activator")).isNull();
                assertThat(headers.getValue("Bundle-SymbolicName"))
                    .isEqualTo("org.jmca." + name[1] + "." + name[2]);
              }
            });
  }
}
