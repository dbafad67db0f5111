package mpi;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.Request.Listener;
import org.jmca.spi.pml.Transfer;

/**
 * Fills the arrays of receives that nobody will wait for. Primitive data is stored as it arrives.
 * Objects and errors need the program's thread, and get it in the next call that could tell the
 * program of their arrival.
 */
final class FreedReceives {
  private static final Queue<Runnable> ARRIVED = new ConcurrentLinkedQueue<>();

  private FreedReceives() {}

  static void add(Receiving receive, boolean runsUserCode) {
    Listener listener = runsUserCode ? _ -> ARRIVED.add(receive::finish) : _ -> store(receive);
    Transfer transfer = receive.transfer();
    Progress progress = receive.host.progress();
    progress.lock();
    try {
      if (transfer.isMet()) {
        listener.completed(transfer);
      } else {
        transfer.listen(listener);
      }
    } finally {
      progress.unlock();
    }
    deliver();
  }

  static void deliver() {
    if (!ARRIVED.isEmpty()) {
      deliverAll();
    }
  }

  /** A step stays in the queue while it runs, so that other threads wait for its data. */
  private static synchronized void deliverAll() {
    for (Runnable step = ARRIVED.peek(); step != null; step = ARRIVED.peek()) {
      try {
        step.run();
      } catch (MpiError e) {
        throw new MpiError(e.errorClass(), "a freed receive has failed: " + e.detail(), e);
      } finally {
        ARRIVED.remove();
      }
    }
  }

  private static void store(Receiving receive) {
    try {
      receive.finish();
    } catch (MpiError failure) {
      ARRIVED.add(
          () -> {
            throw failure;
          });
    }
  }
}
