package org.jmca.runtime.comm;

import java.util.List;
import java.util.stream.IntStream;
import org.jmca.runtime.coll.Collectives;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.RankView;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Withdrawal;
import org.jmca.spi.pml.Pending;
import org.jmca.spi.pml.Transfer;
import org.jspecify.annotations.Nullable;

/** A communicator with its collectives and its topology, from its creation until it is freed. */
public final class OpenCommunicator {
  private final Communicators registry;
  private final Communicator view;
  private final Collectives collectives;
  private final @Nullable Topology topology;
  private final @Nullable OpenCommunicator bothGroups;
  private int duplicates;

  OpenCommunicator(
      Communicators registry,
      Communicator view,
      Collectives collectives,
      @Nullable Topology topology,
      @Nullable OpenCommunicator bothGroups) {
    this.registry = registry;
    this.view = view;
    this.collectives = collectives;
    this.topology = topology;
    this.bothGroups = bothGroups;
  }

  /** What components see of it. */
  public Communicator view() {
    return view;
  }

  public Collectives collectives() {
    return collectives;
  }

  public @Nullable Topology topology() {
    return topology;
  }

  /** Its topology, which must be of a certain kind. */
  public <T extends Topology> T topology(Class<T> kind) {
    if (!kind.isInstance(topology)) {
      throw new MpiError(
          ErrorClass.TOPOLOGY, view + " has no topology of the kind " + kind.getSimpleName());
    }
    return kind.cast(topology);
  }

  /** An intracommunicator of every member: this one, or a private one of its two groups. */
  public OpenCommunicator everyone() {
    return bothGroups == null ? this : bothGroups;
  }

  public Similarity compare(OpenCommunicator other) {
    if (other == this) {
      return Similarity.IDENT;
    }
    Similarity local = Groups.compare(view.local(), other.view.local());
    Similarity remote = Groups.compare(view.remote(), other.view.remote());
    Similarity least = local.compareTo(remote) > 0 ? local : remote;
    return least == Similarity.IDENT ? Similarity.CONGRUENT : least;
  }

  /** Collective: waits until every member, of both groups if there are two, has called it. */
  public void meet() {
    everyone().collectives.call(Collective.BARRIER, 0, false).run();
  }

  /** Collective: as {@link #meet}, and then waits for the messages that have left on it. */
  public void settle() {
    meet();
    RankView rank = registry.view();
    rank.progress().lock();
    try {
      Pending state = registry.pml().module().pending();
      // Every member has left the calls that were abandoned, so nothing is left to discard.
      state.posted().stream()
          .filter(receive -> receive.comm().id() == view.id() && Withdrawal.isRemnant(receive))
          .forEach(registry.pml().module()::cancel);
      List<Transfer> pending =
          state
              .inFlight()
              .filter(
                  transfer -> transfer.comm().id() == view.id() && !Withdrawal.isRemnant(transfer))
              .toList();
      pending.forEach(rank.progress()::await);
    } finally {
      rank.progress().unlock();
    }
  }

  /** Has all of its traffic fail as soon as a member has died. */
  public void makeIndivisible() {
    if (registry.view().survivesFailures()) {
      registry.locked(() -> registry.faults().makeIndivisible(view));
    }
  }

  /** Throws if a member is known to have died. */
  public void requireAllMembers() {
    if (registry.faults().any()) {
      registry.locked(
          () -> {
            MpiError death = registry.faults().ofAnyMember(view);
            if (death != null) {
              throw death;
            }
          });
    }
  }

  /** Throws if a revocation or a death has ended its collectives. Any thread may ask. */
  public void requireCollectives() {
    if (registry.faults().any()) {
      registry.locked(
          () -> {
            MpiError fault = registry.faults().ofCollective(view, -1);
            if (fault != null) {
              throw fault;
            }
          });
    }
  }

  /** Under the lock: whether {@link #requireCollectives} would throw. */
  public boolean hasNoCollectives() {
    return registry.faults().any() && registry.faults().ofCollective(view, -1) != null;
  }

  /** Whether every member before this one is known to have died. */
  public boolean isFirstSurvivor() {
    return IntStream.range(0, view.rank())
        .map(view.local()::peer)
        .allMatch(registry.view()::hasLost);
  }

  /** Throws if it is predefined. */
  public void requireFreeable() {
    if (this == registry.world() || this == registry.self()) {
      throw new MpiError(ErrorClass.COMM, view + " is predefined, so it cannot be freed");
    }
  }

  /** Frees it without waiting for a peer. Operations that have begun still complete. */
  public void free() {
    requireFreeable();
    registry.release(this);
    registry.release(everyone());
  }

  /** How many duplicates have been begun, with this one. Every member counts alike. */
  int countDuplicate() {
    return ++duplicates;
  }

  Communicators registry() {
    return registry;
  }
}
