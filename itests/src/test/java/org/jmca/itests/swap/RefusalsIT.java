package org.jmca.itests.swap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.runtime.control.ToolVerbs.INSTALL;
import static org.jmca.runtime.control.ToolVerbs.SET;
import static org.jmca.runtime.control.ToolVerbs.START;
import static org.jmca.runtime.control.ToolVerbs.STOP;
import static org.jmca.runtime.control.ToolVerbs.UPDATE;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Running;
import org.jmca.itests.swap.marked.Marked;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.ToolSocket;
import org.jmca.runtime.control.ToolVerbs;
import org.jmca.runtime.control.Topic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What goes wrong with a change leaves every rank as it was, and the job running. */
class RefusalsIT {
  private static final Duration LIMIT = Duration.ofSeconds(100);

  @TempDir Path folder;

  @Test
  void aRefusalGivesItsReasonAndChangesNothing() throws IOException {
    byte[] sound = Files.readAllBytes(Distribution.component("btl/sm"));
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
      ToolSocket tool = job.toolSockets().getFirst();
      String before = state(tool);
      refuses(
          tool, UPDATE, new ToolVerbs.Jar("cut.jar", Arrays.copyOf(sound, 900)), "not a readable");
      refuses(tool, INSTALL, new ToolVerbs.Jar("empty.jar", new byte[0]), "empty.jar");
      refuses(tool, INSTALL, jar(foreign), "declares 0 components");
      refuses(tool, UPDATE, new ToolVerbs.Jar("mca-btl-tcp.jar", sound), "its file name says");
      refuses(tool, UPDATE, jar(future), "built for org.jmca.spi.btl 7.0");
      refuses(tool, UPDATE, jar(damaged), "RingWriter");
      refusesFailing(tool, "btl/sm", Marked.Btl.class, "open", "query", "start", "connect");
      refusesFailing(tool, "pml/ob1", Marked.Pml.class, "open", "takeOver");
      refusesFailing(tool, "coll/tuned", Marked.Coll.class, "open", "query");
      refusesFailing(tool, "ptl/tcp", Marked.Ptl.class, "open", "attach");
      refuses(tool, UPDATE, jar(Jars.marked(folder, "pml/ob1", Marked.Wrapper.class)), "install");
      refuses(tool, STOP, "btl/sm", "btl/sm is the last route to rank 1");
      refuses(tool, STOP, "pml/ob1", "pml/ob1 is the last provider");
      refuses(tool, STOP, "coll/basic", "coll/basic is the last provider");
      refuses(tool, STOP, "ptl/tcp", "no provider would be left");
      refuses(tool, STOP, "btl/smm", "self");
      refuses(tool, STOP, "sm", "FRAMEWORK/NAME");
      refuses(tool, START, "blt/sm", "no framework 'blt'");
      refuses(tool, SET, new ToolVerbs.Write("btl_sm_eager_limit", "1k"), "read-only");
      refuses(tool, SET, new ToolVerbs.Write("coll_tuned_bcast_algorithm", "fast"), "binomial");
      refuses(
          tool,
          SET,
          new ToolVerbs.Write("coll_basic_priority", "-1"),
          "no coll component provides");
      refuses(tool, SET, new ToolVerbs.Write("pml_ob1_priority", "-1"), "its priority is -1");
      refuses(
          tool,
          SET,
          new ToolVerbs.Write("coll_tuned_dynamic_rules_filename", "/no/such"),
          "/no/such");
      assertThat(state(tool)).isEqualTo(before);

      job.jmca("ctl", "stop", "pml/ob1").run().assertStatus(1).assertFailed("refused: pml/ob1");
      assertThat(job.ctl("update", Distribution.component("coll/basic"))).startsWith("updated");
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
      try (Running one = job.jmca("ctl", "update", Distribution.component("pml/ob1")).start();
          Running other = job.jmca("ctl", "stop", "coll/tuned").start()) {
        Files.createFile(signal);
        one.await().assertClean();
        other.await().assertClean();
      }

      ToolSocket tool = job.toolSockets().getFirst();
      tool.ask(SET, new ToolVerbs.Write("mpi_swap_timeout", "2"), LIMIT);
      job.signal("STOP", lastRank);
      try {
        refuses(tool, STOP, "btl/sm", "rank 2: no answer within 2 s");
      } finally {
        job.signal("CONT", lastRank);
      }
      job.awaitThat("the refusal to reach every rank", () -> sets(tool, "mpi_swap_timeout", 30));

      assertThat(state(tool))
          .containsPattern("btl/sm +2.0.0 +open +ranks 0-2")
          .containsPattern("coll/tuned +\\S+ +stopped +ranks 0-2");
      assertThat(job.await().assertClean().lines())
          .filteredOn(line -> line.startsWith("history [true, true, true, true"))
          .hasSize(3);
    }
  }

  private static boolean sets(ToolSocket tool, String name, int value) {
    try {
      return tool.ask(SET, new ToolVerbs.Write(name, "" + value), LIMIT).startsWith("set");
    } catch (IOException | ControlException notYet) {
      return false;
    }
  }

  private void refusesFailing(
      ToolSocket tool, String component, Class<? extends Marked> type, String... methods)
      throws IOException {
    for (String method : methods) {
      ToolVerbs.Jar jar = jar(Jars.marked(folder, component, type, "throws=" + method));
      refuses(tool, UPDATE, jar, "rank 1: ", "planned failure in " + method);
    }
  }

  private static <Q> void refuses(
      ToolSocket tool, Topic<Q, String> verb, Q request, String... reason) {
    assertThatThrownBy(() -> tool.ask(verb, request, LIMIT))
        .hasMessageStartingWith("refused: ")
        .hasMessageContainingAll(reason);
  }

  /** The list's components, which do not depend on what the program is doing just now. */
  private static String state(ToolSocket tool) throws IOException {
    String list = tool.ask(ToolVerbs.LIST, Nothing.NOTHING, LIMIT);
    return list.substring(0, list.indexOf("\nPeers"));
  }

  /** As the tool goes in, without a JVM for each request. */
  private static ToolVerbs.Jar jar(Path file) throws IOException {
    return new ToolVerbs.Jar(file.toString(), Files.readAllBytes(file));
  }

  private static boolean isOsgi(Object header) {
    return !header.toString().equals("Manifest-Version");
  }
}
