package org.jmca.itests.osgi.app;

import java.time.Duration;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.locks.LockSupport;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Session;
import mpi.SessionService;

/**
 * A Declarative Services component that keeps messages flowing for as long as it is active. When it
 * is deactivated, it waits for its thread and then communicates once more.
 */
public final class Worker {
  public static final String ACTIVATIONS = "activations";
  public static final String ROUNDS = "rounds";
  public static final String FAILURES = "failures";
  public static final String FAREWELLS = "farewells";
  public static final String STUCK = "stuck";

  private final ConcurrentMap<String, Long> counts;
  private final Session session;
  private final Intracomm comm;
  private final Thread thread = new Thread(this::work, "worker");
  private volatile boolean enough;

  public Worker(SessionService sessions, ConcurrentMap<String, Long> counts) throws MPIException {
    this.counts = counts;
    session = sessions.open();
    comm = session.world();
    count(ACTIVATIONS);
    thread.start();
  }

  public void deactivate() throws InterruptedException, MPIException {
    enough = true;
    try (Session _ = session) {
      if (!thread.join(Duration.ofSeconds(20))) {
        count(STUCK);
        return;
      }
      round();
      count(FAREWELLS);
    } catch (MPIException _) {
      count(FAILURES);
    }
  }

  private void work() {
    try {
      while (!enough) {
        round();
        count(ROUNDS);
        LockSupport.parkNanos(100_000);
      }
    } catch (MPIException _) {
      count(FAILURES);
    }
  }

  private void round() throws MPIException {
    try (Intracomm copy = comm.dup()) {
      long[] sent = {System.nanoTime()};
      long[] back = {0};
      copy.sendRecv(sent, 1, MPI.LONG, 0, 0, back, 1, MPI.LONG, 0, 0);
      copy.allReduce(back, 1, MPI.LONG, MPI.SUM);
      Checks.that(back[0] == sent[0], "the data");
    }
  }

  private void count(String what) {
    counts.merge(what, 1L, Long::sum);
  }
}
