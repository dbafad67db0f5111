package org.jmca.runtime.hook;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jmca.runtime.coll.AgreementRequest;
import org.jmca.runtime.coll.CollRequest;
import org.jmca.runtime.comm.Communicators;
import org.jmca.runtime.ending.DeferredClose;
import org.jmca.runtime.io.OpenFiles;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.progress.Wait;
import org.jmca.runtime.progress.Waits;
import org.jmca.runtime.request.Futures;
import org.jmca.runtime.request.Probe;
import org.jmca.runtime.route.Peers;
import org.jmca.spi.hook.Activity;
import org.jmca.spi.hook.Dependencies;
import org.jmca.spi.hook.Need;
import org.jmca.spi.hook.RankSnapshot;
import org.jmca.spi.hook.WaitView;
import org.jmca.spi.pml.Pending;
import org.jmca.support.CallSite;

/** Shows a rank's waits to its hooks. */
public final class RankWaits implements WaitView {
  private static final Dependencies GOES_ON =
      new Dependencies(List.of(Need.NOTHING), Set.of(), Set.of(), false);

  private final ProgressEngine progress;
  private final Waits waits;
  private final Operations operations;
  private final WaitReader reader;
  private final OtherCallers others;
  private final Communicators communicators;
  private final Peers peers;
  private final DeferredClose deferredClose;

  public RankWaits(
      ProgressEngine progress,
      Operations operations,
      OtherCallers others,
      Communicators communicators,
      OpenFiles files,
      Peers peers,
      DeferredClose deferredClose) {
    this.progress = progress;
    this.waits = progress.waits();
    this.operations = operations;
    this.reader = new WaitReader(operations.pml(), files, operations.router().lost());
    this.others = others;
    this.communicators = communicators;
    this.peers = peers;
    this.deferredClose = deferredClose;
  }

  @Override
  public Dependencies dependencies() {
    return progress.callFirst(this::dependenciesLocked);
  }

  @Override
  public RankSnapshot snapshot(long idleNanos) {
    String host = peers.self().host();
    return progress.callFirst(() -> snapshotLocked(host, idleNanos));
  }

  @Override
  public Thread initCaller() {
    return waits.firstCaller();
  }

  @Override
  public List<Thread> waitingThreads() {
    return progress.callFirst(() -> waits.current().stream().map(Wait::thread).toList());
  }

  @Override
  public boolean mayOtherThreadsCall() {
    return others.mayThreadsCall();
  }

  @Override
  public String doubt() {
    return progress.callFirst(others::any);
  }

  @Override
  public boolean isProgramOver() {
    return deferredClose.isPending();
  }

  @Override
  public boolean hasLeft(int rank) {
    return deferredClose.isDeferred() && peers.hasLeft(rank);
  }

  private Dependencies dependenciesLocked() {
    List<Wait> current = currentWaits();
    if (current.stream().anyMatch(Wait::isLong) && !hasTaskBeside(current)) {
      return dependenciesOf(current);
    }
    // Nothing would tell the hooks when the program begins to wait for such a future, or for a
    // task.
    return !others.pools().isEmpty()
            || waits.of(others.futures::owns).stream().anyMatch(Wait::isLong)
        ? GOES_ON
        : Dependencies.NONE;
  }

  /** Those for futures and tasks count while the program waits too, be it in MPI or for them. */
  private List<Wait> currentWaits() {
    List<Wait> current = new ArrayList<>(waits.current());
    Object blocker = LockSupport.getBlocker(waits.firstCaller());
    if (!current.isEmpty()
        || others.pools().stream().anyMatch(PoolStatus::isAwaited)
        || (blocker != null && blocker.getClass().getNestHost() == CompletableFuture.class)) {
      current.addAll(waits.of(thread -> others.futures.owns(thread) || isPoolListener(thread)));
    }
    return current;
  }

  private boolean hasWorkBeside(List<Wait> current) {
    return progress.hasUserCode()
        || hasTaskBeside(current)
        || others.futures.activeThreads()
            > current.stream().filter(wait -> others.futures.owns(wait.thread())).count();
  }

  private boolean hasTaskBeside(List<Wait> current) {
    Set<Thread> waiting = current.stream().map(Wait::thread).collect(Collectors.toSet());
    return others.pools().stream().anyMatch(pool -> pool.isAtWork(waiting));
  }

  private boolean isPoolListener(Thread thread) {
    return others.pools().stream().anyMatch(pool -> pool.listensOn(thread));
  }

  private List<Activity> activitiesOf(List<Wait> current) {
    List<Activity> all =
        new ArrayList<>(
            current.isEmpty() ? List.of(running()) : current.stream().map(this::waiting).toList());
    String pools =
        others.pools().stream().map(PoolStatus::describe).collect(Collectors.joining("; "));
    if (!pools.isEmpty()) {
      Activity first = all.getFirst();
      // The pool's own waits would say nothing.
      String operation =
          first.operation().isEmpty()
                  || first.call().equals("run")
                  || first.thread().startsWith("jmca-pool")
              ? pools
              : first.operation() + "; " + pools;
      all.set(
          0,
          new Activity(
              first.state(),
              first.thread(),
              first.call(),
              first.place(),
              first.millis(),
              operation,
              first.collective()));
    }
    return all;
  }

  private RankSnapshot snapshotLocked(String host, long idleNanos) {
    progress.drain();
    List<Wait> current = currentWaits();
    Pending pending = operations.pml().module().pending();
    long since = System.nanoTime() - idleNanos;
    boolean blocked =
        idleNanos > 0
            && current.stream().allMatch(wait -> wait.hasBeenIdleSince(since))
            && !hasWorkBeside(current)
            && operations.areAtRest(pending);
    List<Probe> sought =
        current.stream().flatMap(wait -> reader.sought(wait.condition()).stream()).toList();
    return new RankSnapshot(
        host,
        ProcessHandle.current().pid(),
        dependenciesOf(current),
        activitiesOf(current),
        operations.load(pending),
        blocked ? current.stream().map(Wait::number).toList() : List.of(),
        others.any(),
        NearMisses.of(sought, pending.unexpected(), communicators));
  }

  private Dependencies dependenciesOf(List<Wait> current) {
    Set<Integer> background = new HashSet<>();
    for (CollRequest request : operations.collectives().unfinished()) {
      background.addAll(reader.need(request).peers());
    }
    for (AgreementRequest agreement : operations.collectives().unfinishedAgreements()) {
      background.addAll(reader.need(agreement).peers());
    }
    List<Need> needs = current.stream().map(wait -> reader.need(wait.condition())).toList();
    return new Dependencies(needs, background, operations.locks(), others.isFinalizing());
  }

  private Activity waiting(Wait wait) {
    boolean standsIn =
        (wait.condition() instanceof Futures.AnyOpen || !others.futures.owns(wait.thread()))
            && waits.current().isEmpty();
    CallSite site = CallSite.of(standsIn ? waits.firstCaller() : wait.thread());
    return new Activity(
        Activity.State.WAITING,
        wait.thread().getName(),
        site.call(),
        site.place(),
        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - wait.began()),
        reader.describe(wait.condition()),
        WaitReader.isCollective(wait.condition()));
  }

  private Activity running() {
    long now = System.nanoTime();
    Thread thread = waits.firstCaller();
    CallSite site = CallSite.of(thread);
    return new Activity(
        waits.isCommunicating(now) ? Activity.State.COMMUNICATING : Activity.State.COMPUTING,
        thread.getName(),
        site.call(),
        site.place(),
        TimeUnit.NANOSECONDS.toMillis(now - waits.since(now)),
        "",
        false);
  }
}
