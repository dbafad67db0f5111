package org.jmca.benchmarks.work;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.MPI;
import mpi.MPIException;

/** A hello on many threads, which then tells the peak memory of their JVM. */
public final class Crowd {
  private Crowd() {}

  public static void main(String[] args) throws MPIException, IOException {
    MPI.Init(args);
    System.out.println("hello from " + MPI.COMM_WORLD.getRank());
    MPI.Finalize();
    if (Thread.currentThread().getName().equals("rank-0")) {
      Files.readAllLines(Path.of("/proc/self/status")).forEach(System.out::println);
    }
  }
}
