package org.jmca.runtime;

import java.util.List;
import java.util.stream.Stream;
import org.jmca.base.Log;
import org.jmca.runtime.coll.CollSelector;
import org.jmca.runtime.fault.FailureDetector;
import org.jmca.runtime.progress.BlockingTask;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.request.PmlSlot;
import org.jmca.runtime.route.LauncherConnection;
import org.jmca.runtime.route.PeerRoute;
import org.jmca.runtime.route.Router;
import org.jmca.spi.Communicator;
import org.jmca.spi.Peer;
import org.jmca.spi.coll.Withdrawal;
import org.jmca.spi.pml.Pending;
import org.jmca.spi.pml.Transfer;
import org.jspecify.annotations.Nullable;

/** The collective part of Finalize: meet the others, deliver what can be, and name the rest. */
final class FinalizeProtocol {
  private static final long PATIENCE_NANOS = 1_000_000_000;
  private static final int MOST_NAMED = 20;

  private final Peer self;
  private final PmlSlot pml;
  private final Router router;
  private final ProgressEngine progress;
  private final CollSelector collectives;
  private final LauncherConnection launcher;
  private final Log log;
  private long fragmentsSeen = -1;
  private long deadline;
  private boolean settled;
  private volatile boolean awaitsOthers;
  private volatile @Nullable FailureDetector detector;

  FinalizeProtocol(
      Peer self,
      ProgressEngine progress,
      PmlSlot pml,
      Router router,
      CollSelector collectives,
      LauncherConnection launcher,
      Log log) {
    this.self = self;
    this.pml = pml;
    this.router = router;
    this.progress = progress;
    this.collectives = collectives;
    this.launcher = launcher;
    this.log = log;
  }

  /** At the end of Init: the ranks will meet without those that this finds dead. */
  void meetThrough(FailureDetector chosen) {
    detector = chosen;
  }

  /** Whether the program has made its last call, and some other rank's has not. */
  boolean awaitsOthers() {
    return awaitsOthers;
  }

  /** Waits for every rank to get here, and keeps messages moving meanwhile. */
  void awaitOthers() {
    progress.lock();
    try {
      awaitsOthers = true;
      meet(false);
      awaitsOthers = false;
    } finally {
      progress.unlock();
    }
  }

  /** The action runs outside the lock, once no rank will make another call. */
  void run(Runnable whenAllAreHere) {
    awaitOthers();
    whenAllAreHere.run();
    List<String> pending;
    progress.lock();
    try {
      // No receive will be posted from here on, so a transfer that stands still will never end.
      progress.await(this::isSettled);
      tellObservers();
      meet(true);
      progress.drain();
      pending = pending();
    } finally {
      progress.unlock();
    }
    pml.observers().finalized();
    name(pending);
  }

  private void tellObservers() {
    progress.drain();
    progress.unlock();
    try {
      pml.observers().finalizing();
    } finally {
      progress.lock();
    }
  }

  /** A fence of the launcher's, which needs no route, while this thread keeps messages moving. */
  private void meet(boolean isLast) {
    FailureDetector survivors = detector;
    progress.unlock();
    try {
      BlockingTask.run(
          progress,
          "jmca-finalize",
          () -> {
            if (survivors == null) {
              launcher.fence();
            } else {
              survivors.fence(isLast);
            }
            return true;
          });
    } finally {
      progress.lock();
    }
  }

  private boolean isSettled() {
    long fragments = 0;
    for (PeerRoute route : router.routes()) {
      fragments += route.sent() + route.received();
    }
    long now = System.nanoTime();
    if (fragments != fragmentsSeen) {
      fragmentsSeen = fragments;
      deadline = now + PATIENCE_NANOS;
      settled = pml.module().pending().inFlight().findAny().isEmpty();
    }
    return settled || now - deadline > 0;
  }

  /** A collective is named in the place of its transfers. */
  private List<String> pending() {
    Pending state = pml.module().pending();
    List<String> calls =
        collectives.unfinished().stream().map(call -> "a non-blocking " + call).toList();
    Stream<String> transfers =
        Stream.concat(state.posted().stream(), state.inFlight())
            .filter(transfer -> !Withdrawal.isRemnant(transfer))
            .filter(transfer -> calls.isEmpty() || transfer.tag() >= Communicator.ANY_TAG)
            .map(Transfer::toString);
    return Stream.concat(calls.stream(), transfers).toList();
  }

  private void name(List<String> pending) {
    if (pending.isEmpty()) {
      return;
    }
    StringBuilder text = new StringBuilder(self + " finalized with these still pending:");
    pending.stream().limit(MOST_NAMED).forEach(call -> text.append("\n  ").append(call));
    if (pending.size() > MOST_NAMED) {
      text.append("\n  and ").append(pending.size() - MOST_NAMED).append(" more");
    }
    log.warn(text.toString());
  }
}
