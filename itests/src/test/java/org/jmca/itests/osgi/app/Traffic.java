package org.jmca.itests.osgi.app;

import java.io.Serializable;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** Checked rounds of short, long, object and collective messages, until every rank has enough. */
public final class Traffic implements AutoCloseable {
  private static final int LONG_MESSAGE = 100_000;
  private static final int ROUNDS_TO_SEE = 3;
  private static final long PATIENCE_SECONDS = 90;

  /** Only the application's bundle can load this class. */
  private record Note(long round) implements Serializable {}

  private final Intracomm comm;
  private final AtomicLong rounds = new AtomicLong();
  private final FutureTask<Long> task = new FutureTask<>(this::run);
  private final Thread thread = new Thread(task, "traffic");
  private volatile boolean enough;

  public Traffic(Intracomm comm) {
    this.comm = comm;
    thread.start();
  }

  /** Returns once some whole rounds have passed since the call. */
  public void awaitProgress(String after) throws InterruptedException, ExecutionException {
    long goal = rounds.get() + ROUNDS_TO_SEE;
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    while (rounds.get() < goal) {
      if (task.isDone() || System.nanoTime() - deadline > 0) {
        Object state = task.isDone() ? task.get() : Arrays.toString(thread.getStackTrace());
        throw new AssertionError("no traffic after " + after + ": " + state);
      }
      Thread.sleep(1);
    }
  }

  @Override
  public void close() throws InterruptedException, ExecutionException {
    enough = true;
    if (!thread.join(Duration.ofSeconds(PATIENCE_SECONDS))) {
      throw new AssertionError("it does not end: " + Arrays.toString(thread.getStackTrace()));
    }
    task.get();
  }

  private long run() throws MPIException {
    int[] finished = {0};
    while (finished[0] < comm.getSize()) {
      long round = rounds.get();
      passOn(round, 1);
      passOn(round, LONG_MESSAGE);
      Note note = comm.bcastObject(new Note(round), (int) (round % comm.getSize()));
      check(note.round() == round, round);
      finished[0] = enough ? 1 : 0;
      comm.allReduce(finished, 1, MPI.INT, MPI.SUM);
      rounds.incrementAndGet();
    }
    return rounds.get();
  }

  private void passOn(long round, int count) throws MPIException {
    long[] out = new long[count];
    long[] in = new long[count];
    Arrays.setAll(out, at -> round * LONG_MESSAGE + at + 1);
    Request receive = comm.iRecv(in, count, MPI.LONG, MPI.ANY_SOURCE, MPI.ANY_TAG);
    comm.send(out, count, MPI.LONG, (comm.getRank() + 1) % comm.getSize(), 0);
    receive.waitFor();
    check(Arrays.equals(in, out), round);
  }

  private static void check(boolean holds, long round) {
    if (!holds) {
      throw new AssertionError("wrong data in round " + round);
    }
  }
}
