package org.jmca.itests.debugging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.UserFunction;
import mpi.Win;

/** Correct programs that stand still for longer than it takes to find a deadlock. */
public final class SlowJobs {
  static final Duration PAUSE = Duration.ofSeconds(8);

  private SlowJobs() {}

  public static void main(String[] args) throws Exception {
    MPI.InitThread(args, args[0].equals("multiple") ? MPI.THREAD_MULTIPLE : MPI.THREAD_SINGLE);
    Intracomm world = MPI.COMM_WORLD;
    switch (args[0]) {
      case "trios" -> trios(world);
      case "timer" -> releasedByThread(world, Thread.ofPlatform().daemon());
      case "virtual" -> releasedByThread(world, Thread.ofVirtual());
      case "common" -> releasedByCommonPool(world);
      case "heir" -> {
        leaveFinalizeToAPool();
        return;
      }
      case "multiple" -> receive(world, 1 - world.getRank());
      case "port" -> stuckWithOpenPort(world);
      case "told" -> answersWhenTold(world);
      default -> throw new IllegalArgumentException(args[0]);
    }
    MPI.Finalize();
  }

  /**
   * In each group of three, rank 0 is slow, and the others look as if they waited for each other.
   */
  private static void trios(Intracomm world) throws MPIException {
    int group = world.getRank() / 3;
    Intracomm trio = world.split(group, 0);
    switch (group) {
      case 0 -> anySource(trio);
      case 1 -> waitAny(trio);
      case 2 -> relayedInTheBackground(trio);
      case 3 -> slowOperation(trio);
      case 4 -> heldLock(trio);
      case 5 -> polling(trio);
      default -> sharedMemoryBarrier(trio);
    }
  }

  private static void anySource(Intracomm trio) throws MPIException {
    passAlong(trio, () -> receive(trio, MPI.ANY_SOURCE));
  }

  private static void waitAny(Intracomm trio) throws MPIException {
    passAlong(
        trio,
        () -> {
          Request never = trio.iRecv(MPI.newIntBuffer(1), 1, MPI.INT, 2, 0);
          Request.waitAny(new Request[] {never, trio.iRecv(MPI.newIntBuffer(1), 1, MPI.INT, 0, 0)});
          never.cancel();
          never.waitFor();
        });
  }

  private static void polling(Intracomm trio) throws MPIException {
    if (trio.getRank() == 1) {
      for (long end = System.nanoTime() + PAUSE.toNanos(); System.nanoTime() - end < 0; ) {
        assertThat(trio.iProbe(2, 0)).isNull();
        LockSupport.parkNanos(1_000_000);
      }
      send(trio, 2);
    } else if (trio.getRank() == 2) {
      receive(trio, 1);
    }
  }

  /** A scan passes from rank 0 through rank 1, which meanwhile waits for rank 2. */
  private static void relayedInTheBackground(Intracomm trio) throws MPIException {
    if (trio.getRank() == 0) {
      pause();
    }
    Request scan = trio.iScan(MPI.newIntBuffer(1), MPI.newIntBuffer(1), 1, MPI.INT, MPI.SUM);
    if (trio.getRank() == 1) {
      receive(trio, 2);
    }
    scan.waitFor();
    if (trio.getRank() == 2) {
      send(trio, 1);
    }
  }

  private static void slowOperation(Intracomm trio) throws MPIException {
    UserFunction slowOnce =
        new UserFunction() {
          private boolean paused = trio.getRank() == 2;

          @Override
          public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
            if (!paused) {
              paused = true;
              pause();
            }
          }
        };
    Op op = new Op(slowOnce, true);
    if (trio.getRank() == 2) {
      LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
    }
    trio.iAllReduce(MPI.newIntBuffer(1), MPI.newIntBuffer(1), 1, MPI.INT, op).waitFor();
    op.free();
  }

  /**
   * Rank 1 wants the lock of rank 2, which waits for rank 1, but rank 0 is the one that holds it.
   */
  private static void heldLock(Intracomm trio) throws MPIException {
    IntBuffer memory = MPI.newIntBuffer(1);
    Win win = new Win(memory, 1, 1, MPI.INFO_NULL, trio);
    if (trio.getRank() == 0) {
      win.lock(MPI.LOCK_EXCLUSIVE, 2, 0);
    }
    trio.barrier();
    if (trio.getRank() == 0) {
      pause();
      win.unlock(2);
    } else if (trio.getRank() == 1) {
      win.lock(MPI.LOCK_EXCLUSIVE, 2, 0);
      win.unlock(2);
      send(trio, 2);
    } else {
      receive(trio, 1);
    }
    win.free();
  }

  /** Everybody waits nearly all the time, at one line, and no fragment moves. */
  private static void sharedMemoryBarrier(Intracomm trio) throws MPIException {
    for (int i = 0; i < 106; i++) {
      if (i >= 100 && i % 3 == trio.getRank()) {
        LockSupport.parkNanos(PAUSE.dividedBy(6).toNanos());
      }
      trio.barrier();
    }
  }

  private interface Step {
    void run() throws MPIException;
  }

  private static void passAlong(Intracomm trio, Step middle) throws MPIException {
    if (trio.getRank() == 0) {
      pause();
      send(trio, 1);
    } else if (trio.getRank() == 1) {
      middle.run();
      send(trio, 2);
    } else {
      receive(trio, 1);
    }
  }

  /** The thread makes its first call only once the file "go" exists. */
  private static void releasedByThread(Intracomm world, Thread.Builder kind) throws Exception {
    try (ScheduledExecutorService timer =
        Executors.newSingleThreadScheduledExecutor(kind.factory())) {
      if (world.getRank() == 0) {
        var _ =
            timer.scheduleWithFixedDelay(() -> sendIfTold(world), 0, 500, TimeUnit.MILLISECONDS);
        receive(world, 1);
      } else {
        receive(world, 0);
        send(world, 0);
      }
    }
  }

  private static void releasedByCommonPool(Intracomm world) throws MPIException {
    if (world.getRank() == 0) {
      var _ =
          ForkJoinPool.commonPool()
              .submit(
                  () -> {
                    pause();
                    send(world, 1);
                    return true;
                  });
      receive(world, 1);
    } else {
      receive(world, 0);
      send(world, 0);
    }
  }

  /** The pool is idle until a daemon gives it the last task. */
  private static void leaveFinalizeToAPool() {
    ExecutorService pool = Executors.newFixedThreadPool(1);
    pool.execute(() -> {});
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              pause();
              var _ =
                  pool.submit(
                      () -> {
                        pool.shutdown();
                        MPI.Finalize();
                        return true;
                      });
            });
  }

  private static void sendIfTold(Intracomm world) {
    try {
      if (Files.deleteIfExists(Path.of("go"))) {
        send(world, 1);
      }
    } catch (IOException | MPIException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void stuckWithOpenPort(Intracomm world) throws MPIException {
    if (world.getRank() == 0) {
      var _ = Intracomm.openPort();
    }
    receive(world, 1 - world.getRank());
  }

  /** Rank 1 leaves two messages with rank 0, and the others wait until rank 0 reads a line. */
  private static void answersWhenTold(Intracomm world) throws Exception {
    System.out.println("pid " + world.getRank() + " " + ProcessHandle.current().pid());
    if (world.getRank() == 0) {
      assertThat(System.in.read()).isNotNegative(); // reads
      receive(world, 1);
      receive(world, 1);
      send(world, 1);
    } else if (world.getRank() == 1) {
      send(world, 0);
      send(world, 0);
      world.setName("a \"b\" \\ é");
      receive(world, 0);
    }
    world.barrier();
  }

  private static void send(Intracomm comm, int to) throws MPIException {
    comm.send(new int[1], 1, MPI.INT, to, 0);
  }

  private static void receive(Intracomm comm, int from) throws MPIException {
    comm.recv(new int[1], 1, MPI.INT, from, 0); // receives
  }

  private static void pause() {
    for (long end = System.nanoTime() + PAUSE.toNanos(); System.nanoTime() - end < 0; ) {
      LockSupport.parkNanos(end - System.nanoTime());
    }
  }
}
