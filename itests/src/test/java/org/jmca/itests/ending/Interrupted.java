package org.jmca.itests.ending;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import mpi.File;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Tools;
import mpi.Win;

/**
 * Makes each kind of call that blocks or opens something, with the interrupt flag set. In a storm,
 * another thread also sets it again and again. A second argument has it spawn.
 */
public final class Interrupted {
  private static final long WAIT_NANOS = 500_000_000;
  private static final int LONG_MESSAGE = 1 << 20;

  private Interrupted() {}

  public static void main(String[] args) throws Exception {
    boolean storm = args[0].equals("storm");
    Thread main = Thread.currentThread();
    if (storm) {
      Thread.ofPlatform().daemon().start(() -> keepInterrupting(main.getThreadGroup()));
    }
    main.interrupt();
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    Intercomm parent = Intercomm.getParent();
    if (parent.isNull()) {
      communicate(world);
      write();
      join(world);
      if (!storm) {
        waitWithoutSpinning(world);
      }
      if (args.length > 1) {
        spawn(world, args[0]);
      }
    } else {
      parent.barrier();
      parent.disconnect();
    }
    MPI.Finalize();
    require(main.isInterrupted(), "the flag is kept");
  }

  private static void keepInterrupting(ThreadGroup group) {
    while (true) {
      group.interrupt();
      var _ = Thread.interrupted();
      LockSupport.parkNanos(1); // Takes the permit that the interrupt left.
      LockSupport.parkNanos(1_000_000);
    }
  }

  private static void communicate(Intracomm world) throws MPIException {
    int[] ones = new int[LONG_MESSAGE];
    ones[LONG_MESSAGE - 1] = 1;
    world.allReduce(ones, LONG_MESSAGE, MPI.INT, MPI.SUM);
    require(ones[LONG_MESSAGE - 1] == world.getSize(), "the sum is right");
    IntBuffer memory = MPI.newIntBuffer(1);
    Win win = new Win(memory, 1, 1, MPI.INFO_NULL, world);
    win.fence(0);
    win.accumulate(MPI.newIntBuffer(1).put(0, 1), 1, MPI.INT, 0, 0, 1, MPI.INT, MPI.SUM);
    win.fence(0);
    require(world.getRank() > 0 || memory.get(0) == world.getSize(), "the window has the sum");
    win.free();
    if (world.getRank() == world.getSize() - 1) {
      Tools.ofWorld().setEverywhere("coll_tuned_allreduce_algorithm", "ring");
    }
    world.barrier();
  }

  private static void join(Intracomm world) throws MPIException {
    if (world.getSize() == 1) {
      return;
    }
    Intercomm other;
    if (world.getRank() == 0) {
      String port = Intracomm.openPort();
      Intracomm.publishName("interrupted", port);
      world.barrier();
      other = MPI.COMM_SELF.accept(port, 0);
      Intracomm.unpublishName("interrupted", port);
      Intracomm.closePort(port);
    } else {
      world.barrier();
      other = MPI.COMM_SELF.connect(Intracomm.lookupName("interrupted"), 0);
    }
    other.barrier();
    other.disconnect();
    requireOnlyOwnThreadsInGroup();
  }

  /** A virtual thread and the first waits of any other park, which a set flag would cut short. */
  private static void waitWithoutSpinning(Intracomm world) throws MPIException {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long self = Thread.currentThread().threadId();
    long start = System.nanoTime();
    long parks = threads.getThreadInfo(self).getWaitedCount();
    if (world.getRank() == 0) {
      var _ = Thread.interrupted();
      while (System.nanoTime() - start < WAIT_NANOS) {
        LockSupport.parkNanos(WAIT_NANOS / 10);
      }
      Thread.currentThread().interrupt();
    }
    world.barrier();
    parks = threads.getThreadInfo(self).getWaitedCount() - parks;
    // No park is meant to be shorter than 50 microseconds, and most are far longer.
    require(parks < (System.nanoTime() - start) / 100_000, parks + " parks are few enough");
  }

  private static void spawn(Intracomm world, String mode) throws MPIException {
    String[] words = {Interrupted.class.getName(), mode};
    Intercomm children = world.spawn("java", words, 1, MPI.INFO_NULL, 0, null);
    requireOnlyOwnThreadsInGroup();
    children.barrier();
    children.disconnect();
  }

  private static void write() throws MPIException {
    Path path = Path.of(System.getProperty("java.io.tmpdir"), "jmca-" + UUID.randomUUID());
    File file =
        new File(
            MPI.COMM_SELF,
            path.toString(),
            MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE);
    file.iWriteAt(0, MPI.newIntBuffer(LONG_MESSAGE), LONG_MESSAGE, MPI.INT).waitFor();
    requireOnlyOwnThreadsInGroup();
    require(file.getSize() == 4L * LONG_MESSAGE, "the file is written");
    file.close();
  }

  private static void requireOnlyOwnThreadsInGroup() {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      boolean inReach = thread.getThreadGroup() == Thread.currentThread().getThreadGroup();
      require(!inReach || !thread.getName().startsWith("jmca-"), thread + " is out of reach");
    }
  }

  private static void require(boolean holds, String claim) {
    if (!holds) {
      throw new AssertionError("it is not so that " + claim);
    }
  }
}
