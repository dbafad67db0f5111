package org.jmca.itests.osgi.app;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Session;
import mpi.SessionService;
import mpi.Win;

/** What a test has the application do with sessions. */
public final class Calls {
  private Calls() {}

  public static Session open() throws MPIException {
    return Checks.service(SessionService.class).open();
  }

  /** The sum of the ranks' numbers, counted from 1, by way of a long and a short collective. */
  public static int addUp() throws MPIException {
    try (Session session = open();
        Intracomm comm = session.world().dup()) {
      int[] values = new int[50_000];
      Arrays.fill(values, comm.getRank() + 1);
      comm.allReduce(values, values.length, MPI.INT, MPI.SUM);
      comm.allReduce(values, 1, MPI.INT, MPI.MAX);
      return values[0];
    }
  }

  public static void init() throws MPIException {
    MPI.Init(new String[0]);
  }

  public static void finish() throws MPIException {
    MPI.Finalize();
  }

  public static void abort(Session session) {
    Checks.fails("abort", () -> session.world().abort(3));
  }

  /** Leaves threads in calls that nothing will end, in a session that it does not close. */
  public static List<FutureTask<Object>> block() throws MPIException {
    Intracomm world = open().world();
    Request pending = world.iRecv(new int[1], 1, MPI.INT, 0, 1);
    String closed = "session is closed";
    return List.of(
        Checks.blocked(closed, () -> world.recv(new int[1], 1, MPI.INT, 0, 0)),
        Checks.blocked(closed, () -> world.recv(new int[1], 1, MPI.INT, MPI.ANY_SOURCE, 0)),
        Checks.blocked(closed, () -> world.recvObject(0, 0)),
        Checks.blocked(closed, () -> world.probe(0, 0)),
        Checks.blocked(closed, () -> world.sSend(new int[1], 1, MPI.INT, 0, 2)),
        Checks.blocked(closed, () -> Request.waitAny(new Request[] {pending})));
  }

  public static Session leaveWindowOpen() throws MPIException {
    Session session = open();
    var _ = Win.allocate(4, 4, MPI.INFO_NULL, session.self());
    return session;
  }

  /** No receive or send of a closed session is left to meet these. */
  public static void echo(Session session) throws MPIException {
    Checks.that(session.world().iProbe(0, 2) == null, "a withdrawn send");
    for (int tag = 0; tag < 2; tag++) {
      int[] back = {0};
      session.world().sendRecv(new int[] {7}, 1, MPI.INT, 0, tag, back, 1, MPI.INT, 0, tag);
      Checks.that(back[0] == 7, "the echo");
    }
  }
}
