package org.jmca.itests.swap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.consumer.RecordingFile;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.jmca.itests.harness.Running;
import org.jmca.support.launch.JobFolders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command line of jmca ctl, and how it finds a job. */
class CtlIT {
  @TempDir Path folder;

  @Test
  void findsAJobByItsNameOrId() {
    try (Running first = Launch.job(1, Busy.class).options("--job-name", "my job").start();
        Running second =
            Launch.singleton(Busy.class)
                .env(JobFolders.TMPDIR_VARIABLE, first.tmp())
                .env("JMCA_JOB_NAME", "alone")
                .start()) {
      first.awaitLines("ready", 1);
      second.awaitLines("ready", 1);
      List<String> jobs = first.ctl("jobs").lines().toList();
      assertThat(jobs).hasSize(3);
      assertThat(jobs.get(1)).matches("alone +1  \\S+");
      String id = jobs.get(2).replaceAll(".* ", "");

      first.jmca("ctl", "list").run().assertFailed("2 jobs are running", "--job", "my job");
      first.jmca("ctl", "--job", "x", "list").run().assertFailed("no job named 'x'", "alone");
      assertThat(first.ctl("list", "--job=" + id)).startsWith("Job my job,");
      first.ctl("--job", "alone", "update", Distribution.component("ptl/singleton"));
      first.ctl("--job", "my job", "set", "btl_base_verbose", "-1");
      assertThat(second.await().assertClean().lines()).contains("history [true]", "collected 1");
      assertThat(first.await().assertClean().lines()).contains("history [true]", "collected 0");
    }
  }

  @Test
  void saysWhatIsWrongWithACommand() {
    Launch.jmca("ctl", "list").run().assertStatus(1).assertFailed("no job is running");
    Launch.jmca("ctl", "halt").run().assertStatus(2).assertFailed("no verb 'halt'", "stop");
    Launch.jmca("ctl", "set", "x").run().assertStatus(2).assertFailed("takes NAME VALUE");
    Launch.jmca("ctl", "update", folder).run().assertStatus(1).assertFailed("there is no file");
  }

  @Test
  void reachesAJobThatHydraStarted() {
    Launch hydra =
        Launch.command(Needs.program("mpiexec.hydra"), "-hosts", "127.0.0.1", "-n", 2)
            .args(Distribution.bin("jmca"), "java", "-cp", Distribution.TEST_CLASSES)
            .args(Busy.class.getName());
    try (Running job = hydra.env("JMCA_JOB_NAME", "wet").start()) {
      job.awaitLines("ready", 2);
      job.ctl("--job", "wet", "update", Distribution.component("ptl/pmi"));
      job.ctl("--job", "wet", "update", Distribution.component("btl/sm"));
      assertThat(job.await().assertClean().lines()).filteredOn("collected 2"::equals).hasSize(2);
    }
  }

  @Test
  void aRecordingHasAnEventForEachChange() throws IOException {
    Path recording = folder.resolve("swaps.jfr");
    Launch recorded =
        Launch.singleton(Busy.class).options("-XX:StartFlightRecording:filename=" + recording);
    try (Running job = recorded.start()) {
      job.awaitLines("ready", 1);
      job.ctl("stop", "coll/tuned");
      job.await().assertStatus(0);
    }
    assertThat(RecordingFile.readAllEvents(recording))
        .filteredOn(event -> event.getEventType().getName().equals("org.jmca.Swap"))
        .extracting(event -> event.getString("outcome"))
        .containsExactly("stopped coll/tuned");
  }
}
