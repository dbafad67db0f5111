package org.jmca.itests.ending;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Threads of rank 0 die in the way that the argument names. Rank 1 waits for it meanwhile. */
public final class Deaths {
  @SuppressWarnings("JdkObsolete") // Its small nodes leave no gap in the heap.
  private static final List<long[]> HOARD = new LinkedList<>();

  private Deaths() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    if (world.getRank() == 0) {
      act(args[0]);
    } else if (args[0].equals("recover")) {
      while (new File("full").length() == 0) {
        Thread.sleep(10);
      }
    }
    world.barrier();
    MPI.Finalize();
    if (args[0].equals("after-finalize")) {
      Thread.ofPlatform().start(Deaths::breakAssertion).join();
      System.out.println("done");
    }
  }

  private static void act(String how) throws InterruptedException, IOException {
    Thread.Builder worker = Thread.ofPlatform().name("worker");
    switch (how) {
      case "harmless" -> harmless();
      case "recover" -> recover();
      case "after-finalize" -> {}
      case "error" -> dieFor(() -> worker.start(Deaths::breakAssertion));
      case "virtual-error" -> dieFor(() -> Thread.startVirtualThread(Deaths::breakAssertion));
      case "virtual-caller" -> dieFor(() -> Thread.startVirtualThread(Deaths::callAndFail));
      case "common-caller" -> dieFor(() -> ForkJoinPool.commonPool().execute(Deaths::callAndFail));
      case "past-handler" -> {
        Thread.setDefaultUncaughtExceptionHandler((_, _) -> System.out.println("handler ran"));
        dieFor(() -> worker.start(Deaths::callAndFail));
      }
      case "worker-fills" -> dieFor(() -> worker.start(Deaths::fillHeap));
      case "no-room" -> {
        // The handler takes the room that was kept for the report.
        Thread.setDefaultUncaughtExceptionHandler((_, _) -> fillHeap());
        fillHeap();
      }
      default -> throw new IllegalArgumentException(how);
    }
  }

  private static void harmless() throws InterruptedException {
    Thread.ofPlatform().name("side").start(() -> fail("in a thread")).join();
    Thread.ofVirtual().start(() -> fail("in a virtual thread")).join();
    Thread[] pooled = new Thread[1];
    try (ExecutorService pool = Executors.newSingleThreadExecutor()) {
      pool.execute(
          () -> {
            pooled[0] = Thread.currentThread();
            fail("in a pool");
          });
    }
    pooled[0].join();
    Thread.ofPlatform()
        .uncaughtExceptionHandler((_, _) -> System.out.println("its own handler ran"))
        .start(Deaths::callAndFail)
        .join();
    Thread.setDefaultUncaughtExceptionHandler((_, _) -> System.out.println("the default ran"));
    Thread.ofPlatform().start(() -> fail("unprinted")).join();
  }

  /** Rank 1's message, and its word that it has waited long, both come while the heap is full. */
  private static void recover() throws InterruptedException, IOException {
    try (OutputStream sign = new FileOutputStream("full")) {
      // These could not be linked later.
      Thread.sleep(1);
      sign.write(new byte[0]);
      byte[] word = {1};
      try {
        fillHeap();
      } catch (OutOfMemoryError _) {
        sign.write(word);
        Thread.sleep(2000);
        HOARD.clear();
        System.out.println("recovered");
      }
    }
  }

  /** Main waits for ever for a thread that dies. */
  private static void dieFor(Runnable start) throws InterruptedException {
    start.run();
    new CountDownLatch(1).await();
  }

  private static void fillHeap() {
    while (true) {
      HOARD.add(new long[2]);
    }
  }

  private static void breakAssertion() {
    throw new AssertionError("the mistake");
  }

  private static void callAndFail() {
    try {
      fail("of rank " + MPI.COMM_WORLD.getRank());
    } catch (MPIException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private static void fail(String where) {
    throw new IllegalStateException("the mistake " + where);
  }
}
