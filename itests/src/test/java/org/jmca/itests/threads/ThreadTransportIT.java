package org.jmca.itests.threads;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.jmca.junit.MpiTest;
import org.jmca.runtime.Rank;
import org.jmca.runtime.route.Router;

/** Long messages over btl/thread, which the receiver copies from the sender's own buffer. */
class ThreadTransportIT {
  private static final int LENGTH = 100_000;

  @MpiTest
  void aLongMessageIsOneFragmentAndItsBufferIsFreeWhenTheSendEnds(Intracomm world, Rank rank)
      throws MPIException {
    int[] data = new int[LENGTH + 1];
    for (int round = 1; round <= 200; round++) {
      if (world.getRank() == 0) {
        Arrays.fill(data, round);
        world.send(MPI.slice(data, 1), LENGTH, MPI.INT, 1, 0);
        Arrays.fill(data, -1);
      } else {
        world.recv(data, LENGTH, MPI.INT, 0, 0);
        assertThat(Arrays.stream(data).filter(Integer.valueOf(round)::equals).count())
            .isEqualTo(LENGTH);
      }
    }
    // Each message is its announcement and its data; in pieces it would be over a dozen.
    Router router = (Router) assertThat(rank).extracting("layers.router").actual();
    assertThat(router.route(1 - world.getRank()).sent())
        .isEqualTo(world.getRank() == 0 ? 400 : 200);
  }

  @MpiTest(mca = "btl=thread")
  void lentAndCopiedMessagesKeepTheirOrder(Intracomm world) throws MPIException {
    int peer = 1 - world.getRank();
    long[] longs = new long[3_000_000];
    Arrays.setAll(longs, i -> i);
    boolean[] flags = new boolean[LENGTH];
    flags[LENGTH - 1] = true;
    try (Arena arena = Arena.ofShared();
        Datatype alternate = Datatype.createVector(LENGTH, 1, 2, MPI.LONG)) {
      alternate.commit();
      MemorySegment offHeap = arena.allocate(8L * LENGTH).fill((byte) 1);
      Request[] sends = {
        world.iSend(longs, longs.length, MPI.LONG, peer, 0),
        world.iSend(longs, 1, alternate, peer, 0),
        world.iSend(offHeap, LENGTH, MPI.LONG, peer, 0),
        world.iSend(flags, LENGTH, MPI.BOOLEAN, peer, 0)
      };
      long[] whole = new long[longs.length];
      long[] evens = new long[LENGTH];
      long[] spread = new long[2 * LENGTH];
      boolean[] gotFlags = new boolean[LENGTH];
      Request.waitAll(
          new Request[] {
            world.iRecv(whole, whole.length, MPI.LONG, peer, 0),
            world.iRecv(evens, LENGTH, MPI.LONG, peer, 0),
            world.iRecv(spread, 1, alternate, peer, 0),
            world.iRecv(gotFlags, LENGTH, MPI.BOOLEAN, peer, 0)
          });
      Request.waitAll(sends);
      assertThat(Arrays.mismatch(whole, longs)).isEqualTo(-1);
      assertThat(evens[LENGTH - 1]).isEqualTo(2L * LENGTH - 2);
      assertThat(Arrays.copyOfRange(spread, 2 * LENGTH - 2, 2 * LENGTH))
          .containsExactly(0x0101010101010101L, 0);
      assertThat(Arrays.mismatch(gotFlags, flags)).isEqualTo(-1);
    }
  }

  @MpiTest
  void loansSurviveSwapsOfTheTransport(Intracomm world, Rank rank) throws Exception {
    CompletableFuture<Void> swaps =
        world.getRank() != 0
            ? CompletableFuture.completedFuture(null)
            : CompletableFuture.runAsync(
                () -> {
                  for (int round = 0; round < 3; round++) {
                    rank.swaps().stop("btl/thread");
                    rank.swaps().start("btl/thread");
                  }
                });
    int[] data = new int[LENGTH];
    int peer = 1 - world.getRank();
    for (int round = 1; round > 0; round++) {
      Arrays.fill(data, round);
      int[] got = new int[LENGTH];
      world.sendRecv(data, LENGTH, MPI.INT, peer, 0, got, LENGTH, MPI.INT, peer, 0);
      assertThat(Arrays.mismatch(got, data)).isEqualTo(-1);
      boolean[] done = {swaps.isDone()};
      world.bcast(done, 1, MPI.BOOLEAN, 0);
      if (done[0]) {
        break;
      }
    }
    swaps.get();
  }
}
