package org.jmca.itests.threads;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.Serializable;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Programs for thread ranks, of which the argument picks one. */
public final class Scenes {
  private record Note(int from) implements Serializable {}

  @SuppressWarnings("NonFinalStaticField") // Each rank must have its own.
  private static int visits;

  void main(String[] args) throws Exception {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    switch (args[0]) {
      case "statics" -> statics(world, rank);
      case "talk" -> talk(world, rank);
      case "exit" -> exitAfterFinalize(rank, Integer.parseInt(args[1]));
      default -> fail(world, rank, args[0]);
    }
    MPI.Finalize();
  }

  private static void statics(Intracomm world, int rank) throws MPIException {
    visits++;
    world.barrier();
    Note note = world.bcastObject(new Note(rank), 1);
    System.out.println(rank + ": " + visits + " " + note.from());
  }

  private static void talk(Intracomm world, int rank) throws Exception {
    System.out.print("rank " + rank);
    world.barrier();
    System.out.println(" speaks");
    world.barrier();
    String line = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
    Thread main = Thread.currentThread();
    Thread.ofPlatform().start(() -> sayAfterTheEndOf(main, "read " + line));
  }

  /** The rank must wait for this thread, which nobody joins. */
  private static void sayAfterTheEndOf(Thread main, String words) {
    while (Stream.of(main.getStackTrace()).anyMatch(at -> at.getMethodName().equals("main"))) {
      LockSupport.parkNanos(10_000_000);
    }
    LockSupport.parkNanos(500_000_000);
    System.err.println(words);
  }

  /** Rank 0 exits at once, and the other has more to say. */
  private static void exitAfterFinalize(int rank, int status) throws Exception {
    MPI.Finalize();
    try {
      if (rank == 0) {
        System.exit(status);
      }
      Thread.sleep(200);
      System.out.print("last words");
      Runtime.getRuntime().halt(0);
    } finally {
      System.out.println("exit returned");
    }
  }

  /** Rank 0 fails, rank 1 waits for it, and any other computes for ever. */
  private static void fail(Intracomm world, int rank, String how) throws MPIException {
    try {
      world.barrier(); // Rank 0 may leave it, and fail, while the others are still inside.
      if (rank == 1) {
        world.recv(new int[1], 1, MPI.INT, 0, 0);
      }
    } catch (MPIException e) {
      if (rank <= 1) {
        System.out.println("rank " + rank + " caught " + e.getErrorClass());
        throw e;
      }
    }
    while (rank > 1 || how.equals("hang")) {
      Thread.interrupted();
      LockSupport.park();
    }
    if (how.equals("throw")) {
      throw new IllegalStateException("the first mistake");
    }
    System.exit(Integer.parseInt(how));
  }
}
