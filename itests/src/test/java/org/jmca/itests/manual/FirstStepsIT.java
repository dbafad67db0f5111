package org.jmca.itests.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Manual;
import org.jmca.itests.harness.Running;
import org.jmca.support.launch.JobFolders;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the pages that a newcomer reads first. FromSourceIT runs their Maven commands. */
class FirstStepsIT {
  private static final String README = "../README.md";
  private static final List<String> LINKED = List.of("examples", "assembly");

  /** Stands for the clone, with a {@code ./jmca} that never starts a build. */
  @TempDir Path folder;

  @BeforeEach
  void linkTheCheckout() throws IOException {
    Files.createSymbolicLink(folder.resolve("jmca"), Distribution.bin("jmca"));
    for (String name : LINKED) {
      Files.createSymbolicLink(folder.resolve(name), Distribution.CHECKOUT.resolve(name));
    }
  }

  /** JUnit would warn of each link that leaves the folder. */
  @AfterEach
  void removeTheLinks() {
    Launch.command("rm", "jmca").args(LINKED.toArray()).in(folder).run().assertClean();
  }

  @Test
  void theReadmeRunsItsPrograms() throws IOException {
    Manual.saveClasses(README, folder);
    assertThat(shell(commands(README)).run().assertClean().lines())
        .hasSize(8)
        .contains(
            "The token went round 4 ranks and came back as 6",
            "I am rank 3, and our ranks add up to 6");
  }

  /** The page's sleeps are for the reader. Here the job lasts until the commands are through. */
  @Test
  void theReadmeSwapsComponentsOfARunningJob() throws IOException {
    List<String> lines =
        Manual.blocks(README, "sh").stream()
            .filter(block -> block.contains("jmca ctl"))
            .flatMap(String::lines)
            .toList();
    try (Running job = shell("exec " + lines.getFirst().replace("&", "1000")).start()) {
      job.awaitLines("microseconds", 1);
      String changes = String.join("\n", lines.subList(1, lines.size()));
      Launch operator = shell("sleep() { :; }\n" + changes);
      assertThat(operator.env(JobFolders.TMPDIR_VARIABLE, job.tmp()).run().assertClean().out())
          .contains("btl/sm", "pml/ob1");
      job.awaitLines("microseconds", job.awaitLines("microseconds", 1).size() + 1);
      assertThat(job.err()).isEmpty();
      job.signal("TERM", job.process().pid());
      job.await().assertStatus(1);
    }
  }

  @Test
  void theTutorialPrintsWhatItShows() throws IOException {
    Manual.saveClasses("tutorial.md", Files.createDirectory(folder.resolve("pi")));
    String script = "exec 2>&1\n" + commands("tutorial.md");
    List<String> printed =
        shell(script)
            .env("HOME", folder)
            .limit(Duration.ofMinutes(4))
            .run()
            .assertStatus(0)
            .lines();
    assertThat(printed)
        .containsAll(String.join("", Manual.blocks("tutorial.md", "text")).lines().toList())
        .anyMatch(line -> line.matches("-n 1 takes \\d+\\.\\d ms"))
        .anyMatch(line -> line.matches("-n 2 takes \\d+\\.\\d ms"));
  }

  @Test
  void openMpisCommandsRunTheReadmesProgram() throws IOException {
    Manual.saveClasses(README, folder);
    Launch script = shell(commands("from-open-mpi.md"));
    script.env("PATH", Distribution.HOME.resolve("bin") + ":" + System.getenv("PATH"));
    assertThat(script.run().assertClean().lines()).hasSize(4).allMatch(l -> l.endsWith("to 6"));
  }

  private static String commands(String page) throws IOException {
    return Manual.blocks(page, "sh").stream()
        .filter(block -> !block.contains("mvn ") && !block.contains("jmca ctl"))
        .collect(Collectors.joining());
  }

  private Launch shell(String script) {
    return Launch.command("sh", "-ec", script).in(folder).env("LC_ALL", "C.UTF-8");
  }
}
