package org.jmca.coll.sm;

import org.jmca.base.Counter;
import org.jmca.spi.coll.BoundCollective;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.CollModule;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Planner;
import org.jmca.spi.coll.Schedule;
import org.jmca.spi.op.Predefined;
import org.jspecify.annotations.Nullable;

/**
 * Serves blocking calls alone: members make those one at a time and in one order, so they can share
 * one sequence of rounds.
 */
final class SmModule implements CollModule {
  // Up to here, reading everybody's whole data beats a second round.
  private static final long SHORT_BYTES_OF_ALL = 8 * 1024;
  // Beyond these, a root that reduces alone, and the parts of one piece, lose to a tree.
  private static final int MOST_FOR_LONG_REDUCE = 4;
  private static final int MOST_FOR_LONG_ALLREDUCE = 16;

  private record Algorithms(
      Barrier passing,
      Barrier barrier,
      Bcast bcast,
      Reduce reduce,
      ShortAllReduce shortAllReduce,
      LongAllReduce longAllReduce,
      ShortExchange allGather,
      ShortExchange allToAll) {}

  private final Attachment attachment;
  private final Counter served;
  private final int callsBeforeUse;
  private boolean attempted;
  private @Nullable SharedLanes shared;
  private @Nullable Algorithms algorithms;

  SmModule(Attachment attachment, int callsBeforeUse, Counter served) {
    this.attachment = attachment;
    this.callsBeforeUse = callsBeforeUse;
    this.served = served;
  }

  @Override
  public boolean provides(Collective collective) {
    return switch (collective) {
      case BARRIER, BCAST, REDUCE, ALLREDUCE, ALLGATHER, ALLTOALL -> true;
      default -> false;
    };
  }

  @Override
  public @Nullable BoundCollective bind(Collective collective) {
    if (shared == null) {
      return null;
    }

    int longest =
        collective == Collective.BCAST ? SharedLanes.PIECE : (int) SHORT_BYTES_OF_ALL / shared.size;
    return new BoundRound(shared, collective, longest, served);
  }

  @Override
  public void plan(Call call, Schedule schedule, Planner next) {
    Algorithms ready = algorithms;
    if (call.form() != Call.Form.BLOCKING) {
      next.plan(call, schedule);
    } else if (ready == null) {
      planWithoutLanes(call, schedule, next);
    } else if (suits(call)) {
      served.increment();
      planInLanes(ready, call, schedule);
    } else {
      // Programs count on a short reduce not to wait, whatever its operation.
      boolean runsAhead = call.collective().hasRoot() && isShort(call);
      (runsAhead ? ready.passing() : ready.barrier()).plan(schedule);
      next.plan(call, schedule);
    }
  }

  private static void planInLanes(Algorithms ready, Call call, Schedule schedule) {
    Collective function = call.collective();
    if (function == Collective.BARRIER) {
      ready.barrier().plan(schedule);
    } else if (function == Collective.BCAST) {
      ready.bcast().plan(schedule, call.root());
    } else if (function == Collective.REDUCE) {
      ready.reduce().plan(call, schedule);
    } else if (function == Collective.ALLGATHER) {
      ready.allGather().plan(schedule);
    } else if (function == Collective.ALLTOALL) {
      ready.allToAll().plan(schedule);
    } else if (isShort(call)) {
      ready.shortAllReduce().plan(call, schedule);
    } else {
      ready.longAllReduce().plan(call, schedule);
    }
  }

  private void planWithoutLanes(Call call, Schedule schedule, Planner next) {
    // The agreement makes members wait for each other, which a bcast or a reduce need not do.
    if (!attempted && call.number() >= callsBeforeUse && !call.collective().hasRoot()) {
      schedule.aside("sm", () -> attachment.plan(schedule, this::use));
    }
    if (call.collective().reduces() && suits(call) && InOrder.matters(call)) {
      InOrder.plan(call, schedule);
    } else {
      next.plan(call, schedule);
    }
  }

  private void use(@Nullable SharedLanes agreed) {
    shared = agreed;
    // Only now, since an agreement that was abandoned must be made again.
    attempted = true;
    if (shared != null) {
      algorithms =
          new Algorithms(
              new Barrier(shared, false),
              new Barrier(shared, true),
              new Bcast(shared),
              new Reduce(shared),
              new ShortAllReduce(shared),
              new LongAllReduce(shared),
              new ShortExchange(shared, Collective.ALLGATHER),
              new ShortExchange(shared, Collective.ALLTOALL));
    }
  }

  private static boolean suits(Call call) {
    Collective function = call.collective();
    if (!function.reduces()) {
      return function == Collective.BARRIER || function == Collective.BCAST || isShort(call);
    }
    int most = function.hasRoot() ? MOST_FOR_LONG_REDUCE : MOST_FOR_LONG_ALLREDUCE;
    return call.op() instanceof Predefined
        && call.input().type(0).isContiguous()
        && (call.size() <= most || isShort(call));
  }

  private static boolean isShort(Call call) {
    return call.input().bytes(0) * call.size() <= SHORT_BYTES_OF_ALL;
  }
}
