package org.jmca.itests.launch;

import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import mpi.MPI;
import mpi.MPIException;

/** A job in which rank 1 ends in the way that the argument names, while the others need it. */
public final class Ending {
  static final String READY = "ready ";

  private Ending() {}

  public static void main(String[] args) throws MPIException {
    String how = args[0];
    boolean culprit =
        !"0".equals(System.getenv("OMPI_COMM_WORLD_RANK"))
            && !"0".equals(System.getenv("PMI_RANK"));
    if (culprit && how.equals("exit-before-init")) {
      return;
    }
    if (how.equals("compute-before-init")) {
      compute(culprit ? 1 : 0);
    }
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.getRank();
    MPI.COMM_WORLD.barrier();
    switch (how) {
      case "compute" -> compute(rank);
      case "stubborn" -> {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> compute(rank)));
        compute(rank);
      }
      case "all-throw" -> throw new IllegalStateException("everybody's mistake");
      case "chatter" -> {
        while (true) {
          System.out.println("rank " + rank + " has more to say");
        }
      }
      case "after-finalize" -> {
        MPI.Finalize();
        System.exit(rank == 0 ? 0 : 5);
      }
      default -> {
        if (rank == MPI.COMM_WORLD.getSize() - 1) {
          end(how, args);
          return;
        }
        ready(rank);
        MPI.COMM_WORLD.barrier();
      }
    }
  }

  private static void end(String how, String[] args) throws MPIException {
    switch (how) {
      case "return" -> {}
      case "exit" -> System.exit(Integer.parseInt(args[1]));
      case "abort" -> MPI.COMM_WORLD.abort(Integer.parseInt(args[1]));
      case "wait" -> compute(MPI.COMM_WORLD.getRank());
      case "throw", "throw-past-handler" -> {
        if (!how.equals("throw")) {
          Thread.setDefaultUncaughtExceptionHandler((_, _) -> System.out.println("handler ran"));
        }
        Executors.newFixedThreadPool(1).execute(() -> {});
        throw new IllegalStateException("the culprit's mistake");
      }
      case "worker-throws" -> {
        Thread.ofPlatform().name("worker").start(Ending::callAndFail);
        compute(1);
      }
      default -> throw new IllegalArgumentException(how);
    }
  }

  private static void callAndFail() {
    try {
      throw new IllegalStateException("the worker's mistake on rank " + MPI.COMM_WORLD.getRank());
    } catch (MPIException e) {
      throw new AssertionError(e);
    }
  }

  private static void ready(int rank) {
    System.out.println(READY + rank + " " + ProcessHandle.current().pid());
  }

  /** Makes no MPI call, and takes no CPU from the tests beside it. */
  private static void compute(int rank) {
    ready(rank);
    while (true) {
      LockSupport.park();
    }
  }
}
