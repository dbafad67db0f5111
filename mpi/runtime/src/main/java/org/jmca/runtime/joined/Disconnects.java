package org.jmca.runtime.joined;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Reply;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.route.Guests;
import org.jmca.runtime.route.PeerRoute;
import org.jmca.runtime.route.Peers;
import org.jmca.runtime.route.Router;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.PeerId;
import org.jmca.spi.coll.Withdrawal;
import org.jmca.spi.pml.Pending;
import org.jmca.spi.pml.PmlModule;
import org.jmca.support.thread.Deadline;
import org.jmca.support.thread.LibraryGroup;
import org.jmca.support.thread.Uninterruptible;
import org.jspecify.annotations.Nullable;

/**
 * Frees what is kept for the guests that nothing holds any more, in the background.
 *
 * <p>The two ranks may meet again at any moment, so both stop sending, wait for what is under way,
 * and release each other before either goes on. The rank whose job's id is the lower leads.
 *
 * <p>Each answer says whether the two have parted.
 */
public final class Disconnects implements AutoCloseable {
  /** The follower has the leader begin. */
  private static final Topic<PeerId, Boolean> WISH =
      new Topic<>("joined.part.wish", PeerId.class, Boolean.class);

  /** The follower stops sending, and then asks for the release. */
  private static final Topic<SentCount, Boolean> STOP =
      new Topic<>("joined.part.stop", SentCount.class, Boolean.class);

  /** The leader releases the follower, which then does the same. */
  private static final Topic<SentCount, Boolean> RELEASE =
      new Topic<>("joined.part.release", SentCount.class, Boolean.class);

  private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final Duration JOIN = Duration.ofSeconds(5);

  /** A guest that cannot be reached so many times in a row has ended. */
  private static final int MOST_SILENCES = 3;

  private enum Outcome {
    DONE,
    LATER,
    SILENT
  }

  private final Peers peers;
  private final Guests guests;
  private final Router router;
  private final GuestCards cards;
  private final ControlChannel control;
  private final ProgressEngine progress;
  private final Supplier<@Nullable PmlModule> pml;
  private final Set<Peer> led = ConcurrentHashMap.newKeySet();
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private volatile boolean stopped;

  /** {@code pml} gives null while the rank has none. */
  public Disconnects(
      Peers peers,
      Router router,
      GuestCards cards,
      ControlChannel control,
      ProgressEngine progress,
      Supplier<@Nullable PmlModule> pml) {
    this.peers = peers;
    this.guests = peers.guests();
    this.router = router;
    this.cards = cards;
    this.control = control;
    this.progress = progress;
    this.pml = pml;
    control.serveGuests(WISH, wish -> lead(peers.get(wish)) == Outcome.DONE);
    control.serveGuests(STOP, this::follow);
    control.serveGuests(RELEASE, this::releaseAsLeader);
  }

  /** Sets about parting from these guests. It waits for nothing. */
  synchronized void begin(List<Peer> dismissed) {
    if (!dismissed.isEmpty() && !stopped && progress.failure() == null) {
      Thread thread = LibraryGroup.newThread("jmca-parting", () -> partFrom(dismissed));
      threads.add(thread);
      thread.start();
    }
  }

  /** From Finalize on, none begins. */
  synchronized void stop() {
    stopped = true;
    threads.forEach(LockSupport::unpark);
  }

  @Override
  public void close() {
    stop();
    threads.forEach(Thread::interrupt);
    Deadline deadline = Deadline.after(JOIN);
    threads.forEach(thread -> Uninterruptible.join(thread, deadline));
  }

  private void partFrom(List<Peer> dismissed) {
    Map<Peer, Integer> silences = new LinkedHashMap<>();
    dismissed.forEach(guest -> silences.put(guest, 0));
    try {
      long pause = FIRST_PAUSE_NANOS;
      while (!stopped) {
        silences.entrySet().removeIf(this::tryOnce);
        if (silences.isEmpty()) {
          return;
        }
        LockSupport.parkNanos(pause);
        pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS);
      }
    } catch (MpiError rankHasFailed) {
      // All that it has goes when it closes.
    } finally {
      threads.remove(Thread.currentThread());
    }
  }

  /** Returns whether there is no more to do for this guest. */
  private boolean tryOnce(Map.Entry<Peer, Integer> silences) {
    Peer guest = silences.getKey();
    if (stopped || guests.isHeld(guest)) {
      return true;
    }
    if (!router.isInUse(guest) && !cards.areTradedWith(guest)) {
      control.hangUp(guest.index());
      return noteParted(guest);
    }
    if (silences.getValue() == MOST_SILENCES || router.route(guest.index()).isRetired()) {
      return releaseEnded(guest);
    }
    Outcome outcome =
        leads(guest)
            ? lead(guest)
            : isFree(guest) ? ask(guest, WISH, peers.self().id()) : Outcome.LATER;
    silences.setValue(outcome == Outcome.SILENT ? silences.getValue() + 1 : 0);
    return false;
  }

  private boolean releaseEnded(Peer guest) {
    if (!cards.beginParting(guest)) {
      return false;
    }
    try {
      release(guest);
      return true;
    } finally {
      cards.endParting(guest);
    }
  }

  private Outcome lead(Peer guest) {
    return whileStopped(
        guest,
        sent -> {
          led.add(guest);
          try {
            return ask(guest, STOP, new SentCount(peers.self().id(), sent));
          } finally {
            led.remove(guest);
          }
        });
  }

  private boolean follow(SentCount stop) {
    Peer guest = peers.get(stop.asker());
    Outcome outcome =
        whileStopped(
            guest,
            sent -> {
              Outcome leaders =
                  hasAll(guest, stop)
                      ? ask(guest, RELEASE, new SentCount(peers.self().id(), sent))
                      : Outcome.LATER;
              if (leaders == Outcome.DONE) {
                release(guest);
              }
              return leaders;
            });
    return outcome == Outcome.DONE;
  }

  private boolean releaseAsLeader(SentCount request) {
    Peer guest = peers.get(request.asker());
    boolean agreed = hasAll(guest, request) && led.contains(guest);
    if (agreed) {
      release(guest);
    }
    return agreed;
  }

  /** The work gets the number of fragments that have been sent. */
  private Outcome whileStopped(Peer guest, LongFunction<Outcome> work) {
    if (stopped || !isFree(guest) || !cards.beginParting(guest)) {
      return Outcome.LATER;
    }
    try {
      PeerRoute route = router.route(guest.index());
      if (progress.callFirst(route::isInDoubt)) {
        return Outcome.LATER;
      }
      long sent = router.suspend(route);
      try {
        return work.apply(sent);
      } finally {
        router.resume(route, null);
      }
    } finally {
      cards.endParting(guest);
    }
  }

  private boolean hasAll(Peer guest, SentCount request) {
    PeerRoute route = router.route(guest.index());
    try {
      cards.drain(route, request.fragments(), Deadline.after(Joins.ANSWER_TIME));
      return true;
    } catch (ControlException notYet) {
      return false;
    }
  }

  private <Q> Outcome ask(Peer guest, Topic<Q, Boolean> topic, Q request) {
    Reply<Boolean> reply = control.ask(guest.index(), topic, request, ControlChannel.NO_LIMIT);
    control.hangUp(guest.index());
    if (reply.refusal() != null) {
      return Outcome.SILENT;
    }
    return reply.orThrow() ? Outcome.DONE : Outcome.LATER;
  }

  private void release(Peer guest) {
    router.release(guest);
    cards.forget(guest);
    control.hangUp(guest.index());
    noteParted(guest);
  }

  /** Returns false if an operation still names the guest. */
  private boolean noteParted(Peer guest) {
    if (!isFree(guest)) {
      return false;
    }
    Peer oldest = guests.markParted(guest);
    if (oldest != null && !router.isInUse(oldest) && guests.forget(oldest)) {
      router.forget(oldest);
      cards.forget(oldest);
      control.hangUp(oldest.index());
    }
    return true;
  }

  private boolean leads(Peer guest) {
    return peers.self().id().job().compareTo(guest.id().job()) < 0;
  }

  /** Operations may outlast a communicator that was freed without a disconnect. */
  private boolean isFree(Peer guest) {
    return !guests.isHeld(guest) && progress.callFirst(() -> hasNoOperations(guest.index()));
  }

  private boolean hasNoOperations(int guest) {
    PmlModule module = pml.get();
    if (module == null) {
      return false;
    }
    Pending state = module.pending();
    return state.posted().stream()
            .filter(receive -> !Withdrawal.isRemnant(receive))
            .noneMatch(receive -> receive.comm().remote().rankOf(guest) >= 0)
        && state.inFlight().noneMatch(transfer -> transfer.peer() == guest);
  }
}
