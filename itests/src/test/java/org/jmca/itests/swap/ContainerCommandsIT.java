package org.jmca.itests.swap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Session;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.jmca.itests.harness.Threads;
import org.jmca.itests.swap.marked.Marked;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankOptions;
import org.jmca.shaded.osgi.framework.Bundle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A container changes a bundle on one rank. {@link SoakIT} has those that stop and come back. */
class ContainerCommandsIT {
  @Test
  void trafficMovesToTheTransportThatIsLeft() {
    assertThat(
            Launch.job(3, Bereaved.class, "btl/sm").withNothingLinked().run().assertClean().out())
        .containsPattern("ranks 0,2 +to rank 1 +btl/tcp .*the peer has no btl/sm")
        .containsPattern("rank 0 +to rank 2 +btl/sm")
        .containsPattern("btl/sm +\\S+ +stopped +rank 1 +the container of rank 1 stopped");
  }

  @Test
  void anotherVersionOnOneRankTakesOverAndGivesBack(@TempDir Path folder) throws IOException {
    Path jar = Jars.edited(folder, "btl/sm", headers -> headers.putValue("Bundle-Version", "2.0"));
    assertThat(
            Launch.job(2, TwoVersions.class, jar.toUri().toString())
                .withNothingLinked()
                .run()
                .assertClean()
                .out())
        .containsPattern("(?s)rank 1 +to rank 0 +btl/sm 2.0.0.*rank 1 +to rank 0 +btl/sm (?!2)");
  }

  @Test
  void aVersionThatFailsToOpenIsAWarningAndTheOldOneGoesOn(@TempDir Path folder)
      throws IOException {
    Path jar = Jars.marked(folder, "btl/sm", Marked.Btl.class, "throws=open");
    Outcome outcome =
        Launch.job(2, TwoVersions.class, jar.toUri())
            .options("-J-D" + Marked.RANK + "=1")
            .withNothingLinked()
            .run()
            .assertStatus(0);
    assertThat(outcome.err()).contains("which is not used", "planned failure in open");
    assertThat(outcome.out())
        .containsPattern("rank 1 +to rank 0 +btl/sm 0")
        .doesNotContainPattern("to rank . +btl/(sm 2|tcp)");
  }

  @Test
  void aRankFailsIfTheJobCannotFollowItsContainer() {
    try (Running job =
        Launch.job(3, Bereaved.class, "btl/sm", "on a line of input")
            .options("--stdin", 1)
            .mca("mpi_swap_timeout", 1)
            .withNothingLinked()
            .start()) {
      job.signal("STOP", Long.parseLong(job.awaitLines("ready 2", 1).getFirst().split(" ", -1)[2]));
      job.type("\n");
      job.await()
          .assertFailed("stopped the bundle of btl/sm", "could not follow", "rank 2: no answer");
    }
  }

  @Test
  void aCollComponentIsDeselectedOnEveryMember() {
    assertThat(
            Launch.job(3, Bereaved.class, "coll/tuned")
                .withNothingLinked()
                .run()
                .assertClean()
                .out())
        .containsPattern("coll/tuned +\\S+ +open +ranks 0,2")
        .doesNotContainPattern("MPI_COMM_WORLD +coll/tuned");
  }

  /**
   * While a bundle is away, one rank makes and uses a communicator that another cannot get to make.
   */
  public static final class HalfMadeMeanwhile {
    public static void main(String[] args) throws Exception {
      Rank rank = Rank.start(RankOptions.ofProcess());
      Session session = Session.over(rank, rank::close);
      Intracomm world = session.world();
      Intracomm half = world.split(world.getRank() % 2, 0);
      Intercomm first = join(world, half);

      Thread operator = away(rank, "coll/basic", "coll/tuned");
      join(world, half).barrier();
      operator.join();
      world.barrier();

      operator = away(rank, "coll/inter");
      Request stuck = first.iBarrier();
      if (world.getRank() != 0) {
        stuck.waitFor();
      }
      int[] value = {world.getRank() == 0 ? 7 : 0};
      world.dup().bcast(value, 1, MPI.INT, 0);
      Traffic.check(value[0] == 7, "the broadcast");
      stuck.waitFor();
      operator.join();
      world.barrier();
      session.close();
    }

    private static Intercomm join(Intracomm world, Intracomm half) throws MPIException {
      return world.createIntercomm(half, 0, 1 - world.getRank() % 2, 0);
    }

    /** Returns once rank 2 has stopped the first. The others stop later, and then all start. */
    private static Thread away(Rank rank, String... components) throws Exception {
      List<Bundle> bundles =
          rank.job().rank() == 2
              ? Stream.of(components).map(name -> Soak.bundleOf(rank, name)).toList()
              : List.of();
      Intracomm world = Session.over(rank, () -> {}).world();
      if (bundles.isEmpty()) {
        world.recv(new int[0], 0, MPI.INT, 2, 9);
      } else {
        bundles.getFirst().stop();
        world.send(new int[0], 0, MPI.INT, 0, 9);
        world.send(new int[0], 0, MPI.INT, 1, 9);
      }
      return Threads.start(
          Thread.ofPlatform(),
          0,
          _ -> {
            Thread.sleep(500);
            for (Bundle bundle : bundles) {
              bundle.stop();
            }
            for (Bundle bundle : bundles) {
              bundle.start();
            }
          });
    }
  }

  @Test
  void aSuccessorComesInThoughItsAbsenceHasLeftACommunicatorHalfMade() {
    Launch.job(3, HalfMadeMeanwhile.class)
        .withNothingLinked()
        .mca("mpi_successor_timeout", 15)
        .run()
        .assertClean();
  }

  /** Rank 1's only thread gives its container commands, and then makes what rank 0 has made. */
  public static final class CommandsBeforeADuplicate {
    public static void main(String[] args) throws Exception {
      Rank rank = Rank.start(RankOptions.ofProcess());
      Session session = Session.over(rank, rank::close);
      Intracomm world = session.world();
      if (world.getRank() == 1) {
        Bundle tuned = Soak.bundleOf(rank, "coll/tuned");
        Bundle sm = Soak.bundleOf(rank, "coll/sm");
        sm.stop();
        world.sendRecv(new int[0], 0, MPI.INT, 0, 0, new int[0], 0, MPI.INT, 0, 0);
        tuned.stop();
        sm.start();
      } else {
        world.recv(new int[0], 0, MPI.INT, 1, 0);
      }
      Intracomm copy = world.dup();
      int[] sums = Traffic.pattern(0, 20_000);
      Request sum = copy.iAllReduce(sums, sums.length, MPI.INT, MPI.SUM);
      if (world.getRank() == 0) {
        world.send(new int[0], 0, MPI.INT, 1, 0);
      }
      sum.waitFor();
      Traffic.check(sums[19_999] == 2 * 19_999, "the sum");
      Pattern followed =
          Pattern.compile("(?s)coll/sm +\\S+ +open +ranks 0-1.*coll/tuned +\\S+ +stopped +rank 1");
      while (!followed.matcher(rank.swaps().list()).find()) {
        Thread.sleep(50);
      }
      new Traffic(world).round();
      session.close();
    }
  }

  @Test
  void aCommandThatMeetsAHalfMadeCommunicatorIsFollowedLater() {
    Launch.job(2, CommandsBeforeADuplicate.class).withNothingLinked().run().assertClean();
  }

  /** Two threads of rank 1 wait, and the probed message comes while that rank has no pml. */
  public static final class ProbesMeanwhile {
    public static void main(String[] args) throws Exception {
      Rank rank = Rank.start(RankOptions.ofProcess());
      Session session = Session.over(rank, rank::close);
      Intracomm world = session.world();
      Path stopped = Path.of(args[0], "stopped");
      world.barrier();
      if (world.getRank() == 0) {
        while (!Files.exists(stopped)) {
          Thread.sleep(10);
        }
        world.send(new int[1], 1, MPI.INT, 1, 1);
        world.recv(new int[1], 1, MPI.INT, 1, 2);
        world.send(new int[1], 1, MPI.INT, 1, 3);
      } else {
        Thread first =
            Threads.start(
                Thread.ofPlatform(), 3, tag -> world.recv(new int[1], 1, MPI.INT, 0, tag));
        Thread.sleep(200);
        Thread prober = Threads.start(Thread.ofPlatform(), 1, tag -> world.probe(0, tag));
        Thread.sleep(200);
        Bundle pml = Soak.bundleOf(rank, "pml/ob1");
        pml.stop();
        Files.createFile(stopped);
        Thread.sleep(300);
        pml.start();
        prober.join();
        world.sendRecv(new int[1], 1, MPI.INT, 0, 2, new int[1], 1, MPI.INT, 0, 1);
        first.join();
      }
      session.close();
    }
  }

  @Test
  void aProbeSeesWhatCameWhileThePmlWasAway(@TempDir Path folder) {
    Launch.job(2, ProbesMeanwhile.class, folder).withNothingLinked().run().assertClean();
  }

  @ParameterizedTest
  @ValueSource(strings = {"btl/sm", "pml/ob1", "coll/basic", "ptl/tcp"})
  void whatWaitsInVainFailsAndNamesTheBundle(String component) {
    Launch.job(2, Bereaved.class, component)
        .withNothingLinked()
        .mca("btl", "sm")
        .mca("mpi_successor_timeout", 1)
        .run()
        .assertFailed("has waited 1 s", Distribution.component(component).getFileName().toString());
  }
}
