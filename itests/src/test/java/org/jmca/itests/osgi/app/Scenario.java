package org.jmca.itests.osgi.app;

import java.util.concurrent.Callable;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Session;
import mpi.SessionService;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

/** What the application bundle of one container of a job does. Its host names bundles to cycle. */
public final class Scenario implements Callable<String> {
  @Override
  public String call() throws Exception {
    BundleContext context = FrameworkUtil.getBundle(Scenario.class).getBundleContext();
    SessionService sessions = context.getService(context.getServiceReference(SessionService.class));
    int rank;
    try (Session first = sessions.open()) {
      rank = first.world().getRank();
    }
    // Ranks need not agree on how many sessions they open.
    for (int extra = 0; extra < rank; extra++) {
      sessions.open().close();
    }
    // This one stays open, for the container to close.
    Intracomm comm = sessions.open().world().dup();
    for (int turn = 0; turn < comm.getSize(); turn++) {
      try (Traffic traffic = new Traffic(comm)) {
        traffic.awaitProgress("the start");
        for (String name : context.getProperty("cycled").split(",", -1)) {
          if (turn == rank && !name.isEmpty()) {
            new Operator(context, traffic).cycle(name);
          }
        }
      }
    }
    if (Boolean.parseBoolean(context.getProperty("blocked"))) {
      leaveAThreadBlocked(comm);
    }
    return "rank " + rank + " of " + comm.getSize();
  }

  /** Its message never comes, so only the container's stop can end it. */
  private static void leaveAThreadBlocked(Intracomm comm) throws MPIException {
    int rank = comm.getRank();
    Thread.ofPlatform()
        .name("blocked")
        .start(
            () -> {
              try {
                comm.sendRecv(new int[0], 0, MPI.INT, rank, 1, new int[0], 0, MPI.INT, rank, 2);
              } catch (MPIException e) {
                System.err.println("woken: " + e.getMessage());
              }
            });
    comm.recv(new int[0], 0, MPI.INT, rank, 1);
  }
}
