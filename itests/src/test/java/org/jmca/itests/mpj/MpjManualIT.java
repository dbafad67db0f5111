package org.jmca.itests.mpj;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Manual;
import org.jmca.itests.harness.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The first program and commands of the page for people who come from MPJ Express. */
class MpjManualIT {
  private static final String PAGE = "from-mpj-express.md";

  @Test
  void theyWorkAsShown(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("Names.java"), Manual.blocks(PAGE, "java").getFirst());
    String path =
        String.join(
            File.pathSeparator,
            Distribution.HOME + "/bin",
            System.getProperty("java.home") + "/bin",
            System.getenv("PATH"));
    Outcome outcome =
        Launch.command("sh", "-ec", Manual.blocks(PAGE, "sh").getFirst())
            .env("PATH", path)
            .in(folder)
            .run();
    assertThat(outcome.assertClean().lines()).containsExactly("rank 0, rank 1", "rank 0, rank 1");
  }
}
