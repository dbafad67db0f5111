package org.jmca.itests.messages;

import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import org.jmca.itests.harness.Threads;
import org.jmca.support.thread.Deadline;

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

  /** A virtual thread has only a timer, so a platform thread must take the doorbell over. */
  static void aPlatformThreadDoesNotFollowAVirtualOne(Intracomm world) throws Exception {
    if (world.getRank() == 0) {
      Thread virtual = Threads.start(Thread.ofVirtual(), 1, tag -> receive(world, tag));
      awaitState(virtual, state -> state == Thread.State.TIMED_WAITING);
      Thread first = Threads.start(Thread.ofPlatform(), 5, tag -> receive(world, tag));
      Thread.sleep(100);
      Thread second = Threads.start(Thread.ofPlatform(), 9, tag -> receive(world, tag));
      Thread.sleep(100);
      world.barrier();
      first.join();
      awaitState(second, state -> state != Thread.State.WAITING);
      world.barrier();
      second.join();
      virtual.join();
    } else {
      world.barrier();
      world.send(new int[] {5}, 1, INT, 0, 5);
      world.barrier();
      world.send(new int[] {9}, 1, INT, 0, 9);
      world.send(new int[] {1}, 1, INT, 0, 1);
    }
  }

  private static void awaitState(Thread thread, Predicate<Thread.State> wanted)
      throws InterruptedException {
    Deadline deadline = Deadline.after(Duration.ofSeconds(30));
    while (!wanted.test(thread.getState())) {
      assertThat(deadline.hasPassed()).isFalse();
      Thread.sleep(1);
    }
  }

  /** Rank 0 is always the last to come, so its calls never wait and never poll. */
  static void aLongMessageMovesBetweenShortCalls(Intracomm world) throws Exception {
    int[] done = {0};
    for (int i = 0; i < 300; i++) {
      world.allReduce(done, 1, INT, MPI.MAX);
    }
    byte[] data = new byte[32 << 20];
    boolean sends = world.getRank() == 0;
    Request moving =
        sends
            ? world.iSend(data, data.length, MPI.BYTE, 1, 0)
            : world.iRecv(data, data.length, MPI.BYTE, 0, 0);
    for (int step = 0; done[0] == 0; step++) {
      assertThat(step).isLessThan(1000);
      Thread.sleep(sends ? 10 : 0);
      done[0] = !sends && moving.test() ? 1 : 0;
      world.allReduce(done, 1, INT, MPI.MAX);
    }
    moving.waitFor();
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
