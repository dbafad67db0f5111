package org.jmca.benchmarks.work;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Tools;

/**
 * Each rank trades 1 MiB with its two neighbours, and then looks at what it holds. Rank 0 prints a
 * row of medians, each with the highest in brackets.
 */
public final class Growth {
  private static final int BYTES = 1 << 20;

  private Growth() {}

  public static void main(String[] args) throws MPIException, IOException {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long nanos = -processorNanos();
    long heap = -threads.getTotalThreadAllocatedBytes();
    MPI.Init(args);
    nanos += processorNanos();
    heap += threads.getTotalThreadAllocatedBytes();

    Intracomm world = MPI.COMM_WORLD;
    trade(world, 1);
    trade(world, -1);
    long[] own = {
      nanos / 1_000_000,
      heap / 1000,
      descriptors(),
      status("Threads"),
      status("RssShmem") * 1024 / 1000,
      Tools.ofWorld().read("btl_tcp_buffer_bytes") / 1000,
      status("VmRSS") * 1024 / 1_000_000
    };
    // Until all have looked, nobody may talk to anyone but a neighbour.
    for (int step = 0; step < world.getSize(); step++) {
      trade(world, 1, new byte[0]);
    }
    print(world, own);
    MPI.Finalize();
  }

  private static void trade(Intracomm world, int direction) throws MPIException {
    trade(world, direction, new byte[BYTES]);
  }

  private static void trade(Intracomm world, int direction, byte[] data) throws MPIException {
    int to = Math.floorMod(world.getRank() + direction, world.getSize());
    int from = Math.floorMod(world.getRank() - direction, world.getSize());
    world.sendRecvReplace(data, data.length, MPI.BYTE, to, 0, from, 0);
  }

  private static void print(Intracomm world, long[] own) throws MPIException {
    int size = world.getSize();
    long[] all = new long[size * own.length];
    world.gather(own, own.length, MPI.LONG, all, own.length, MPI.LONG, 0);
    if (world.getRank() == 0) {
      StringBuilder row =
          new StringBuilder("| " + Tools.ofWorld().get("btl") + " | " + size + " |");
      for (int i = 0; i < own.length; i++) {
        int column = i;
        long[] sorted =
            IntStream.range(0, size)
                .mapToLong(rank -> all[rank * own.length + column])
                .sorted()
                .toArray();
        row.append(" %d (%d) |".formatted(sorted[size / 2], sorted[size - 1]));
      }
      System.out.println(row);
    }
  }

  private static long processorNanos() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
  }

  private static long descriptors() throws IOException {
    try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
      return open.count();
    }
  }

  private static long status(String field) throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith(field + ":"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
