package org.jmca.itests.osgi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.jmca.itests.harness.Distribution;

/** What a container needs. */
final class Bundles {
  /** The jars from Maven Central that docs/embedding.md lists. */
  static final Path DOWNLOADS = Distribution.TEST_CLASSES.resolveSibling("downloads");

  static final List<String> FRAMEWORKS = List.of("org.apache.felix.main", "org.eclipse.osgi");

  private Bundles() {}

  /** The api comes first, since the order in which they start must not matter. */
  static List<Path> ofDistribution() throws IOException {
    try (Stream<Path> components = Files.list(Distribution.HOME.resolve("components"))) {
      return Stream.concat(
              Stream.of("jmca-api", "jmca-runtime", "jmca-support", "jmca-spi", "mca-base")
                  .map(name -> Distribution.HOME.resolve("lib/" + name + ".jar")),
              components.sorted())
          .toList();
    }
  }

  /** A downloaded jar, whatever its version. */
  static Path download(String artifact) {
    try (Stream<Path> jars = Files.list(DOWNLOADS)) {
      return jars.filter(jar -> jar.getFileName().toString().startsWith(artifact + "-"))
          .findFirst()
          .orElseThrow();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The package {@code app} as a bundle, whose {@code Worker} is a Declarative Services component.
   */
  static Path application(Path folder) throws IOException {
    Manifest manifest =
        new Manifest(
            new ByteArrayInputStream(
                """
      Manifest-Version: 1.0
      Bundle-ManifestVersion: 2
      Bundle-SymbolicName: app
      Import-Package: mpi,org.osgi.framework
      DynamicImport-Package: org.osgi.service.*,org.jmca.base.*,org.jmca.base,org.jmca.spi.*
      Service-Component: worker.xml
      """
                    .getBytes(UTF_8)));
    Path jar = folder.resolve("app.jar");
    String classes = "org/jmca/itests/osgi/app/";
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
        Stream<Path> files = Files.list(Distribution.TEST_CLASSES.resolve(classes))) {
      for (Path file : files.toList()) {
        out.putNextEntry(new JarEntry(classes + file.getFileName()));
        Files.copy(file, out);
      }
      out.putNextEntry(new JarEntry("worker.xml"));
      out.write(
          """
        <component xmlns="http://www.osgi.org/xmlns/scr/v1.4.0" name="worker" init="2" immediate="true">
          <implementation xmlns="" class="org.jmca.itests.osgi.app.Worker"/>
          <reference xmlns="" name="sessions" interface="mpi.SessionService" parameter="0"/>
          <reference xmlns="" name="counts" interface="java.util.concurrent.ConcurrentMap" target="(name=counts)" parameter="1"/>
        </component>
        """
              .getBytes(UTF_8));
    }
    return jar;
  }
}
