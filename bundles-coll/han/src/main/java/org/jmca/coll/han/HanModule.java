package org.jmca.coll.han;

import org.jmca.base.Counter;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.CollModule;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Planner;
import org.jmca.spi.coll.Schedule;
import org.jmca.spi.coll.Team;
import org.jmca.spi.datatype.TypeMap;
import org.jspecify.annotations.Nullable;

/** Builds each function from a collective within each host and one among the hosts' leaders. */
final class HanModule implements CollModule {
  private static final int LEADER = 0;

  private final Hosts hosts;
  private final Team local;
  private final @Nullable Team leaders;
  private final Counter calls;

  /** {@code leaders} is null on a rank that is none. */
  HanModule(Hosts hosts, Team local, @Nullable Team leaders, Counter calls) {
    this.hosts = hosts;
    this.local = local;
    this.leaders = leaders;
    this.calls = calls;
  }

  @Override
  public boolean provides(Collective collective) {
    return switch (collective) {
      case BARRIER, BCAST, REDUCE, ALLREDUCE, ALLGATHER -> true;
      default -> false;
    };
  }

  @Override
  public void plan(Call call, Schedule schedule, Planner next) {
    boolean needsOrder = call.collective().reduces() && !call.op().isCommutative();
    if (call.hasUnevenBlocks() || (needsOrder && !hosts.areInRankOrder())) {
      next.plan(call, schedule);
      return;
    }
    calls.increment();
    switch (call.collective()) {
      case BARRIER -> barrier(call, schedule);
      case BCAST -> bcast(call, schedule);
      case REDUCE -> reduce(call, schedule);
      case ALLREDUCE -> allReduce(schedule);
      default -> allGather(call, schedule);
    }
  }

  private void barrier(Call call, Schedule schedule) {
    Data signal = schedule.nothing();
    gatherAtLeader(call, schedule, signal, signal);
    if (leaders != null) {
      leaders.barrier(schedule);
    }
    local.bcast(schedule, signal, LEADER);
  }

  private void bcast(Call call, Schedule schedule) {
    Data buffer = schedule.buffer();
    int root = call.root();
    boolean nearRoot = hosts.of(root) == hosts.of(call.rank());
    // The other hosts come first where the root can reach them itself.
    boolean localFirst = nearRoot && hosts.leaderOf(root) != root;
    if (localFirst) {
      local.bcast(schedule, buffer, hosts.localRank(root));
    }
    if (leaders != null) {
      leaders.bcast(schedule, buffer, hosts.of(root));
    }
    if (!localFirst) {
      local.bcast(schedule, buffer, LEADER);
    }
  }

  private void reduce(Call call, Schedule schedule) {
    Data input = schedule.input();
    int root = call.root();
    int rootsLeader = hosts.leaderOf(root);
    // A leader holds a partial result beside what the teams need. Halves keep that within bounds.
    int pieces = input.type().span(input.count()) > Schedule.SPARE_BYTES ? 2 : 1;
    Data spare =
        (leaders == null || call.isRoot()) ? input : schedule.scratchLike(input.part(0, pieces));
    for (int piece = 0; piece < pieces; piece++) {
      Data own = input.part(piece, pieces);
      Data sum =
          call.isRoot() ? schedule.output().part(piece, pieces) : spare.slice(0, own.count());
      local.reduce(schedule, own, sum, LEADER);
      if (leaders != null) {
        leaders.reduce(schedule, sum, sum, hosts.of(root));
      }
      if (root != rootsLeader && call.rank() == rootsLeader) {
        schedule.send(root, sum);
      } else if (root != rootsLeader && call.isRoot()) {
        schedule.receive(rootsLeader, sum);
      }
    }
  }

  private void allReduce(Schedule schedule) {
    Data output = schedule.output();
    local.reduce(schedule, schedule.input(), output, LEADER);
    if (leaders != null) {
      leaders.allReduce(schedule, output, output);
    }
    local.bcast(schedule, output, LEADER);
  }

  private void allGather(Call call, Schedule schedule) {
    int size = call.size();
    Data bySeat =
        hosts.areInRankOrder()
            ? schedule.allOutput()
            : schedule.scratch(call.output().totalBytes(), TypeMap.BYTE);
    gatherAtLeader(call, schedule, schedule.input(), bySeat);
    if (leaders != null) {
      leaders.allGatherInPlace(schedule, bySeat, hosts.firstSeats(), bySeat.count() / size);
    }
    local.bcast(schedule, bySeat, LEADER);
    for (int rank = 0; !hosts.areInRankOrder() && rank < size; rank++) {
      schedule.copy(bySeat.part(hosts.seat(rank), size), schedule.output(rank));
    }
  }

  private void gatherAtLeader(Call call, Schedule schedule, Data own, Data bySeat) {
    if (leaders == null) {
      schedule.send(hosts.leaderOf(call.rank()), own);
      return;
    }
    int first = hosts.seat(call.rank());
    for (int seat = first + 1; seat < first + local.size(); seat++) {
      schedule.receive(hosts.rankAt(seat), bySeat.part(seat, call.size()));
    }
    schedule.copy(own, bySeat.part(first, call.size()));
  }
}
