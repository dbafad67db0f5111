package org.jmca.itests.messages;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static mpi.MPI.SUM;
import static mpi.MPI.UNDEFINED;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;

/** Messages past 2 GiB. */
final class LargeCases {
  private static final long BYTES = 3L << 30;
  private static final long STRIDE = 4099L * Long.BYTES;

  private LargeCases() {}

  static final class Segments {
    private Segments() {}

    static void threeGibibytesAreOneMessage(Intracomm world) throws MPIException {
      try (Arena arena = Arena.ofShared()) {
        MemorySegment memory = arena.allocate(BYTES, Long.BYTES);
        if (world.getRank() == 0) {
          world.send(mark(memory, 1), BYTES, MPI.BYTE, 1, 0);
        } else {
          Status status = world.recv(memory, BYTES, MPI.BYTE, 0, 0);
          assertThat(status.getLongCount(MPI.BYTE)).isEqualTo(BYTES);
          assertThat(status.getCount(MPI.BYTE)).isEqualTo(UNDEFINED);
          assertThat(status.getCount(MPI.LONG)).isEqualTo((int) (BYTES / Long.BYTES));
          expect(memory, 1);
        }
        world.bcast(world.getRank() == 1 ? mark(memory, 2) : memory, BYTES, MPI.BYTE, 1);
        expect(memory, 2);
        world.allReduce(memory, BYTES / Long.BYTES, MPI.LONG, SUM);
        expect(memory, 4);
      }
    }
  }

  /** In a job of their own: with the segments, the two would need over 20 GiB. */
  static final class OnHeap {
    private OnHeap() {}

    static void anArrayOrAnObjectMayPassTwoGibibytes(Intracomm world) throws MPIException {
      int length = (1 << 28) + 1000;
      if (world.getRank() == 0) {
        long[] array = new long[length];
        mark(MemorySegment.ofArray(array), 3);
        world.send(array, length, MPI.LONG, 1, 0);
        world.sendObject(array, 1, 0);
      } else {
        receiveArray(world, length);
        expect(MemorySegment.ofArray(world.recvObject(long[].class, 0, 0)), 3);
      }
    }

    private static void receiveArray(Intracomm world, int length) throws MPIException {
      long[] array = new long[length];
      world.recv(array, length, MPI.LONG, 0, 0);
      expect(MemorySegment.ofArray(array), 3);
    }
  }

  private static MemorySegment mark(MemorySegment memory, long factor) {
    for (long at = memory.byteSize() - Long.BYTES; at >= 0; at -= STRIDE) {
      memory.set(JAVA_LONG, at, factor * at);
    }
    return memory;
  }

  private static void expect(MemorySegment memory, long factor) {
    for (long at = memory.byteSize() - Long.BYTES; at >= 0; at -= STRIDE) {
      assertThat(memory.get(JAVA_LONG, at)).isEqualTo(factor * at);
    }
  }
}
