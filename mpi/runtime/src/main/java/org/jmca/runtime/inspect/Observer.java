package org.jmca.runtime.inspect;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankCore;
import org.jmca.runtime.coll.CollRequest;
import org.jmca.runtime.inspect.Activity.State;
import org.jmca.runtime.osc.Window;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.progress.Wait;
import org.jmca.runtime.progress.Waits;
import org.jmca.runtime.route.PeerRoute;
import org.jmca.spi.pml.Pending;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.support.CallSite;

/** Looks at its own rank, from a thread of the library's. */
final class Observer {
  /** What the program has said of its threads. */
  enum Threading {
    UNDECLARED,
    ONE_CALLS_AT_A_TIME,
    MULTIPLE
  }

  /**
   * What else might call MPI on this rank.
   *
   * @param name of one such, or empty if there is none
   * @param anyRuns whether one is computing now
   */
  private record Others(String name, boolean anyRuns) {
    static final Others NONE = new Others("", false);
  }

  private final Rank rank;
  private final RankCore core;
  private final ProgressEngine progress;
  private final Waits waits;
  private final Awaited awaited;
  private final BooleanSupplier finalizing;
  private final Threading threading;
  private final OtherThreads threads;

  Observer(Rank rank, BooleanSupplier finalizing, Threading threading, OtherThreads threads) {
    this.rank = rank;
    this.core = rank.view();
    this.progress = core.progress();
    this.waits = progress.waits();
    this.awaited = new Awaited(rank);
    this.finalizing = finalizing;
    this.threading = threading;
    this.threads = threads;
  }

  /** Under the lock: cheap enough for every second of a long wait. */
  Stance stanceIfWaitingLong() {
    List<Wait> current = waits.current();
    return current.stream().anyMatch(Wait::isLong) ? stance(current) : Stance.FREE;
  }

  /**
   * A thread counts as blocked only if it has looked for something to do within {@code freshNanos}.
   * With 0 none does, and the snapshot is quicker.
   */
  Snapshot snapshot(long freshNanos) {
    boolean judged = freshNanos > 0;
    // Outside the lock, since it reads stacks; and first, so a thread that has ended since
    // has left its traffic in the counts.
    Others others =
        judged && threading != Threading.ONE_CALLS_AT_A_TIME && !finalizing.getAsBoolean()
            ? otherThreads()
            : Others.NONE;
    String host = core.self().host();
    return progress.callFirst(() -> snapshotLocked(host, others, freshNanos));
  }

  private Snapshot snapshotLocked(String host, Others others, long freshNanos) {
    progress.drain();
    List<Wait> current = waits.current();
    Pending pml = core.pml().pending();
    boolean blocked = !others.anyRuns() && isAtRest(current, pml, freshNanos);
    return new Snapshot(
        host,
        ProcessHandle.current().pid(),
        stance(current),
        current.isEmpty() ? List.of(running()) : current.stream().map(this::waiting).toList(),
        load(pml),
        blocked ? current.stream().map(wait -> Long.toString(wait.number())).toList() : List.of(),
        doubt(others),
        NearMisses.of(
            current.stream().flatMap(wait -> awaited.sought(wait.condition()).stream()).toList(),
            pml.unexpected(),
            rank.communicators()));
  }

  private Others otherThreads() {
    List<Thread> waiting = progress.callFirst(this::waitingThreads);
    List<Thread> others = threads.beside(waiting);
    if (!others.isEmpty()) {
      String name = others.stream().map(Thread::getName).sorted().findFirst().orElseThrow();
      return new Others("the thread \"" + name + '"', others.stream().anyMatch(threads::computes));
    }
    return progress.callFirst(() -> doubt(Others.NONE)).isEmpty()
        ? new Others(threads.unlistedBeside(waiting).orElse(""), false)
        : Others.NONE;
  }

  private List<Thread> waitingThreads() {
    return waits.current().stream().map(Wait::thread).toList();
  }

  private Stance stance(List<Wait> current) {
    Set<Integer> background = new HashSet<>();
    for (CollRequest request : rank.collSelector().unfinished()) {
      background.addAll(awaited.need(request).peers());
    }
    Set<String> locks = new HashSet<>();
    for (Window window : rank.windows().live()) {
      for (int peer : window.passive().lockedPeers(false)) {
        locks.add(Need.lockName(window.key(), peer, false));
      }
      for (int peer : window.passive().lockedPeers(true)) {
        locks.add(Need.lockName(window.key(), peer, false));
        locks.add(Need.lockName(window.key(), peer, true));
      }
    }
    List<Need> needs = current.stream().map(wait -> awaited.need(wait.condition())).toList();
    return new Stance(needs, background, locks, finalizing.getAsBoolean());
  }

  /** Whether nothing more will leave this rank unless something reaches it. */
  private boolean isAtRest(List<Wait> current, Pending pml, long freshNanos) {
    long now = System.nanoTime();
    return current.stream()
            .allMatch(wait -> freshNanos > 0 && wait.hasBeenIdleSince(now - freshNanos))
        && !progress.hasUserCode()
        && !rank.swaps().isChanging()
        && core.pmlSelection() != null
        && core.router().routes().stream().noneMatch(PeerRoute::isHeldUp)
        && pml.isAtRest()
        && rank.collSelector().unfinished().stream().allMatch(each -> each.awaited() != null);
  }

  private String doubt(Others others) {
    if (finalizing.getAsBoolean()) {
      return "";
    } else if (threading == Threading.MULTIPLE) {
      return "THREAD_MULTIPLE lets another thread call MPI";
    } else if (waits.hasSeveralCallers()) {
      return "a second thread has called MPI";
    } else if (!others.name().isEmpty()) {
      return others.name() + " may call MPI";
    } else if (rank.dynamics().isOpenToOthers()) {
      return "a port is open, or another job is connected";
    } else if (!rank.ownsJvm() && core.sharedWithThreads() == null) {
      return "any bundle of the container may call MPI";
    }
    return "";
  }

  private Activity waiting(Wait wait) {
    return new Activity(
        State.WAITING,
        wait.thread().getName(),
        CallSite.of(wait.thread()),
        NANOSECONDS.toMillis(System.nanoTime() - wait.began()),
        awaited.describe(wait.condition()),
        Awaited.isCollective(wait.condition()));
  }

  private Activity running() {
    long now = System.nanoTime();
    Thread thread = waits.firstCaller();
    return new Activity(
        waits.isCommunicating(now) ? State.COMMUNICATING : State.COMPUTING,
        thread.getName(),
        CallSite.of(thread),
        NANOSECONDS.toMillis(now - waits.since(now)),
        "",
        false);
  }

  private Load load(Pending pml) {
    NavigableMap<Integer, Load.Flow> flows = new TreeMap<>();
    for (PeerRoute route : core.router().routes()) {
      if (route.sent() + route.received() > 0) {
        PeerRoute.Connection link = route.connection();
        String transport = link == null ? "" : link.transport().instance().identity().toString();
        flows.put(route.peer().index(), new Load.Flow(route.sent(), route.received(), transport));
      }
    }
    int receiving = (int) pml.moving().stream().filter(ReceiveRequest.class::isInstance).count();
    int sending = pml.unmatched().size() + pml.moving().size() - receiving;
    return new Load(pml.posted().size(), pml.unexpected().size(), sending, receiving, flows);
  }
}
