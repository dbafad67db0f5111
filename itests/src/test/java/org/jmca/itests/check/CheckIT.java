package org.jmca.itests.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jmca.itests.harness.Cases;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.jmca.itests.swap.Busy;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckIT {
  private static final Path SOURCE =
      Distribution.CHECKOUT.resolve("itests/src/test/java/org/jmca/itests/check/Mistakes.java");
  private static final Pattern MARK = Pattern.compile("@[\\w-]+");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          collectives | rank 0 calls barrier in barrier at @barrier | rank 1 calls bcast in bcast at @bcast
          roots | rank 0 gives root 0 in bcast at @roots | rank 1 gives root 1 in bcast at @roots
          rootsOfTwoGroups | different roots | root MPI.ROOT in bcast at @two-roots
          counts | rank 0 sends 3 INT in allReduce at @counts | rank 1 sends 4 INT
          operations | rank 0 reduces with SUM in iAllReduce at @operations | rank 1 reduces with MAX
          signatures | rank 0 sends 2 INT in bcast at @signatures | rank 1 receives 2 FLOAT
          varyingCounts | rank 1 sends 1 INT in gatherv at @gatherv | rank 0 receives 3 INT
          scatteredCounts | rank 0 gives [1, 3] in reduceScatter at @reduceScatter | rank 1 gives [3, 1]
          neighbours | different counts | in neighborAllGather at @neighbours
          typesOfProbedStruct | {1 INT, 1 FLOAT} with tag 7 in send at @struct | 2 INT in mRecv at @mRecv
          typesOfBufferedSend | rank 0 sends 2 INT with tag 7 in bSend at @bSend | receives 2 FLOAT
          changedBuffer | rank 0 began iSend at @iSend, of 4 INT to rank 1 | before waitFor at @waitFor
          overlap | rank 0 began iRecv at @lower | and then iRecv at @upper
          overlappingRows | rank 0 began iRecv at @matrix | and then iRecv at @again
          readySend | rank 0 sends 1 INT with tag 7 in rSend at @rSend | rank 1 has posted no matching
          unfinished | rank 0 sent, 5 INT with tag 8 in send at @unreceived | iRecv at @pending
          """)
  void aMistakeOfThreadRanksEndsTheJob(String mistake, String one, String other)
      throws IOException {
    run(mistake, "--check", "--threads").assertFailed(placed(one), placed(other));
  }

  @ParameterizedTest
  @ValueSource(strings = {"sm", "tcp"})
  void differentTypesAreNamedWithBothLines(String btl) throws IOException {
    run("types", "--check", "--mca", "btl", btl)
        .assertFailed(
            placed("rank 0 sends 2 INT with tag 7 in send at @send"),
            placed("rank 1 receives 4 DOUBLE in recv at @recv"));
  }

  @Test
  void everyProcessIsHeardAtFinalize() throws IOException {
    run("unfinished", "--check").assertFailed(placed("@unreceived"), placed("@pending"));
  }

  @Test
  void leaksAreWarnings() throws IOException {
    assertThat(run("leaks", "--check").assertStatus(0).err())
        .contains(
            placed("a communicator made by dup at @dup"),
            placed("a datatype made by createContiguous at @contiguous (3 times)"),
            placed("a persistent request made by sendInit at @sendInit"),
            placed("never waited for: iSend at @forgotten"));
    run("leaks", "--threads").assertClean();
  }

  @Test
  void synchronousSendsExposeRelianceOnBuffering() throws IOException {
    run("reliesOnBuffering", "--check", "--threads").assertClean();
    run("reliesOnBuffering", "--check-synchronous").assertFailed("deadlock", placed("@headOn"));
  }

  @TestFactory
  Stream<DynamicTest> legalProgramsRaiseNoAlarm() {
    return Cases.of(LegalCases.class).on(3, "--check");
  }

  @TestFactory
  Stream<DynamicTest> norWithSynchronousSendsOnThreads() {
    return Cases.of(LegalCases.class).on(3, "--check-synchronous", "--threads");
  }

  @ParameterizedTest
  @CsvSource({"Ring.java,", "Heat.java,32 5", "TaskFarm.java,1000", "Coarrays.java,"})
  void theExamplesAreClean(String example, String args) {
    Launch.jmca("run", "-n", 4, "--threads", "--check-synchronous")
        .args(Distribution.CHECKOUT.resolve("examples").resolve(example))
        .args(Stream.ofNullable(args).flatMap(words -> Stream.of(words.split(" "))).toArray())
        .in(folder)
        .run()
        .assertClean();
  }

  @Test
  void whatIsKnownSurvivesSwaps() throws IOException {
    try (Running job =
        Launch.job(2, Mistakes.class, "typesAcrossSwaps").options("--check").start()) {
      job.awaitLines("ready", 1);
      for (String bundle : List.of("pml-ob1", "pml-check", "coll-check")) {
        job.ctl("update", Distribution.component(bundle));
      }
      job.type("\n");
      job.await().assertFailed(placed("sends 2 INT with tag 7 in send at @beforeSwap"), "2 FLOAT");
    }
  }

  @Test
  void swapsUnderTrafficRaiseNoAlarm() {
    try (Running job = Launch.job(2, Busy.class).options("--check").start()) {
      job.awaitLines("ready", 2);
      job.ctl("update", Distribution.component("pml/check"));
      for (String order : List.of("stop pml/check", "start pml/check", "stop btl/sm")) {
        job.jmca("ctl").args((Object[]) order.split(" ", 0)).run().assertClean();
      }
      assertThat(job.await().assertClean().lines()).contains("history [true, true, true, true]");
    }
  }

  @Test
  void checksStartInARunningJob() throws IOException {
    try (Running job = Launch.job(2, Mistakes.class, "rootsAfterStart").start()) {
      job.awaitLines("ready", 1);
      job.ctl("start", "coll/check");
      job.ctl("start", "pml/check");
      job.type("\n");
      job.await().assertFailed(placed("rank 1 gives root 1 in bcast at @roots"));
    }
  }

  @Test
  void mpjExpressProgramsAreCheckedToo() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Old.java"),
            """
            import mpi.*;
            public class Old {
              public static void main(String[] args) {
                String[] own = MPI.Init(args);
                int rank = MPI.COMM_WORLD.Rank();
                Object[] word = {"w".repeat(rank)};
                MPI.COMM_WORLD.Sendrecv_replace(word, 0, 1, MPI.OBJECT, 1 - rank, 0, 1 - rank, 0);
                MPI.COMM_WORLD.Bcast(word, 0, 1, MPI.OBJECT, 0);
                MPI.COMM_WORLD.Split(0, 0).Free();
                MPI.COMM_WORLD.Split(0, 0);
                int[] data = new int[2];
                if (rank == 0) {
                  Request sent = MPI.COMM_WORLD.Isend(data, 0, 2, MPI.INT, 1, 3);
                  data[1] = 1;
                  sent.Wait();
                } else {
                  MPI.COMM_WORLD.Recv(data, 0, 2, MPI.INT, 0, 3);
                }
                if (rank == 0 && own.length > 0) {
                  MPI.COMM_WORLD.Send(data, 0, 1, MPI.INT, 1, 4);
                }
                MPI.Finalize();
              }
            }
            """);
    Launch job = Launch.jmca("run", "-n", 2, "--threads", "--check", "--api", "mpj", source);
    assertThat(job.run().assertStatus(0).err().lines().filter(line -> line.startsWith("  ")))
        .containsOnly("  leaked handle, never freed: a communicator made by Split at Old.java:10");
    job.args("unreceived").run().assertFailed("never received", "Old.java:20");
  }

  private static Outcome run(String mistake, Object... options) {
    return Launch.job(2, Mistakes.class, mistake).options(options).run();
  }

  /** Puts the place of each marked line of the program for its mark. */
  private static String placed(String text) throws IOException {
    List<String> lines = Files.readAllLines(SOURCE);
    return MARK.matcher(text)
        .replaceAll(
            mark ->
                "Mistakes.java:"
                    + IntStream.rangeClosed(1, lines.size())
                        .filter(line -> lines.get(line - 1).endsWith("// " + mark.group()))
                        .findFirst()
                        .orElseThrow());
  }
}
