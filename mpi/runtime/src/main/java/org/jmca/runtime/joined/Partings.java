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
import org.jmca.runtime.control.Deadline;
import org.jmca.runtime.control.Message;
import org.jmca.runtime.control.Reply;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.route.Guests;
import org.jmca.runtime.route.PeerRoute;
import org.jmca.runtime.route.Peers;
import org.jmca.runtime.route.Router;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.coll.Withdrawal;
import org.jmca.spi.pml.Pending;
import org.jmca.spi.pml.PmlModule;
import org.jspecify.annotations.Nullable;

/**
 * Frees what is kept for the guests that nothing holds any more, in the background.
 *
 * <p>The two ranks may meet again at any moment, so both stop sending, wait for what is under way,
 * and release each other before either goes on. The rank whose job's id is the lower leads.
 *
 * <pre>
 * wish:    job, rank                  -&gt; whether it is done   the follower has the leader begin
 * stop:    job, rank, fragments sent  -&gt; whether it is done   the follower stops, and then asks:
 * release: job, rank, fragments sent  -&gt; whether it is done   the leader releases; then it does too
 * </pre>
 */
public final class Partings implements AutoCloseable {
  private static final String WISH = "joined.part.wish";
  private static final String STOP = "joined.part.stop";
  private static final String RELEASE = "joined.part.release";

  /** Neither may give up on a guest that is only slow. The connection notices a dead one. */
  private static final Duration NO_LIMIT = Duration.ofDays(365);

  private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final long JOIN_NANOS = TimeUnit.SECONDS.toNanos(5);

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
  private final Cards cards;
  private final ControlChannel control;
  private final ProgressEngine progress;
  private final Supplier<@Nullable PmlModule> pml;
  private final Set<Peer> led = ConcurrentHashMap.newKeySet();
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private volatile boolean stopped;

  /** {@code pml} gives null while the rank has none. */
  public Partings(
      Peers peers,
      Router router,
      Cards cards,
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
    control.serveGuests(WISH, wish -> Message.of(lead(Asker.of(peers, wish)) == Outcome.DONE));
    control.serveGuests(STOP, this::follow);
    control.serveGuests(RELEASE, this::releaseAsLeader);
  }

  /** Sets about parting from these guests. It waits for nothing. */
  synchronized void begin(List<Peer> dismissed) {
    if (!dismissed.isEmpty() && !stopped && progress.failure() == null) {
      Thread thread = new Thread(null, () -> partFrom(dismissed), "jmca-parting", 0, false);
      thread.setDaemon(true);
      thread.setContextClassLoader(null);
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
    boolean interrupted = Thread.interrupted();
    long end = System.nanoTime() + JOIN_NANOS;
    try {
      for (Thread thread : threads) {
        TimeUnit.NANOSECONDS.timedJoin(thread, end - System.nanoTime());
      }
    } catch (InterruptedException _) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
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
    Outcome outcome = leads(guest) ? lead(guest) : isFree(guest) ? ask(guest, WISH) : Outcome.LATER;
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
            return ask(guest, STOP, sent);
          } finally {
            led.remove(guest);
          }
        });
  }

  private Message follow(Message stop) {
    Peer guest = Asker.of(peers, stop);
    Outcome outcome =
        whileStopped(
            guest,
            sent -> {
              Outcome leaders = hasAll(guest, stop) ? ask(guest, RELEASE, sent) : Outcome.LATER;
              if (leaders == Outcome.DONE) {
                release(guest);
              }
              return leaders;
            });
    return Message.of(outcome == Outcome.DONE);
  }

  private Message releaseAsLeader(Message request) {
    Peer guest = Asker.of(peers, request);
    boolean agreed = hasAll(guest, request) && led.contains(guest);
    if (agreed) {
      release(guest);
    }
    return Message.of(agreed);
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

  private boolean hasAll(Peer guest, Message request) {
    PeerRoute route = router.route(guest.index());
    try {
      cards.drain(route, request.number(Asker.FIELDS), Deadline.after(Joins.ANSWER_TIME));
      return true;
    } catch (ControlException notYet) {
      return false;
    }
  }

  private Outcome ask(Peer guest, String topic, Object... more) {
    Reply reply = control.ask(guest.index(), topic, Asker.request(peers, more), NO_LIMIT);
    control.hangUp(guest.index());
    if (reply.refusal() != null) {
      return Outcome.SILENT;
    }
    return Boolean.parseBoolean(reply.answer().text(0)) ? Outcome.DONE : Outcome.LATER;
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
