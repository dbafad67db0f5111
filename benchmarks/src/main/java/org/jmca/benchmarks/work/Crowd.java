package org.jmca.benchmarks.work;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.MPIException;

/** {@link Hello} on many threads, which then tells the peak memory of their JVM. */
public final class Crowd {
  private Crowd() {}

  public static void main(String[] args) throws MPIException, IOException {
    Hello.main(args);
    if (Thread.currentThread().getName().equals("rank-0")) {
      Files.readAllLines(Path.of("/proc/self/status")).forEach(System.out::println);
    }
  }
}
