package org.jmca.benchmarks.work;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import mpi.MPI;
import mpi.MPIException;

/** Rank 1 waits in a receive, while rank 0 looks at its memory and its use of the processor. */
public final class Idle {
  private static final Duration SETTLING = Duration.ofSeconds(1);
  private static final Duration WATCHING = Duration.ofSeconds(3);

  private Idle() {}

  public static void main(String[] args) throws MPIException, IOException, InterruptedException {
    MPI.Init(args);
    long[] pid = {ProcessHandle.current().pid()};
    MPI.COMM_WORLD.bcast(pid, 1, MPI.LONG, 1);
    if (MPI.COMM_WORLD.getRank() == 0) {
      Thread.sleep(SETTLING);
      Duration before = processorTime(pid[0]);
      Thread.sleep(WATCHING);
      double share = (double) processorTime(pid[0]).minus(before).toNanos() / WATCHING.toNanos();
      System.out.println(residentKibibytes(pid[0]) * 1024 / 1e6 + " " + 100 * share);
      MPI.COMM_WORLD.send(pid, 1, MPI.LONG, 1, 0);
    } else {
      MPI.COMM_WORLD.recv(pid, 1, MPI.LONG, 0, 0);
    }
    MPI.Finalize();
  }

  private static Duration processorTime(long pid) {
    return ProcessHandle.of(pid).orElseThrow().info().totalCpuDuration().orElseThrow();
  }

  private static long residentKibibytes(long pid) throws IOException {
    return Files.readAllLines(Path.of("/proc", Long.toString(pid), "status")).stream()
        .filter(line -> line.startsWith("VmRSS:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
