package org.jmca.runtime.fault;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.coll.FaultView;
import org.jspecify.annotations.Nullable;

/**
 * The lost peers and revoked communicators that a rank knows of, and the errors that they give. The
 * rank's lock guards all but {@link #any}.
 *
 * <p>A collective may wait for a living member that has left it for a death. So a death stops every
 * collective of its communicators, though not at once: those to which the dead member had given its
 * part get a moment to end.
 */
public final class Faults implements FaultView {
  /** The messages of agreements, which no fault stops. */
  public static final int AGREEMENT_TAG = -2;

  /** What follows when the layers above find something out. */
  interface Reactions {
    void collectiveInterrupted();

    void heardOfDeath(int peer);
  }

  /** One communicator's view of the deaths. */
  private static final class Damage {
    final List<Peer> failed = new ArrayList<>();
    int deathsSeen;
    int firstDeath = Integer.MAX_VALUE;
    int acknowledged;
    boolean isIndivisible;
  }

  private final List<Peer> deaths = new ArrayList<>();
  private final Map<Integer, Peer> byIndex = new HashMap<>();
  private final Set<Long> revoked = new HashSet<>();
  private final Map<Communicator, Damage> damages = new WeakHashMap<>();
  private int deathsThatStopCollectives;
  private @Nullable Reactions reactions;
  private volatile boolean any;

  @Override
  public boolean any() {
    return any;
  }

  public int deaths() {
    return deaths.size();
  }

  public boolean hasDied(int peer) {
    return byIndex.containsKey(peer);
  }

  public boolean isRevoked(Communicator comm) {
    return revoked.contains(comm.whole().id());
  }

  /** Whether it is revoked or has a dead member, so that its collectives are over. */
  public boolean isTroubled(Communicator comm) {
    return any && (isRevoked(comm) || !damageOf(comm).failed.isEmpty());
  }

  /** The dead members of both groups, in the order in which this rank has learned of them. */
  public Members failedMembers(Communicator comm) {
    return Members.of(damageOf(comm).failed.stream().mapToInt(Peer::index).toArray());
  }

  /** Acknowledges the first so many failed members, and returns how many now are. */
  public int acknowledge(Communicator comm, int count) {
    Damage damage = damageOf(comm);
    damage.acknowledged = Math.clamp(count, damage.acknowledged, damage.failed.size());
    return damage.acknowledged;
  }

  /** Has all traffic of a communicator fail as soon as one member has. */
  public void makeIndivisible(Communicator comm) {
    damageOf(comm).isIndivisible = true;
  }

  /** The error for a communicator's first dead member, if it has one. */
  public @Nullable MpiError ofAnyMember(Communicator comm) {
    List<Peer> failed = damageOf(comm).failed;
    return failed.isEmpty() ? null : deathOf(failed.getFirst(), comm);
  }

  @Override
  public @Nullable MpiError ofCollective(Communicator comm, int awaitedPeer) {
    MpiError whole = ofAllWith(comm, Integer.MIN_VALUE);
    return whole != null ? whole : ofPeer(comm, awaitedPeer);
  }

  /** Members' modules may now be out of step, so no further collective may begin. */
  public void collectiveInterrupted() {
    deathsThatStopCollectives = deaths.size();
    requireNonNull(reactions).collectiveInterrupted();
  }

  /** Another rank knows this peer to be dead. This one will soon. */
  public void heardOfDeath(int peer) {
    requireNonNull(reactions).heardOfDeath(peer);
  }

  /** The error for a peer that is known to be dead, or else null. */
  public @Nullable MpiError ofPeer(Communicator comm, int peer) {
    Peer dead = byIndex.get(peer);
    return dead == null ? null : deathOf(dead, comm);
  }

  /** Whether no message with this tag can pass, whatever has arrived. */
  boolean stopsAllWith(Communicator comm, int tag) {
    if (tag == AGREEMENT_TAG) {
      return false;
    }
    Damage damage = damageOf(comm);
    return isRevoked(comm)
        || (damage.isIndivisible && !damage.failed.isEmpty())
        || (tag < Communicator.ANY_TAG && damage.firstDeath < deathsThatStopCollectives);
  }

  /** The error for {@link #stopsAllWith}, or else null. */
  @Nullable MpiError ofAllWith(Communicator comm, int tag) {
    if (!stopsAllWith(comm, tag)) {
      return null;
    }
    return isRevoked(comm)
        ? new MpiError(ErrorClass.REVOKED, comm.whole() + " has been revoked")
        : ofAnyMember(comm);
  }

  /** Why a send, or a receive or probe that has found no message, cannot go on. */
  @Nullable MpiError ofUnmatched(Communicator comm, int rank, int tag) {
    MpiError whole = ofAllWith(comm, tag);
    if (whole != null) {
      return whole;
    }
    if (rank != Communicator.ANY_SOURCE) {
      return ofPeer(comm, comm.remote().peer(rank));
    }
    return tag < Communicator.ANY_TAG ? null : ofAnySource(comm, ErrorClass.PROC_FAILED);
  }

  /** The error of a receive from any source, while a possible sender's death is unacknowledged. */
  @Nullable MpiError ofAnySource(Communicator comm, ErrorClass errorClass) {
    Damage damage = damageOf(comm);
    for (Peer dead : damage.failed.subList(damage.acknowledged, damage.failed.size())) {
      if (comm.remote().rankOf(dead.index()) >= 0) {
        return new MpiError(
            errorClass,
            describe(dead, comm) + ", and a receive from any source needs ackFailed first");
      }
    }
    return null;
  }

  void reactBy(Reactions responder) {
    reactions = responder;
  }

  void noteDeath(Peer peer) {
    deaths.add(peer);
    byIndex.put(peer.index(), peer);
    any = true;
  }

  /** The first so many deaths have had their moment. */
  void stopCollectives(int count) {
    deathsThatStopCollectives = Math.max(deathsThatStopCollectives, count);
  }

  /** Returns whether that is news. The communicator may have yet to be made here. */
  boolean noteRevoked(long id) {
    any = true;
    return revoked.add(id);
  }

  private Damage damageOf(Communicator part) {
    Communicator comm = part.whole();
    Damage damage = damages.computeIfAbsent(comm, _ -> new Damage());
    for (; damage.deathsSeen < deaths.size(); damage.deathsSeen++) {
      Peer dead = deaths.get(damage.deathsSeen);
      if (comm.local().rankOf(dead.index()) >= 0 || comm.remote().rankOf(dead.index()) >= 0) {
        damage.failed.add(dead);
        damage.firstDeath = Math.min(damage.firstDeath, damage.deathsSeen);
      }
    }
    return damage;
  }

  private static MpiError deathOf(Peer dead, Communicator comm) {
    return new MpiError(ErrorClass.PROC_FAILED, describe(dead, comm));
  }

  private static String describe(Peer dead, Communicator part) {
    Communicator comm = part.whole();
    int rank = comm.remote().rankOf(dead.index());
    if (rank < 0) {
      return dead + " has died";
    }
    boolean isAlike = dead.sameJob() && rank == dead.index() && !comm.isInter();
    return isAlike
        ? "rank %d of %s has died".formatted(rank, comm)
        : "rank %d of %s, which is %s, has died"
            .formatted(rank, comm, dead.sameJob() ? dead + " of this job" : dead);
  }
}
