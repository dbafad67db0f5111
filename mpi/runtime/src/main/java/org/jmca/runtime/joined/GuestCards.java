package org.jmca.runtime.joined;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Reply;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.route.Card;
import org.jmca.runtime.route.PeerRoute;
import org.jmca.runtime.route.Peers;
import org.jmca.runtime.route.Router;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.PeerId;
import org.jmca.support.thread.Deadline;

/**
 * Trades cards with guests, also when one job changes its transports and the other does not. The
 * rank that changes has each guest stop sending to it. The guest then asks for its card, and gets
 * the answer when the change is over.
 */
public final class GuestCards {
  private static final Topic<PeerId, Offered> CARD =
      new Topic<>("joined.card", PeerId.class, Offered.class);

  /** The answer is the other end's count, once the asker's fragments have arrived. */
  private static final Topic<SentCount, Long> STOP =
      new Topic<>("joined.stop", SentCount.class, Long.class);

  private static final long HOLD_NANOS = TimeUnit.SECONDS.toNanos(1);

  private record Edition(long number, Card card) {}

  /** While a change is under way, the asker is to ask again. */
  private record Offered(Edition edition, boolean changing) {}

  private final Peers peers;
  private final Router router;
  private final ControlChannel control;
  private final ProgressEngine progress;

  /** The newest edition of each guest's card that is in use. */
  private final Map<Peer, Long> editions = new HashMap<>();

  // Guarded by this.
  private final Set<Peer> readers = new HashSet<>();
  private final Set<Peer> parting = new HashSet<>();
  private boolean changing;
  private long edition;

  public GuestCards(Peers peers, Router router, ControlChannel control, ProgressEngine progress) {
    this.peers = peers;
    this.router = router;
    this.control = control;
    this.progress = progress;
    control.serveGuests(CARD, this::giveCard);
    control.serveGuests(STOP, this::stopSending);
  }

  /** A guest's card as it is now. */
  public Card fetch(Peer guest) {
    return ask(guest).card();
  }

  /**
   * While this rank's routes are paused: brings the traffic with every guest to rest, until {@link
   * #changeIsOver}.
   *
   * @throws ControlException if a guest that may still be running does not follow
   */
  public void stopGuests(Duration limit) {
    Set<Peer> guests;
    synchronized (this) {
      changing = true;
      awaitPartings(Deadline.after(limit));
      guests = new HashSet<>(readers);
    }
    if (guests.isEmpty() && peers.guests().all().isEmpty()) {
      return; // The program is paused, and the first run of what follows takes milliseconds.
    }
    peers.guests().all().stream()
        .filter(peer -> router.hasRoute(peer.index()))
        .filter(peer -> peers.guests().isHeld(peer) || router.isInUse(peer))
        .forEach(guests::add);
    List<PeerRoute> routes =
        guests.stream()
            .map(guest -> router.route(guest.index()))
            .filter(route -> !route.isRetired())
            .toList();
    Deadline deadline = Deadline.after(limit);
    List<Reply<Long>> replies =
        control.ask(
            routes.stream().map(route -> route.peer().index()).toList(),
            STOP,
            guest ->
                new SentCount(peers.self().id(), progress.callFirst(router.route(guest)::sent)),
            limit);
    for (Reply<Long> reply : replies) {
      PeerRoute route = router.route(reply.rank());
      if (reply.refusal() == null) {
        drain(route, reply.orThrow(), deadline);
      } else if (deadline.hasPassed() || router.dependsOn(route.peer())) {
        throw new ControlException(route.peer() + " did not follow: " + reply.refusal());
      }
    }
  }

  /** Whether it was committed or aborted, and whether or not guests were stopped. */
  public synchronized void changeIsOver(boolean committed) {
    edition += committed ? 1 : 0;
    changing = false;
    notifyAll();
  }

  /** Whether this rank or the guest has the other's card. */
  synchronized boolean areTradedWith(Peer guest) {
    return readers.contains(guest) || peers.hasCard(guest);
  }

  /** A parting sets the counts of fragments to zero, so it never overlaps a change, or another. */
  synchronized boolean beginParting(Peer guest) {
    return !changing && parting.add(guest);
  }

  synchronized void endParting(Peer guest) {
    parting.remove(guest);
    notifyAll();
  }

  /** Neither has the other's card any more. */
  void forget(Peer guest) {
    synchronized (this) {
      readers.remove(guest);
    }
    synchronized (editions) {
      editions.remove(guest);
    }
  }

  private synchronized void awaitPartings(Deadline deadline) {
    try {
      while (!parting.isEmpty() && !deadline.hasPassed()) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline.left().toNanos());
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    if (!parting.isEmpty()) {
      throw new ControlException(parting.iterator().next() + " has not finished disconnecting");
    }
  }

  private synchronized Offered giveCard(PeerId asker) {
    try {
      long end = System.nanoTime() + HOLD_NANOS;
      while (changing && end - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    if (!changing) {
      readers.add(peers.get(asker));
    }
    return new Offered(new Edition(edition, peers.card(peers.self())), changing);
  }

  private Edition ask(Peer guest) {
    try {
      Offered answer;
      do {
        answer = control.ask(guest.index(), CARD, peers.self().id(), Joins.ANSWER_TIME).orThrow();
      } while (answer.changing());
      return answer.edition();
    } catch (ControlException e) {
      throw new MpiError(
          ErrorClass.PROC_ABORTED,
          "cannot get the addresses of " + guest + ": " + e.getMessage(),
          e);
    }
  }

  private long stopSending(SentCount request) {
    PeerRoute route = router.route(request.asker());
    long sent = router.suspend(route);
    Thread.ofPlatform().name("jmca-join").daemon().start(() -> resumeAfterChange(route));
    drain(route, request.fragments(), Deadline.after(Joins.ANSWER_TIME));
    return sent;
  }

  private void resumeAfterChange(PeerRoute route) {
    Edition now;
    try {
      now = ask(route.peer());
    } catch (MpiError gone) {
      if (router.dependsOn(route.peer())) {
        router.lost().suspect(route.peer().index(), gone);
      }
      progress.lockFirst();
      try {
        route.retire();
      } finally {
        progress.unlock();
      }
      return;
    }
    synchronized (editions) {
      // The answers to two changes may overtake each other.
      boolean newer = now.number() > editions.getOrDefault(route.peer(), -1L);
      editions.merge(route.peer(), now.number(), Math::max);
      router.resume(route, newer ? now.card() : null);
    }
  }

  /** Waits until so many fragments have come, or the guest is lost. */
  void drain(PeerRoute route, long fragments, Deadline deadline) {
    progress.checkAlive();
    if (!router.awaitReceived(route, fragments, deadline)) {
      throw new ControlException("what " + route.peer() + " sent did not arrive in " + deadline);
    }
  }
}
