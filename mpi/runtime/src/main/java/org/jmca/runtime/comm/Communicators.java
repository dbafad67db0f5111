package org.jmca.runtime.comm;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jmca.runtime.coll.CollSelector;
import org.jmca.runtime.fault.FaultResponse;
import org.jmca.runtime.fault.Faults;
import org.jmca.runtime.joined.Joins;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.route.Router;
import org.jmca.spi.Communicator;
import org.jmca.spi.Members;
import org.jmca.spi.RankView;
import org.jmca.spi.pml.ActivePml;
import org.jspecify.annotations.Nullable;

/** One rank's live communicators, and its sequence of ids for new ones. */
public final class Communicators implements AutoCloseable {
  /** The ids in one draw: an intercommunicator needs its own, one per side and one for both. */
  private static final int IDS_PER_DRAW = 4;

  public static final long WORLD_ID = 1;
  private static final long SELF_ID = 2;

  private final RankView view;
  private final ActivePml pml;
  private final CollSelector selector;
  private final Joins joins;
  private final FaultResponse response;
  private final Revocations revocations;
  private final long salt;
  private final AtomicLong draws = new AtomicLong();
  private final Map<Long, OpenCommunicator> live = new ConcurrentHashMap<>();
  private final OpenCommunicator world;
  private final OpenCommunicator self;

  public Communicators(
      RankView view,
      ProgressEngine progress,
      Router router,
      ActivePml pml,
      FaultResponse response,
      CollSelector selector,
      Joins joins) {
    this.response = response;
    progress.lock();
    try {
      this.revocations =
          new Revocations(router, progress, response, this::noteRevoked, this::viewOf);
    } finally {
      progress.unlock();
    }
    this.joins = joins;
    this.view = view;
    this.pml = pml;
    this.selector = selector;
    long jobHash = view.self().id().job().chars().asLongStream().reduce(0, (h, c) -> 131 * h + c);
    this.salt = new SplittableRandom(jobHash).nextLong(1, 1L << 59);
    this.world = predefined(WORLD_ID, Members.range(0, view.worldSize()), "MPI_COMM_WORLD");
    this.self = predefined(SELF_ID, Members.of(view.self().index()), "MPI_COMM_SELF");
  }

  public OpenCommunicator world() {
    return world;
  }

  public OpenCommunicator self() {
    return self;
  }

  /** The communicators that have not been freed, in no order. */
  public List<OpenCommunicator> live() {
    return List.copyOf(live.values());
  }

  /** Releases every communicator, the predefined ones too. It needs no peer. */
  @Override
  public void close() {
    live().forEach(this::release);
  }

  /** When every rank is in Finalize: drops what faults have left behind. */
  public void finalizing() {
    live().forEach(this::discardUnreceivable);
    locked(response::discardNow);
    locked(revocations::stop);
  }

  Faults faults() {
    return response.faults();
  }

  Revocations revocations() {
    return revocations;
  }

  void discardUnreceivable(OpenCommunicator comm) {
    if (faults().any()) {
      locked(() -> discardLocked(comm));
    }
  }

  private void discardLocked(OpenCommunicator comm) {
    response.discardUnreceivable(comm.view(), comm.everyone().collectives()::dropLateVotes);
  }

  private void noteRevoked(long id) {
    OpenCommunicator comm = live.get(id);
    if (comm != null) {
      selector.unbindAll();
      discardLocked(comm);
    }
  }

  Joins joins() {
    return joins;
  }

  ActivePml pml() {
    return pml;
  }

  RankView view() {
    return view;
  }

  /** The first of some ids that no rank of this job draws again. Other jobs' lie far away. */
  public long drawId() {
    long draw = draws.getAndIncrement() * view.worldSize() + view.self().id().rank();
    return (salt + draw) * IDS_PER_DRAW;
  }

  /** Opens an intracommunicator, or returns null if this rank is no member. */
  @Nullable OpenCommunicator openIfMember(long id, Members members, @Nullable Topology topology) {
    return members.rankOf(view.self().index()) < 0 ? null : open(id, members, topology);
  }

  OpenCommunicator open(long id, Members members, @Nullable Topology topology) {
    return register(intra(id, members, topology), topology, null);
  }

  /** Opens an intercommunicator. Exactly one of its two groups says that it comes first. */
  OpenCommunicator openInter(long id, Members local, Members remote, boolean localFirst) {
    Members both = localFirst ? Groups.union(local, remote) : Groups.union(remote, local);
    Communicator localSide = intra(id + (localFirst ? 1 : 2), local, null);
    Communicator inter = Communicator.inter(id, localSide, remote);
    OpenCommunicator bothGroups = open(id + 3, both, null);
    localSide.makePartOf(inter);
    bothGroups.view().makePartOf(inter);
    return register(inter, null, bothGroups);
  }

  void release(OpenCommunicator comm) {
    if (live.remove(comm.view().id(), comm)) {
      discardUnreceivable(comm);
      joins.release(comm.view().remote());
      comm.collectives().close();
    }
  }

  private OpenCommunicator predefined(long id, Members members, String name) {
    Communicator comm = intra(id, members, null);
    comm.rename(name);
    return register(comm, null, null);
  }

  private Communicator intra(long id, Members members, @Nullable Topology topology) {
    int rank = members.rankOf(view.self().index());
    return Communicator.intra(
        id, rank, members, topology == null ? null : topology.neighbourhood(rank));
  }

  private OpenCommunicator register(
      Communicator comm, @Nullable Topology topology, @Nullable OpenCommunicator bothGroups) {
    OpenCommunicator opened =
        new OpenCommunicator(this, comm, selector.select(comm), topology, bothGroups);
    joins.hold(comm.remote());
    live.put(comm.id(), opened);
    if (faults().any()) {
      locked(revocations::advanceAll);
    }
    return opened;
  }

  private @Nullable Communicator viewOf(long id) {
    OpenCommunicator comm = live.get(id);
    return comm == null ? null : comm.view();
  }

  void locked(Runnable action) {
    view.progress().lock();
    try {
      action.run();
    } finally {
      view.progress().unlock();
    }
  }
}
