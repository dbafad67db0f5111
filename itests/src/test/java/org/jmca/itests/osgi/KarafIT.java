package org.jmca.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Manual;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/karaf.md, in a Karaf that listens nowhere and has no remote repository. */
@Tag("karaf")
class KarafIT {
  private static final String VERSION = "0.1.0-SNAPSHOT";

  @TempDir Path folder;

  @Test
  void withOneFeatureEachTwoFormAJob() throws IOException {
    Path shown = folder.resolve("shown.conf");
    Launch job = Launch.jmca("run");
    for (String name : List.of("a", "b")) {
      Path karaf = unpack(name);
      append(karaf.resolve("etc/custom.properties"), "example.stop=true");
      Files.writeString(
          karaf.resolve("etc/org.jmca.cfg"),
          "coll_basic_priority = 17\nmpi_show_mca_params = all\nmpi_show_mca_params_file = "
              + shown);
      Files.copy(application(), karaf.resolve("deploy/app.jar"));
      job.args("-n", 1, karaf.resolve("bin/karaf"), "server");
      if (name.equals("a")) {
        job.args(":");
      }
    }
    assertThat(job.run().assertStatus(0).out())
        .contains("Session 2: rank 0 of 2 has the sum 3", "Session 2: rank 1 of 2 has the sum 3");
    assertThat(shown).content().containsPattern("coll_basic_priority = 17 +# Configuration Admin");
    assertThat(folder.resolve("a/data/log/karaf.log"))
        .content()
        .contains("org.jmca.coll.tuned")
        .doesNotContain("| ERROR |");
  }

  private Path unpack(String name) throws IOException {
    Path karaf = Files.createDirectory(folder.resolve(name));
    Path archive = Distribution.TEST_CLASSES.resolveSibling("karaf/apache-karaf-4.4.10.tar.gz");
    Launch.command("tar", "-xzf", archive, "--strip-components=1").in(karaf).run().assertClean();
    Launch.command("sh", "-ec", String.join("\n", Manual.blocks("karaf.md", "sh")))
        .in(karaf)
        .run()
        .assertClean();
    Launch.command(
            "sed", "-i", "-E", "/^ *(ssh|management)\\//d", "etc/org.apache.karaf.features.cfg")
        .in(karaf)
        .run()
        .assertClean();
    append(karaf.resolve("etc/custom.properties"), "karaf.shutdown.port=-1");
    append(
        karaf.resolve("etc/org.ops4j.pax.url.mvn.cfg"),
        "org.ops4j.pax.url.mvn.repositories=\norg.ops4j.pax.url.mvn.offline=true\norg.ops4j.pax.url.mvn.localRepository="
            + repository());
    return karaf;
  }

  /** The distribution's jars, as mvn install would lay them out. */
  private Path repository() throws IOException {
    Path repository = folder.resolve("repository");
    for (Path jar : Bundles.ofDistribution()) {
      publish(repository, jar, jar.getFileName().toString().replace(".jar", ""), ".jar");
    }
    publish(
        repository,
        Distribution.HOME.resolve("share/karaf/features.xml"),
        "jmca-components",
        "-features.xml");
    return repository;
  }

  private static void publish(Path repository, Path file, String artifact, String suffix)
      throws IOException {
    Path place =
        Files.createDirectories(repository.resolve("org/jmca/" + artifact + "/" + VERSION));
    Files.copy(
        file,
        place.resolve(artifact + "-" + VERSION + suffix),
        StandardCopyOption.REPLACE_EXISTING);
  }

  private Path application() {
    Path example = Distribution.CHECKOUT.resolve("examples/osgi-app");
    Launch.jmca("javac", "-d", "classes", example.resolve("src/example/app/Activator.java"))
        .in(folder)
        .run()
        .assertClean();
    Launch.command(
            Path.of(System.getProperty("java.home"), "bin", "jar"),
            "-cfm",
            "app.jar",
            example.resolve("manifest.txt"),
            "-C",
            "classes",
            ".")
        .in(folder)
        .run()
        .assertClean();
    return folder.resolve("app.jar");
  }

  private static void append(Path file, String lines) throws IOException {
    Files.writeString(file, "\n" + lines + "\n", StandardOpenOption.APPEND);
  }
}
