package org.jmca.itests.swap;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.FutureTask;
import mpi.Intracomm;
import org.jmca.junit.MpiTest;
import org.jmca.runtime.Rank;

class ListingIT {
  @MpiTest(ranks = 1)
  void aListThatMeetsAFreedCommunicatorIsWhole(Intracomm world, Rank rank) throws Exception {
    FutureTask<Void> lists =
        new FutureTask<>(
            () -> {
              for (int round = 0; round < 300; round++) {
                assertThat(rank.swaps().list()).doesNotContain("No answer");
              }
              return null;
            });
    Thread.ofPlatform().start(lists);
    while (!lists.isDone()) {
      try (Intracomm comm = world.dup()) {
        comm.barrier();
      }
    }
    lists.get();
  }
}
