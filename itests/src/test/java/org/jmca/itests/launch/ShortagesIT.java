package org.jmca.itests.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.jmca.itests.harness.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job that runs out of descriptors or of temporary space names that cause. */
class ShortagesIT {
  private static final Path JMCA = Distribution.bin("jmca");
  private static final String HELLO = Hello.class.getName();
  private static final String LIMITED = "ulimit -n \"$0\"; exec \"$@\"";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {12, 20, 21, 22, 64})
  void theLauncherRunsOutOfDescriptors(int limit) {
    Launch job = Launch.command("sh", "-c", LIMITED, limit, JMCA, "run", "-n", 40, "sleep", 60);
    assertThat(job.run().assertFailed("too many open files", "ulimit -n").err())
        .containsOnlyOnce("open files;")
        .doesNotContain("Exception");
  }

  @ParameterizedTest
  @ValueSource(ints = {22, 31, 38})
  void aRankRunsOutOfDescriptors(int limit) {
    Outcome outcome =
        Launch.jmca("run", "-n", 2, "sh", "-c", LIMITED, limit)
            .args("java", "-cp", Distribution.TEST_CLASSES, HELLO)
            .env("JMCA_STARTUP_CACHE", "off")
            .run();
    assertThat(outcome.assertFailed().err().lines().findFirst().orElseThrow())
        .contains("ulimit -n");
    assertThat(outcome.err()).doesNotContain("not a readable bundle");
  }

  @ParameterizedTest
  @CsvSource({
    "size=16k, No space left on device",
    "nr_inodes=2, No space left on device",
    "nr_inodes=12, No space left on device",
    "ro, Read-only file system"
  })
  void theTemporaryFolderCannotTakeTheJob(String mountOption, String cause) {
    Path unshare = Needs.program("unshare");
    Needs.that(Launch.command(unshare, "-rm", "true").run().status() == 0, "mount namespaces");
    String script = "mount -t tmpfs -o \"$0\" none \"$JMCA_TMPDIR\" && exec \"$@\"";
    Outcome outcome =
        Launch.command(unshare, "-rm", "sh", "-c", script, mountOption, JMCA, "run", "-n", 1)
            .args("-cp", Distribution.TEST_CLASSES, HELLO)
            .env("JMCA_TMPDIR", folder)
            .env("LC_ALL", "C")
            .env("JMCA_STARTUP_CACHE", "off")
            .run();
    assertThat(outcome.assertFailed().err().lines().findFirst().orElseThrow())
        .contains("temporary folder " + folder, cause, "JMCA_TMPDIR");
  }

  @Test
  void theTemporaryFolderIsAFile() throws IOException {
    Path file = Files.createFile(folder.resolve("file"));
    Launch.singleton(Hello.class)
        .env("JMCA_TMPDIR", file)
        .run()
        .assertFailed(file + " is not a folder", "JMCA_TMPDIR");
  }
}
