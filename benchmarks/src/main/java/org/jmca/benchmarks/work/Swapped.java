package org.jmca.benchmarks.work;

import java.util.concurrent.Semaphore;
import java.util.stream.LongStream;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/**
 * An 8-byte ping-pong that never stops. For each line of input, rank 0 prints the longest round
 * trip since the line before, in ms, and then the half round trip once it is warm, in µs.
 */
public final class Swapped {
  private static final int BATCH = 1000;
  private static final long WARMING_NANOS = 1_500_000_000;
  private static final long TIMING_NANOS = 500_000_000;

  private final long[] word = {1};
  private final Comm world = MPI.COMM_WORLD;
  private final int rank;
  private long last = System.nanoTime();
  private long longest;
  private boolean watching;

  private Swapped() throws MPIException {
    rank = world.getRank();
  }

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Swapped job = new Swapped();
    if (job.rank == 0) {
      job.lead();
    } else {
      while (job.word[0] != 0) {
        job.batch();
      }
    }
    MPI.Finalize();
  }

  private void lead() throws MPIException {
    watching = true;
    Semaphore asked = new Semaphore(0);
    Thread reader =
        Thread.ofPlatform()
            .start(
                () -> {
                  while (IO.readln() != null) {
                    asked.release();
                  }
                });
    while (reader.isAlive()) {
      batch();
      if (asked.tryAcquire()) {
        // The new code's first calls, and its compilation, are part of what a swap costs.
        medianTrip(WARMING_NANOS);
        double pause = longest / 1e6;
        watching = false;
        System.out.println(pause + " " + medianTrip(TIMING_NANOS) / 2e3);
        watching = true;
        longest = 0;
        last = System.nanoTime();
      }
    }
    word[0] = 0;
    batch();
  }

  private double medianTrip(long nanos) throws MPIException {
    LongStream.Builder times = LongStream.builder();
    for (long end = System.nanoTime() + nanos; System.nanoTime() < end; ) {
      long start = System.nanoTime();
      batch();
      times.add(System.nanoTime() - start);
    }
    long[] sorted = times.build().sorted().toArray();
    return (double) sorted[sorted.length / 2] / BATCH;
  }

  /** The barrier shows the pause of a coll swap. */
  private void batch() throws MPIException {
    for (int trip = 0; trip < BATCH; trip++) {
      if (rank == 0) {
        world.send(word, 1, MPI.LONG, 1, 0);
        world.recv(word, 1, MPI.LONG, 1, 0);
      } else {
        world.recv(word, 1, MPI.LONG, 0, 0);
        world.send(word, 1, MPI.LONG, 0, 0);
      }
      if (watching) {
        long now = System.nanoTime();
        longest = Math.max(longest, now - last);
        last = now;
      }
    }
    world.barrier();
  }
}
