package org.jmca.itests.swap;

import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import mpi.Session;
import org.jmca.base.CounterInfo;
import org.jmca.itests.swap.marked.Marked;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankOptions;
import org.jmca.spi.hook.SwapRecord;

/** Checked traffic until rank 0's input ends. Then each rank tells what it has been through. */
public final class Busy {
  private Busy() {}

  public static void main(String[] args) throws Exception {
    Rank rank = Rank.start(RankOptions.ofProcess());
    int self = rank.job().rank();
    System.setProperty(Marked.RANK, Integer.toString(self));
    Session session = Session.over(rank, rank::close);
    Loaders loaders = new Loaders(rank);
    Traffic traffic = new Traffic(session.world());
    FutureTask<byte[]> input = new FutureTask<>(System.in::readAllBytes);
    if (self == 0) {
      Thread.ofPlatform().daemon().start(input);
    }
    traffic.round();
    System.out.println("ready " + self + " " + ProcessHandle.current().pid());
    traffic.runUntil(
        () -> {
          LockSupport.parkNanos(2_000_000); // leaves the tool some processor time
          return input.isDone();
        });
    traffic.round();
    System.out.println("collected " + loaders.awaitCollection());
    System.out.println(
        "history " + rank.swaps().history().stream().map(SwapRecord::committed).toList());
    for (CounterInfo counter : rank.mca().counters()) {
      if (List.of(args).contains(counter.name())) {
        System.out.println(counter.name() + (counter.value() > 0 ? " counted" : " is zero"));
      }
    }
    session.close();
  }
}
