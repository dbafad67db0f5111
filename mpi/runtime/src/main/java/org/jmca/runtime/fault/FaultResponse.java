package org.jmca.runtime.fault;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.request.PmlSlot;
import org.jmca.runtime.route.Peers;
import org.jmca.runtime.route.Router;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.Progress;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.Transfer;

/** Ends the calls that a fault has caught under way. All but one method run under the lock. */
public final class FaultResponse implements Faults.Reactions, Progress.Source {
  /** How long after a death the collectives that need nothing more of that rank have to end. */
  private static final long GRACE_NANOS = 100_000_000;

  private final Faults faults = new Faults();
  private final Peers peers;
  private final Router router;
  private final PmlSlot pml;
  private final ProgressEngine progress;
  private final Leftovers leftovers;
  private final Set<Transfer> withdrawing = new HashSet<>();
  private final Queue<Long> graceEnds = new ArrayDeque<>();
  private int gracesOver;
  private boolean polled;
  private boolean isSweepDue;

  public FaultResponse(Peers peers, Router router, PmlSlot pml, ProgressEngine progress) {
    this.peers = peers;
    this.router = router;
    this.pml = pml;
    this.progress = progress;
    leftovers =
        new Leftovers(
            progress,
            troubled -> {
              if (hasPml()) {
                guarded().discardUnreceivable(troubled);
              }
            });
    faults.reactBy(this);
    if (router.lost().areSurvived()) {
      router.lost().onLoss(this::died);
    }
  }

  public Faults faults() {
    return faults;
  }

  /** Returns whether that is news. */
  public boolean revoke(long id) {
    boolean isNews = faults.noteRevoked(id);
    if (isNews) {
      pml.guardWith(this::guard);
      sweep();
    }
    return isNews;
  }

  /** Drops, now and then for a while, the messages that a fault has left for nobody. */
  public void discardUnreceivable(Communicator comm, Runnable dropLateVotes) {
    if (faults.isTroubled(comm)) {
      leftovers.watch(
          comm,
          () -> {
            if (hasPml()) {
              dropLateVotes.run();
            }
          });
    }
  }

  /** Does that at once. */
  public void discardNow() {
    leftovers.sweep();
  }

  /** Outside the lock: has a receive fail like a blocking one, as nobody can wait for it again. */
  public void failWithMembers(ReceiveRequest receive) {
    progress.lock();
    try {
      receive.outlastFailures(false);
      if (faults.any() && progress.failure() == null) {
        guarded().withdrawIfHopeless(receive);
      }
    } finally {
      progress.unlock();
    }
  }

  @Override
  public void collectiveInterrupted() {
    progress.reconsiderWaits(new StalledWaits(faults));
  }

  @Override
  public void heardOfDeath(int peer) {
    router.lost().suspect(peer, new MpiError(ErrorClass.PROC_FAILED, "another rank has lost it"));
  }

  @Override
  public int poll() {
    while (!graceEnds.isEmpty() && System.nanoTime() - graceEnds.element() >= 0) {
      graceEnds.remove();
      faults.stopCollectives(++gracesOver);
      isSweepDue = true;
    }
    if (withdrawing.removeIf(Transfer::isMet)) {
      collectiveInterrupted(); // A wait for several requests must hear of it.
    }
    if (graceEnds.isEmpty() && withdrawing.isEmpty()) {
      polled = false;
      progress.deactivate(this);
    }
    if (!isSweepDue) {
      return 0;
    }
    sweep();
    return 1;
  }

  private void died(int index) {
    Peer peer = peers.get(index);
    router.cutOff(index);
    faults.noteDeath(peer);
    graceEnds.add(System.nanoTime() + GRACE_NANOS);
    pml.guardWith(this::guard);
    pml.module().abandon(index, new MpiError(ErrorClass.PROC_FAILED, peer + " has died"));
    sweep();
  }

  /** A successor may take over calls that were made while the rank had no pml. */
  private PmlModule guard(PmlModule module) {
    isSweepDue = true;
    attend();
    return new GuardedPml(
        module,
        faults,
        transfer -> {
          withdrawing.add(transfer);
          attend();
        });
  }

  private void attend() {
    if (!polled) {
      polled = true;
      progress.activate(this);
    }
  }

  private boolean hasPml() {
    return faults.any() && progress.failure() == null && pml.selection() != null;
  }

  private void sweep() {
    isSweepDue = false;
    guarded().withdrawHopeless();
    pml.probed()
        .release(comm -> faults.isRevoked(comm) ? faults.ofAllWith(comm, 0) : null, guarded());
    progress.reconsiderWaits(new StalledWaits(faults));
  }

  private GuardedPml guarded() {
    return (GuardedPml) pml.module();
  }
}
