package org.jmca.itests.messages;

import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.jmca.itests.harness.Cases;
import org.jmca.itests.harness.Threads;

/** A receiver that falls behind. */
final class FloodCases {
  private static final int BYTES = 1024;
  private static final int MESSAGES = 100_000;
  private static final long CAP = 64L << 20;

  private FloodCases() {}

  static void blockingSendersWaitOnceTheCapIsReached(Intracomm world) throws Exception {
    int[] data = new int[BYTES / Integer.BYTES];
    if (world.getRank() == 1) {
      long before = Cases.usedHeap();
      world.send(null, 0, INT, 0, 0);
      world.barrier();
      assertThat(Cases.usedHeap() - before).isLessThan(CAP);
      for (int n = 0; n < MESSAGES; n++) {
        world.recv(data, data.length, INT, 0, 0);
        assertThat(data[0]).isEqualTo(n);
      }
      assertThat(Cases.usedHeap() - before).as("kept afterwards").isLessThan(CAP / 8);
      return;
    }
    world.recv(null, 0, INT, 1, 0);
    AtomicInteger sent = new AtomicInteger();
    Thread flood =
        Threads.start(
            Thread.ofPlatform(),
            0,
            _ -> {
              for (; sent.get() < MESSAGES; sent.incrementAndGet()) {
                data[0] = sent.get();
                world.send(data, data.length, INT, 1, 0);
              }
            });
    for (int before = 0; before == 0 || sent.get() > before; Thread.sleep(300)) {
      before = sent.get();
    }
    assertThat((long) sent.get() * BYTES).isLessThan(CAP);
    world.barrier();
    flood.join();
  }

  static void nonBlockingSendersNeverWait(Intracomm world) throws MPIException {
    byte[] data = new byte[BYTES];
    if (world.getRank() == 0) {
      Request[] sends = new Request[MESSAGES];
      for (int n = 0; n < MESSAGES; n++) {
        sends[n] = world.iSend(data, BYTES, MPI.BYTE, 1, n);
      }
      assertThat(sends[MESSAGES - 1].test()).isFalse();
      world.barrier();
      Request.waitAll(sends);
    } else {
      world.barrier();
      Request[] receives = new Request[MESSAGES];
      for (int n = MESSAGES - 1; n >= 0; n--) {
        receives[n] = world.iRecv(data, BYTES, MPI.BYTE, 0, n);
      }
      assertThat(Request.waitAllStatus(receives)[MESSAGES - 1].getTag()).isEqualTo(MESSAGES - 1);
    }
  }
}
