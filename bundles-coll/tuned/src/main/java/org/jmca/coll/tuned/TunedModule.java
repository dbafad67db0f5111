package org.jmca.coll.tuned;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jmca.base.Counter;
import org.jmca.spi.Communicator;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.CollModule;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Planner;
import org.jmca.spi.coll.Schedule;
import org.jspecify.annotations.Nullable;

/** Picks an algorithm for each call: the forced one, else the rules', else the built-in choice. */
final class TunedModule implements CollModule {
  private final Map<TunedFunction, Choice> forced;
  private final Map<TunedFunction, List<Rules.Rule>> rules;
  private final Counter[][] uses;
  private final Tree tree;
  private final Hypercube cube;
  private final PartialResult partial = new PartialResult();

  /** {@code uses} has a counter for each function and algorithm, by their ordinals. */
  TunedModule(
      Communicator comm,
      Map<TunedFunction, Choice> forced,
      Map<TunedFunction, List<Rules.Rule>> rules,
      Counter[][] uses) {
    this.forced = forced;
    this.rules = rules;
    this.uses = uses;
    this.tree = new Tree(comm.rank(), comm.size());
    this.cube = new Hypercube(comm.rank(), comm.size());
  }

  @Override
  public boolean provides(Collective collective) {
    return TunedFunction.of(collective) != null;
  }

  @Override
  public void plan(Call call, Schedule schedule, Planner next) {
    TunedFunction function = Objects.requireNonNull(TunedFunction.of(call.collective()));
    long bytes = function.messageBytes(call);
    if (call.hasUnevenBlocks()
        || (!serve(function, forced.get(function), call, schedule, bytes)
            && !serve(
                function,
                Rules.choose(rules.get(function), function.bytesForRules(call, bytes)),
                call,
                schedule,
                bytes)
            && !serve(
                function, Choice.of(Decision.of(function, call, bytes)), call, schedule, bytes))) {
      next.plan(call, schedule);
    }
  }

  /** An algorithm that cannot serve the call says so before it appends any step. */
  private boolean serve(
      TunedFunction function, @Nullable Choice choice, Call call, Schedule schedule, long bytes) {
    if (choice == null || choice.algorithm() == Algorithm.IGNORE) {
      return false;
    }
    boolean served =
        switch (function) {
          case BARRIER -> Barriers.plan(choice, call, schedule, tree, cube);
          case BCAST -> Bcasts.plan(choice, call, schedule, tree);
          case GATHER -> Rooted.gather(choice, call, schedule, bytes);
          case SCATTER -> Rooted.scatter(choice, call, schedule, bytes);
          case ALLGATHER, ALLGATHERV -> AllGathers.plan(choice, call, schedule, tree);
          case ALLTOALL, ALLTOALLV -> AllToAlls.plan(choice, call, schedule);
          case REDUCE -> Reduces.plan(choice, call, schedule, tree, cube, partial);
          case ALLREDUCE -> AllReduces.plan(choice, call, schedule, tree, cube, partial);
          case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK ->
              ReduceScatters.plan(choice, call, schedule, tree, cube, partial);
          case SCAN, EXSCAN -> Scans.plan(choice, call, schedule);
        };
    if (served) {
      uses[function.ordinal()][choice.algorithm().ordinal()].increment();
    }
    return served;
  }
}
