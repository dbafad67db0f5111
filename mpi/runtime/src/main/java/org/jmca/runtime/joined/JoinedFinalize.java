package org.jmca.runtime.joined;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Reply;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.progress.BlockingTask;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.route.PeerRoute;
import org.jmca.runtime.route.Peers;
import org.jmca.runtime.route.Router;
import org.jmca.spi.Peer;
import org.jmca.spi.PeerId;
import org.jmca.spi.pml.Pending;

/**
 * Finalize, towards other jobs. A rank waits for each guest with which it still shares a
 * communicator, and until every guest has what was sent to it. Then it has them stop sending.
 */
public final class JoinedFinalize {
  static final Topic<PeerId, Status> STATUS =
      new Topic<>("joined.status", PeerId.class, Status.class);
  private static final Topic<PeerId, Nothing> GOODBYE =
      new Topic<>("joined.goodbye", PeerId.class, Nothing.class);
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** How long a transfer may stand still once both ends are in Finalize. */
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** What a guest says of itself and of the asker. */
  record Status(boolean finalizing, boolean holdsAsker, long received) {}

  private record Traffic(long sent, long received, boolean inFlight) {}

  private final Peers peers;
  private final Router router;
  private final ControlChannel control;
  private final ProgressEngine progress;
  private final Disconnects disconnects;
  private final Supplier<Pending> pml;
  private volatile boolean finalizing;

  public JoinedFinalize(
      Peers peers,
      Router router,
      ControlChannel control,
      ProgressEngine progress,
      Disconnects disconnects,
      Supplier<Pending> pml) {
    this.peers = peers;
    this.router = router;
    this.control = control;
    this.progress = progress;
    this.disconnects = disconnects;
    this.pml = pml;
    control.serveGuests(STATUS, this::status);
    control.serveGuests(GOODBYE, this::goodbye);
  }

  public void run() {
    finalizing = true;
    disconnects.stop();
    for (Peer guest : peers.guests().all()) {
      if (peers.guests().isHeld(guest) || router.isInUse(guest)) {
        BlockingTask.run(progress, "jmca-finalize", () -> finishWith(guest));
        // This job may take long to end, and the guest would keep a thread and a socket for it.
        control.hangUp(guest.index());
      }
    }
  }

  private Reply<?> finishWith(Peer guest) {
    PeerId self = peers.self().id();
    PeerRoute route = router.route(guest.index());
    Traffic before = null;
    long moved = System.nanoTime();
    for (long pause = LONGEST_PAUSE_NANOS / 100;
        ;
        pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS)) {
      Traffic now = progress.callFirst(() -> traffic(route));
      Reply<Status> reply = control.ask(guest.index(), STATUS, self, Joins.ANSWER_TIME);
      if (reply.refusal() != null || Thread.currentThread().isInterrupted()) {
        return reply; // It has ended. If that was a death, the watch on its job says so.
      }
      Status status = reply.orThrow();
      if (!now.equals(before) || !status.finalizing()) {
        moved = System.nanoTime();
      }
      boolean connected =
          !status.finalizing() && status.holdsAsker() && peers.guests().isHeld(guest);
      boolean settled = !now.inFlight() || System.nanoTime() - moved > PATIENCE_NANOS;
      if (!connected && settled && status.received() >= now.sent()) {
        progress.callFirst(route::retire);
        return control.ask(guest.index(), GOODBYE, self, Joins.ANSWER_TIME);
      }
      before = now;
      LockSupport.parkNanos(pause);
    }
  }

  private Traffic traffic(PeerRoute route) {
    boolean inFlight =
        pml.get().inFlight().anyMatch(transfer -> transfer.peer() == route.peer().index());
    return new Traffic(route.sent(), route.received(), inFlight);
  }

  private Status status(PeerId asker) {
    PeerRoute route = router.route(asker);
    long received =
        progress.callFirst(
            () -> {
              progress.drain();
              return route.received();
            });
    return new Status(finalizing, peers.guests().isHeld(route.peer()), received);
  }

  private Nothing goodbye(PeerId leaver) {
    disconnects.begin(List.of(progress.callFirst(router.route(leaver)::retire).peer()));
    return Nothing.NOTHING;
  }
}
