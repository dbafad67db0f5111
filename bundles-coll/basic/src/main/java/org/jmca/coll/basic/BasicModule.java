package org.jmca.coll.basic;

import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.CollModule;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Planner;
import org.jmca.spi.coll.Schedule;

final class BasicModule implements CollModule {
  @Override
  public boolean provides(Collective collective) {
    return true;
  }

  @Override
  public void plan(Call call, Schedule schedule, Planner next) {
    switch (call.collective()) {
      case BARRIER -> Movements.barrier(call, schedule);
      case BCAST -> Movements.bcast(call, schedule, schedule.buffer());
      case GATHER, GATHERV -> Movements.gather(call, schedule);
      case SCATTER, SCATTERV -> Movements.scatter(call, schedule);
      case ALLGATHER, ALLGATHERV -> Movements.amongAll(call, schedule, false);
      case ALLTOALL, ALLTOALLV, ALLTOALLW -> Movements.amongAll(call, schedule, true);
      case REDUCE -> Reductions.reduce(call, schedule);
      case ALLREDUCE -> Reductions.allReduce(call, schedule);
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> Reductions.reduceScatter(call, schedule);
      case SCAN -> Reductions.scan(call, schedule);
      case EXSCAN -> Reductions.exScan(call, schedule);
      case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLGATHERV ->
          Movements.amongNeighbours(call, schedule, false);
      case NEIGHBOR_ALLTOALL, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW ->
          Movements.amongNeighbours(call, schedule, true);
    }
  }
}
