package org.jmca.runtime.comm;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jmca.runtime.fault.Faults;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.Request;
import org.jmca.spi.coll.Vote;
import org.jspecify.annotations.Nullable;

/** The calls by which a program gets over a failure. Those that agree are collective. */
public final class Recovery {
  private Recovery() {}

  public static void revoke(OpenCommunicator comm) {
    var _ =
        locked(
            comm,
            _ -> {
              comm.registry().revocations().revoke(comm.view());
              return comm;
            });
  }

  public static boolean isRevoked(OpenCommunicator comm) {
    return polled(comm, faults -> faults.isRevoked(comm.view()));
  }

  /** The members of both groups that are known to be dead, in the order of the news. */
  public static Members failed(OpenCommunicator comm) {
    return polled(comm, faults -> faults.failedMembers(comm.view()));
  }

  /** Acknowledges the first so many of them, and returns how many now are. */
  public static int acknowledge(OpenCommunicator comm, int count) {
    if (count < 0) {
      throw new MpiError(ErrorClass.ARG, "cannot acknowledge " + count + " failures");
    }
    return locked(comm, faults -> faults.acknowledge(comm.view(), count));
  }

  public static int agree(OpenCommunicator comm, int flags) {
    int[] agreed = {flags};
    try {
      Exchanges.await(comm, startAgreement(comm, agreed));
    } finally {
      comm.registry().discardUnreceivable(comm);
    }
    return agreed[0];
  }

  /** Replaces the first element with the AND of the survivors' own; those of the remote group. */
  public static Request startAgreement(OpenCommunicator comm, int[] flags) {
    // Each group of an intercommunicator has a half of the vote, and leaves the other set.
    boolean isInter = comm.view().isInter();
    int ownShift = isInter && Intercommunicators.isLocalFirst(comm) ? Integer.SIZE : 0;
    int resultShift = isInter ? Integer.SIZE - ownShift : 0;
    long own = ~(Integer.toUnsignedLong(~flags[0]) << ownShift);
    return start(
        comm,
        own,
        0,
        decision -> {
          flags[0] = (int) (decision.flags() >>> resultShift);
          return unacknowledged(comm, decision);
        });
  }

  /** The survivors, in their order. */
  public static OpenCommunicator shrink(OpenCommunicator comm) {
    Communicators registry = comm.registry();
    Vote[] decided = new Vote[1];
    Exchanges.await(
        comm,
        start(
            comm,
            0,
            registry.drawId(),
            decision -> {
              decided[0] = decision;
              return null;
            }));
    registry.discardUnreceivable(comm);
    Members dead =
        Groups.include(comm.everyone().view().local(), decided[0].failed().stream().toArray());
    Members local = Groups.difference(comm.view().local(), dead);
    if (!comm.view().isInter()) {
      return registry.open(decided[0].token(), local, null);
    }
    Members remote = Groups.difference(comm.view().remote(), dead);
    if (remote.size() == 0) {
      throw new MpiError(
          ErrorClass.PROC_FAILED, "the whole remote group of " + comm.view() + " has died");
    }
    return registry.openInter(
        decided[0].token(), local, remote, Intercommunicators.isLocalFirst(comm));
  }

  private static Request start(
      OpenCommunicator comm,
      long flags,
      long token,
      Function<Vote, @Nullable MpiError> conclusion) {
    Faults faults = comm.registry().faults();
    Members everyone = comm.everyone().view().local();
    Supplier<Vote> vote =
        () -> {
          BitSet failed = new BitSet();
          BitSet acknowledged = new BitSet();
          Members dead = faults.failedMembers(comm.view());
          int known = faults.acknowledge(comm.view(), 0);
          for (int nth = 0; nth < dead.size(); nth++) {
            int member = everyone.rankOf(dead.peer(nth));
            failed.set(member);
            acknowledged.set(member, nth < known);
          }
          return new Vote(flags, token, failed, acknowledged);
        };
    return comm.everyone().collectives().agree(vote, conclusion);
  }

  private static @Nullable MpiError unacknowledged(OpenCommunicator comm, Vote decision) {
    BitSet unknown = (BitSet) decision.failed().clone();
    unknown.andNot(decision.acknowledged());
    if (unknown.isEmpty()) {
      return null;
    }
    int peer = comm.everyone().view().local().peer(unknown.nextSetBit(0));
    MpiError death = requireNonNull(comm.registry().faults().ofPeer(comm.view(), peer));
    return new MpiError(
        ErrorClass.PROC_FAILED,
        death.detail() + ", and not every member has called ackFailed since");
  }

  /** A program may ask in a loop, with no other call that would take in the news. */
  private static <T> T polled(OpenCommunicator comm, Function<Faults, T> query) {
    return locked(
        comm,
        faults -> {
          boolean _ = comm.registry().view().progress().test(() -> false);
          return query.apply(faults);
        });
  }

  private static <T> T locked(OpenCommunicator comm, Function<Faults, T> action) {
    Progress progress = comm.registry().view().progress();
    progress.lock();
    try {
      return action.apply(comm.registry().faults());
    } finally {
      progress.unlock();
    }
  }
}
