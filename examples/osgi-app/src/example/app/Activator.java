package example.app;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Session;
import mpi.SessionService;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.util.tracker.ServiceTracker;

/**
 * An application bundle that adds up the ranks' numbers twice, each time in a new session. With the
 * framework property {@code example.stop=true} it then stops its container.
 */
public final class Activator implements BundleActivator {
  private static final long PATIENCE_MILLIS = 60_000;

  private ServiceTracker<SessionService, SessionService> tracker;
  private Thread worker;

  @Override
  public void start(BundleContext context) {
    tracker = new ServiceTracker<>(context, SessionService.class, null);
    tracker.open();
    // Opening a session waits for the other containers, which an activator must not do.
    worker = Thread.ofPlatform().name("example").start(() -> work(context));
  }

  @Override
  public void stop(BundleContext context) throws InterruptedException {
    tracker.close(); // This also closes a session that is still open.
    worker.interrupt();
    worker.join(PATIENCE_MILLIS);
  }

  private void work(BundleContext context) {
    try {
      try {
        SessionService sessions = tracker.waitForService(PATIENCE_MILLIS);
        if (sessions == null) {
          throw new MPIException("There is no SessionService. Is org.jmca.api started?");
        }
        addUp(sessions, 1);
        addUp(sessions, 2);
      } finally {
        if (Boolean.parseBoolean(context.getProperty("example.stop"))) {
          context.getBundle(Constants.SYSTEM_BUNDLE_ID).stop();
        }
      }
    } catch (MPIException | BundleException | InterruptedException e) {
      System.err.println("The example ends early: " + e);
    }
  }

  private static void addUp(SessionService sessions, int round) throws MPIException {
    try (Session session = sessions.open();
        Intracomm comm = session.world().dup()) {
      int[] sum = {comm.getRank() + 1};
      comm.allReduce(sum, 1, MPI.INT, MPI.SUM);
      System.out.println(
          "Session %d: rank %d of %d has the sum %d"
              .formatted(round, comm.getRank(), comm.getSize(), sum[0]));
    }
  }
}
