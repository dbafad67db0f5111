package org.jmca.itests.swap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Running;
import org.jmca.itests.swap.marked.Marked;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Message;
import org.jmca.runtime.control.ToolDoor;
import org.jmca.support.launch.JobFolders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What goes wrong with a change leaves every rank as it was, and the job running. */
class RefusalsIT {
  private static final Duration LIMIT = Duration.ofSeconds(100);

  @TempDir Path folder;

  @Test
  void aRefusalGivesItsReasonAndChangesNothing() throws IOException {
    byte[] sound = Files.readAllBytes(Jars.shipped("btl/sm"));
    Path future =
        Jars.edited(
            folder,
            "btl/sm",
            headers -> headers.putValue("Import-Package", "org.jmca.spi.btl;version=\"[7.0,8)\""));
    Path damaged = Jars.edited(folder, "btl/sm", _ -> {});
    try (FileSystem jar = FileSystems.newFileSystem(damaged)) {
      Files.writeString(jar.getPath("org/jmca/btl/sm/RingWriter.class"), "no class");
    }
    Path foreign = Jars.edited(folder, "btl/sm", all -> all.keySet().removeIf(RefusalsIT::isOsgi));

    try (Running job = Launch.job(2, Busy.class).mca("btl", "sm").start()) {
      job.awaitLines("ready", 2);
      ToolDoor door = doorOf(job);
      String before = state(door);
      refuses(door, "update", Message.of("cut.jar", Arrays.copyOf(sound, 900)), "not a readable");
      refuses(door, "install", Message.of("empty.jar", new byte[0]), "empty.jar");
      refuses(door, "install", jar(foreign), "declares 0 components");
      refuses(door, "update", Message.of("mca-btl-tcp.jar", sound), "its file name says");
      refuses(door, "update", jar(future), "built for org.jmca.spi.btl 7.0");
      refuses(door, "update", jar(damaged), "RingWriter");
      refusesFailing(door, "btl/sm", Marked.Btl.class, "open", "query", "start", "connect");
      refusesFailing(door, "pml/ob1", Marked.Pml.class, "open", "takeOver");
      refusesFailing(door, "coll/tuned", Marked.Coll.class, "open", "query");
      refusesFailing(door, "ptl/tcp", Marked.Ptl.class, "open", "attach");
      refuses(door, "update", jar(Jars.marked(folder, "pml/ob1", Marked.Wrapper.class)), "install");
      refuses(door, "stop", Message.of("btl/sm"), "btl/sm is the last route to rank 1");
      refuses(door, "stop", Message.of("pml/ob1"), "pml/ob1 is the last provider");
      refuses(door, "stop", Message.of("coll/basic"), "coll/basic is the last provider");
      refuses(door, "stop", Message.of("ptl/tcp"), "no provider would be left");
      refuses(door, "stop", Message.of("btl/smm"), "self");
      refuses(door, "stop", Message.of("sm"), "FRAMEWORK/NAME");
      refuses(door, "start", Message.of("blt/sm"), "no framework 'blt'");
      refuses(door, "set", Message.of("btl_sm_eager_limit", "1k"), "read-only");
      refuses(door, "set", Message.of("coll_tuned_bcast_algorithm", "fast"), "binomial");
      refuses(door, "set", Message.of("coll_basic_priority", "-1"), "no coll component provides");
      refuses(door, "set", Message.of("pml_ob1_priority", "-1"), "its priority is -1");
      refuses(door, "set", Message.of("coll_tuned_dynamic_rules_filename", "/no/such"), "/no/such");
      assertThat(state(door)).isEqualTo(before);

      job.jmca("ctl", "stop", "pml/ob1").run().assertStatus(1).assertFailed("refused: pml/ob1");
      assertThat(SwapIT.ctl(job, "update", Jars.shipped("coll/basic"))).startsWith("updated");
      assertThat(job.await().assertStatus(0).lines()).contains("collected 1");
    }
  }

  @Test
  void aKilledToolARivalAndASuspendedRankLeaveAllRanksAlike() throws IOException {
    Path signal = folder.resolve("go");
    Path slow = Jars.marked(folder, "btl/sm", Marked.Btl.class, "waits=query", "until=" + signal);
    try (Running job = Launch.job(3, Busy.class).start()) {
      long lastRank = Long.parseLong(job.awaitLines("ready 2", 1).getFirst().split(" ", -1)[2]);
      try (Running killed = job.jmca("ctl", "update", slow).start()) {
        job.awaitLines("waiting in query", 3);
        killed.process().destroyForcibly().onExit().join();
      }
      try (Running one = job.jmca("ctl", "update", Jars.shipped("pml/ob1")).start();
          Running other = job.jmca("ctl", "stop", "coll/tuned").start()) {
        Files.createFile(signal);
        one.await().assertClean();
        other.await().assertClean();
      }

      ToolDoor door = doorOf(job);
      door.ask("set", Message.of("mpi_swap_timeout", 2), LIMIT);
      job.signal("STOP", lastRank);
      try {
        refuses(door, "stop", Message.of("btl/sm"), "rank 2: no answer within 2 s");
      } finally {
        job.signal("CONT", lastRank);
      }
      job.awaitThat("the refusal to reach every rank", () -> sets(door, "mpi_swap_timeout", 30));

      assertThat(state(door))
          .containsPattern("btl/sm +2.0.0 +open +ranks 0-2")
          .containsPattern("coll/tuned +\\S+ +stopped +ranks 0-2");
      assertThat(job.await().assertClean().lines())
          .filteredOn(line -> line.startsWith("history [true, true, true, true"))
          .hasSize(3);
    }
  }

  private static boolean sets(ToolDoor door, String name, int value) {
    try {
      return door.ask("set", Message.of(name, value), LIMIT).text(0).startsWith("set");
    } catch (IOException | ControlException notYet) {
      return false;
    }
  }

  private void refusesFailing(
      ToolDoor door, String component, Class<? extends Marked> type, String... methods)
      throws IOException {
    for (String method : methods) {
      Message jar = jar(Jars.marked(folder, component, type, "throws=" + method));
      refuses(door, "update", jar, "rank 1: ", "planned failure in " + method);
    }
  }

  private static void refuses(ToolDoor door, String verb, Message request, String... reason) {
    assertThatThrownBy(() -> door.ask(verb, request, LIMIT))
        .hasMessageStartingWith("refused: ")
        .hasMessageContainingAll(reason);
  }

  /** The list's components, which do not depend on what the program is doing just now. */
  private static String state(ToolDoor door) throws IOException {
    String list = door.ask("list", Message.EMPTY, LIMIT).text(0);
    return list.substring(0, list.indexOf("\nPeers"));
  }

  /** As the tool goes in, without a JVM for each request. */
  static ToolDoor doorOf(Running job) throws IOException {
    JobFolders folders = JobFolders.open(Map.of(JobFolders.TMPDIR_VARIABLE, job.tmp().toString()));
    return ToolDoor.find(folders.running().getFirst()).getFirst();
  }

  private static Message jar(Path file) throws IOException {
    return Message.of(file, Files.readAllBytes(file));
  }

  private static boolean isOsgi(Object header) {
    return !header.toString().equals("Manifest-Version");
  }
}
