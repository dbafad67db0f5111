package org.jmca.itests.debugging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jmca.itests.harness.Cases;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusIT {
  private static final String READ_JSON =
      """
      import json, sys
      first, second, third = json.load(open(sys.argv[1]))["ranks"]
      waiter = second["threads"][0]
      print(first["state"], first["queues"]["unexpected"], second["state"], waiter["call"])
      print(waiter["source"], waiter["waitsFor"], waiter["seconds"] > 0, second["pid"])
      print(waiter["operation"].endswith('a "b" \\\\ \\u00e9'), second["traffic"]["peers"][0]["peer"])
      """;

  @TempDir Path folder;

  @Test
  void showsEveryRankAndAPausedOneEndsNothing() throws IOException {
    String receives = Sources.line(SlowJobs.class, "receives");
    try (Running job = Cases.job(3, SlowJobs.class, "told").start()) {
      long pid = Long.parseLong(job.awaitLines("pid 1 ", 1).getFirst().substring(6));
      job.awaitThat(
          "the ranks to settle",
          () -> status(job).matches("(?s).*computing.* in recv .*waiting.* in barrier .*"));
      assertThat(status(job))
          .containsPattern(
              "\n +0 +\\d+\\.\\d s +0 +[23] +0 +0 +0 +[23]  computing at "
                  + Sources.line(SlowJobs.class, "reads"))
          .containsPattern(
              "\n +1 +\\d+\\.\\d s +1 +[01] +0 +0 +2 +[01]  waiting for rank 0 in recv at "
                  + receives
                  + ": a receive with tag 0");

      Path json = Files.writeString(folder.resolve("status.json"), status(job, "--json"));
      Launch reader = Launch.command(Needs.program("python3"), "-c", READ_JSON, json);
      assertThat(reader.run().assertClean().out())
          .matches(
              "computing [23] waiting recv\n" + receives + " \\[0] True " + pid + "\nTrue 0\n");

      // Its answer is then on its way to a rank that is paused, while the others wait for that one.
      job.signal("STOP", pid);
      job.type("\n");
      assertThat(status(job)).containsPattern("\n +1 +no answer");
      assertThat(status(job, "--json")).contains("\"state\": \"unknown\"", "\"call\": \"barrier\"");
      job.signal("CONT", pid);
      job.await().assertClean();
    }
  }

  @Test
  void otherVerbsRefuseJson() {
    Launch.jmca("ctl", "list", "--json").run().assertStatus(2).assertFailed("only ctl status");
  }

  private static String status(Running job, Object... options) {
    return job.jmca("ctl", "status").args(options).run().assertClean().out();
  }
}
