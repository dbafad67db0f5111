package org.jmca.runtime.hook;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jmca.runtime.coll.CollRequest;
import org.jmca.runtime.comm.Communicators;
import org.jmca.runtime.ending.DeferredClose;
import org.jmca.runtime.io.OpenFiles;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.progress.Wait;
import org.jmca.runtime.progress.Waits;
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
    this.reader = new WaitReader(operations.pml(), files);
    this.others = others;
    this.communicators = communicators;
    this.peers = peers;
    this.deferredClose = deferredClose;
  }

  @Override
  public Dependencies dependencies() {
    return progress.callFirst(
        () -> waits.hasLongWait() ? dependenciesOf(waits.current()) : Dependencies.NONE);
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

  private RankSnapshot snapshotLocked(String host, long idleNanos) {
    progress.drain();
    List<Wait> current = waits.current();
    Pending pending = operations.pml().module().pending();
    long since = System.nanoTime() - idleNanos;
    boolean blocked =
        idleNanos > 0
            && current.stream().allMatch(wait -> wait.hasBeenIdleSince(since))
            && !progress.hasUserCode()
            && operations.areAtRest(pending);
    List<Probe> sought =
        current.stream().flatMap(wait -> reader.sought(wait.condition()).stream()).toList();
    return new RankSnapshot(
        host,
        ProcessHandle.current().pid(),
        dependenciesOf(current),
        current.isEmpty() ? List.of(running()) : current.stream().map(this::waiting).toList(),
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
    List<Need> needs = current.stream().map(wait -> reader.need(wait.condition())).toList();
    return new Dependencies(needs, background, operations.locks(), others.isFinalizing());
  }

  private Activity waiting(Wait wait) {
    CallSite site = CallSite.of(wait.thread());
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
