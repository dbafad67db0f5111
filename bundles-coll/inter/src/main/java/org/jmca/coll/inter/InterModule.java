package org.jmca.coll.inter;

import org.jmca.spi.Communicator;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.CollModule;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Planner;
import org.jmca.spi.coll.Schedule;
import org.jmca.spi.coll.Team;

/** Blocks go straight between the groups. What is combined or shared goes through their leaders. */
final class InterModule implements CollModule {
  private static final int LEADER = 0;

  private final Team group;

  InterModule(Team group) {
    this.group = group;
  }

  @Override
  public boolean provides(Collective collective) {
    return !collective.isNeighbourly()
        && collective != Collective.SCAN
        && collective != Collective.EXSCAN;
  }

  @Override
  public void plan(Call call, Schedule schedule, Planner next) {
    if (call.root() == Communicator.PROC_NULL) {
      return;
    }
    switch (call.collective()) {
      case BARRIER -> barrier(schedule);
      case BCAST -> bcast(call, schedule);
      case GATHER, GATHERV, SCATTER, SCATTERV -> gatherOrScatter(call, schedule);
      case ALLGATHER, ALLGATHERV -> amongAll(call, schedule, false);
      case ALLTOALL, ALLTOALLV, ALLTOALLW -> amongAll(call, schedule, true);
      case REDUCE -> reduce(call, schedule);
      case ALLREDUCE -> allReduce(schedule);
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> reduceScatter(call, schedule);
      default -> next.plan(call, schedule);
    }
  }

  private void barrier(Schedule schedule) {
    Data signal = schedule.nothing();
    group.barrier(schedule);
    if (leads()) {
      schedule.exchange(LEADER, signal, LEADER, signal);
    }
    group.barrier(schedule);
  }

  private void bcast(Call call, Schedule schedule) {
    if (call.isRoot()) {
      schedule.send(LEADER, schedule.input());
      return;
    }
    if (leads()) {
      schedule.receive(call.root(), schedule.output());
    }
    group.bcast(schedule, schedule.output(), LEADER);
  }

  /** Each rank has only an input or only an output. */
  private static void gatherOrScatter(Call call, Schedule schedule) {
    for (int block = 0; block < call.input().size(); block++) {
      schedule.send(call.isRoot() ? block : call.root(), schedule.input(block));
    }
    for (int block = 0; block < call.output().size(); block++) {
      schedule.receive(call.isRoot() ? block : call.root(), schedule.output(block));
    }
  }

  private static void amongAll(Call call, Schedule schedule, boolean personal) {
    int peers = call.comm().remote().size();
    for (int peer = 0; peer < peers; peer++) {
      schedule.receive(peer, schedule.output(peer));
    }
    for (int i = 0; i < peers; i++) {
      int peer = (call.rank() + i) % peers;
      schedule.send(peer, schedule.input(personal ? peer : 0));
    }
  }

  private void reduce(Call call, Schedule schedule) {
    if (call.isRoot()) {
      schedule.receive(LEADER, schedule.output());
      return;
    }
    Data ours = reduceAtLeader(schedule, schedule.input());
    if (leads()) {
      schedule.send(call.root(), ours);
    }
  }

  private void allReduce(Schedule schedule) {
    Data ours = reduceAtLeader(schedule, schedule.input());
    if (leads()) {
      schedule.exchange(LEADER, ours, LEADER, schedule.output());
    }
    group.bcast(schedule, schedule.output(), LEADER);
  }

  private void reduceScatter(Call call, Schedule schedule) {
    Data ours = reduceAtLeader(schedule, schedule.allInput());
    Data theirs = leads() ? schedule.scratchLike(ours) : ours;
    if (leads()) {
      schedule.exchange(LEADER, ours, LEADER, theirs);
    }
    group.scatter(schedule, theirs, call.input(), schedule.output(), LEADER);
  }

  /** Returns where the leader has the result. */
  private Data reduceAtLeader(Schedule schedule, Data input) {
    if (group.size() == 1) {
      return input;
    }
    Data result = leads() ? schedule.scratchLike(input) : schedule.nothing();
    group.reduce(schedule, input, result, LEADER);
    return result;
  }

  private boolean leads() {
    return group.rank() == LEADER;
  }
}
