package org.jmca.spi.coll;

import org.jmca.spi.Communicator;
import org.jmca.spi.Members;

/**
 * Some members of a communicator, with modules of their own, so that an algorithm can be built from
 * smaller collectives. Each method appends a whole collective: it starts after the steps before it
 * have completed, and completes before those after it start. Input and output are at the same place
 * or do not overlap.
 */
public final class Team {
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private final Call call;
  private final Planner planner;

  Team(Communicator comm, Planner planner) {
    this.call = new Call(comm);
    this.planner = planner;
  }

  /**
   * A communicator of some of the parent's ranks, this one among them, made without messages. The
   * same purpose gives the same id on every rank, so teams of one purpose must not overlap.
   */
  public static Communicator subset(Communicator parent, String purpose, int... ranks) {
    int[] peers = new int[ranks.length];
    int rank = -1;
    for (int i = 0; i < ranks.length; i++) {
      peers[i] = parent.local().peer(ranks[i]);
      rank = ranks[i] == parent.rank() ? i : rank;
    }
    long id = Long.rotateLeft(parent.id() * MIXER + purpose.hashCode(), 32) * MIXER;
    Communicator subset = Communicator.intra(id, rank, Members.of(peers), null);
    subset.rename(purpose + " of " + parent);
    subset.makePartOf(parent);
    return subset;
  }

  public int rank() {
    return call.rank();
  }

  public int size() {
    return call.size();
  }

  public void bcast(Schedule schedule, Data data, int root) {
    call.set(Collective.BCAST, root, false);
    describe(call.isRoot() ? call.input() : call.output(), data);
    include(schedule);
  }

  /** Reduces with the enclosing call's operation. Only the root's output is used. */
  public void reduce(Schedule schedule, Data input, Data output, int root) {
    call.set(Collective.REDUCE, root, input.isAt(output));
    describe(call.input(), input);
    if (call.isRoot()) {
      describe(call.output(), output);
    }
    include(schedule);
  }

  /** Reduces with the enclosing call's operation. */
  public void allReduce(Schedule schedule, Data input, Data output) {
    call.set(Collective.ALLREDUCE, 0, input.isAt(output));
    describe(call.input(), input);
    describe(call.output(), output);
    include(schedule);
  }

  /** Rank {@code i} has the elements from {@code bounds[i] * unit} up to the next rank's. */
  public void allGatherInPlace(Schedule schedule, Data all, int[] bounds, long unit) {
    call.set(Collective.ALLGATHERV, 0, true);
    call.output().setVarying(all.base, all.offset, size());
    for (int i = 0; i < size(); i++) {
      long displacement = bounds[i] * unit * all.type.extent();
      call.output().setBlock(i, displacement, (bounds[i + 1] - bounds[i]) * unit, all.type);
    }
    describe(call.input(), all.slice(bounds[rank()] * unit, bounds[rank() + 1] * unit));
    include(schedule);
  }

  /** Cuts the root's data into consecutive blocks with the counts of {@code shape}'s. */
  public void scatter(Schedule schedule, Data all, Blocks shape, Data output, int root) {
    call.set(Collective.SCATTERV, root, false);
    if (call.isRoot()) {
      call.input().setVarying(all.base, all.offset, size());
      long first = 0;
      for (int i = 0; i < size(); i++) {
        call.input().setBlock(i, first * all.type.extent(), shape.count(i), all.type);
        first += shape.count(i);
      }
    }
    describe(call.output(), output);
    include(schedule);
  }

  public void barrier(Schedule schedule) {
    call.set(Collective.BARRIER, 0, false);
    include(schedule);
  }

  private static void describe(Blocks blocks, Data data) {
    blocks.setUniform(data.base, data.offset, 1, data.count, data.type);
  }

  private void include(Schedule schedule) {
    try {
      schedule.include(planner, call);
    } finally {
      call.clear();
    }
  }
}
