package org.jmca.itests.messages;

import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import org.jmca.itests.harness.Threads;
import org.jmca.runtime.control.Deadline;

/** What waiting threads and open collectives cost, when there are many. */
final class GrowthCases {
  private static final int THREADS = 300;

  private GrowthCases() {}

  /** A thread with no timer uses no processor until it is woken. */
  static void allWaitingThreadsButOneSleepWithoutATimer(Intracomm world) throws Exception {
    List<Thread> threads = new ArrayList<>();
    for (int tag = 0; world.getRank() == 0 && tag < THREADS; tag++) {
      threads.add(Threads.start(Thread.ofVirtual(), tag, own -> receive(world, own)));
    }
    Deadline deadline = Deadline.after(Duration.ofSeconds(60));
    while (threads.stream().filter(each -> each.getState() != Thread.State.WAITING).count() > 1) {
      assertThat(deadline.hasPassed()).isFalse();
      Thread.sleep(10);
    }
    world.barrier();
    // The first to wait, which polls for the others, is served early and must hand that on.
    for (int tag = 0; world.getRank() == 1 && tag < THREADS; tag++) {
      world.sSend(new int[] {tag}, 1, INT, 0, tag);
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }

  private static void receive(Intracomm world, int tag) throws MPIException {
    int[] in = {-1};
    if (tag % 4 == 0) {
      world.probe(1, tag);
    }
    if (tag % 4 < 2) {
      world.recv(in, 1, INT, 1, tag);
    } else if (tag % 4 == 2) {
      Request.waitAll(new Request[] {world.iRecv(in, 1, INT, 1, tag)});
    } else {
      Request.waitAny(new Request[] {MPI.REQUEST_NULL, world.iRecv(in, 1, INT, 1, tag)});
    }
    assertThat(in).containsExactly(tag);
  }

  /** If each poll visited them all, this would pass the job's time limit. */
  static void manyOpenCollectivesFinishOneByOne(Intracomm world) throws MPIException {
    int[][] values = new int[120_000][];
    Prequest[] sums = new Prequest[values.length];
    for (int i = 0; i < sums.length; i++) {
      values[i] = new int[] {i};
      sums[i] = world.allReduceInit(values[i], 1, INT, MPI.SUM);
    }
    if (world.getRank() == 0) {
      Prequest.startAll(sums);
    }
    for (int i = 0; i < sums.length; i++) {
      if (world.getRank() == 1) {
        sums[i].start();
      }
      sums[i].waitFor();
      sums[i].free();
      assertThat(values[i][0]).isEqualTo(2 * i);
    }
  }
}
