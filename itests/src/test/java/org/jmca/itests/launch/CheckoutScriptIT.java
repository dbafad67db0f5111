package org.jmca.itests.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When ./jmca builds. A script stands in for Maven here; .ci/run runs it with the real one. */
class CheckoutScriptIT {
  private static final String MAVEN =
      """
      #!/bin/sh
      echo "$JAVA_HOME" >>builds
      echo "Maven's chatter"
      [ -e broken ] && exit 1
      sleep 1
      mkdir -p assembly/target/jmca/bin
      printf '#!/bin/sh\\necho ran "$@"\\n' >assembly/target/jmca/bin/jmca
      chmod +x assembly/target/jmca/bin/jmca
      touch assembly/target/jmca-1.tar.gz
      """;

  @TempDir Path folder;
  private Path checkout;

  @BeforeEach
  void copyTheScripts() throws IOException {
    checkout = folder.resolve("a checkout");
    String lib = "assembly/src/main/dist/lib/";
    for (String name : List.of("jmca", lib + "find-jdk.sh", lib + "environment.sh")) {
      Path copy = checkout.resolve(name);
      Files.createDirectories(copy.getParent());
      Files.copy(Distribution.CHECKOUT.resolve(name), copy, StandardCopyOption.COPY_ATTRIBUTES);
    }
    Files.writeString(folder.resolve("mvn"), MAVEN).toFile().setExecutable(true);
  }

  @Test
  void severalAtOnceBuildOnceAndAChangedSourceBuildsAgain() throws IOException {
    for (Running started : Stream.generate(() -> jmca().start()).limit(3).toList()) {
      try (started) {
        assertThat(started.await().assertStatus(0).out()).isEqualTo("ran x y\n");
      }
    }
    jmca().run().assertClean();
    assertThat(builds()).containsExactly(System.getProperty("java.home"));

    Path source = Files.createFile(checkout.resolve("assembly/src/main/New.java"));
    Files.setLastModifiedTime(source, FileTime.from(Instant.now()));
    assertThat(jmca().run().assertStatus(0).err()).contains("building");
    assertThat(builds()).hasSize(2);
  }

  @Test
  void aFailedBuildShowsItsLogAndFreesTheLock() throws IOException {
    Files.createFile(checkout.resolve("broken"));
    assertThat(jmca().run().assertFailed("Maven's chatter", "build failed").out()).isEmpty();
    assertThat(checkout.resolve("target").toFile().list()).doesNotContain("build.lock");
  }

  @Test
  void theLockOfAKilledBuildIsTakenOver() throws IOException {
    String deadPid = Launch.command("sh", "-c", "echo $$").run().out().strip();
    Path target = Files.createDirectory(checkout.resolve("target"));
    Files.createSymbolicLink(target.resolve("build.lock"), Path.of(deadPid));
    jmca().run().assertStatus(0);
  }

  @Test
  void anOlderJavaHomeIsPassedOverForANewerOnThePath() throws IOException {
    Path old = Files.createDirectories(folder.resolve("old/bin")).getParent();
    Files.writeString(old.resolve("release"), "JAVA_VERSION=\"17.0.15\"\n");
    Files.createFile(old.resolve("bin/java")).toFile().setExecutable(true);
    Path current = Path.of(System.getProperty("java.home"));
    Files.createSymbolicLink(folder.resolve("java"), current.resolve("bin/java"));
    jmca().env("JAVA_HOME", old).run().assertStatus(0);
    assertThat(builds()).containsExactly(current.toRealPath().toString());
  }

  private Launch jmca() {
    return Launch.command(checkout.resolve("jmca"), "x", "y")
        .env("PATH", folder + File.pathSeparator + System.getenv("PATH"));
  }

  private List<String> builds() throws IOException {
    return Files.readAllLines(checkout.resolve("builds"));
  }
}
