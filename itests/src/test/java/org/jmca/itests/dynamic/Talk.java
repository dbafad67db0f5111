package org.jmca.itests.dynamic;

import java.nio.IntBuffer;
import java.util.Arrays;
import mpi.Comm;
import mpi.File;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/** What the programs here do with another job, and how they check it. */
final class Talk {
  private static final int LONG_MESSAGE = 100_000;

  interface Call {
    void run() throws MPIException;
  }

  private Talk() {}

  /** Both groups call it: messages of both protocols between all pairs, then collectives. */
  static void fully(Intercomm inter, boolean second) throws MPIException {
    try (Intracomm all = inter.merge(second)) {
      int size = inter.getSize() + inter.getRemoteSize();
      expect(all.getRank(), inter.getRank() + (second ? inter.getRemoteSize() : 0));
      for (int shift = 1; shift < size; shift++) {
        shift(all, shift, 1, 0);
        shift(all, shift, LONG_MESSAGE, 0);
      }
      expect(sum(all, all.getRank()), size * (size - 1) / 2);
      expect(sum(inter, 1), inter.getRemoteSize());
      try (Intracomm half = all.split(all.getRank() % 2, 0);
          Intercomm copy = inter.dup()) {
        expect(sum(half, 1), (size + 1 - all.getRank() % 2) / 2);
        copy.barrier();
      }
    }
  }

  /** Both groups call it: each rank adds to a window of the first, and writes to one file. */
  static void throughWindowAndFile(Intercomm inter, boolean second, String path)
      throws MPIException {
    try (Intracomm all = inter.merge(second)) {
      IntBuffer total = MPI.newIntBuffer(1);
      IntBuffer one = MPI.newIntBuffer(1).put(0, 1);
      Win window = new Win(total, 1, 1, MPI.INFO_NULL, all);
      window.fence(0);
      window.accumulate(one, 1, MPI.INT, 0, 0, 1, MPI.INT, MPI.SUM);
      window.fence(0);
      expect(total.get(0), all.getRank() == 0 ? all.getSize() : 0);
      window.free();
      File file = new File(all, path, MPI.MODE_CREATE | MPI.MODE_WRONLY);
      file.writeOrdered(new byte[] {(byte) all.getRank()}, 1, MPI.BYTE);
      file.close();
    }
  }

  /** Passes numbers round a ring, and checks each. */
  static void shift(Intracomm ring, int distance, int count, int round) throws MPIException {
    int size = ring.getSize();
    int from = (ring.getRank() + size - distance) % size;
    int[] out = new int[count];
    int[] in = new int[count];
    int rank = ring.getRank();
    Arrays.setAll(out, i -> round + i + rank);
    int to = (ring.getRank() + distance) % size;
    ring.sendRecv(out, count, MPI.INT, to, 0, in, count, MPI.INT, from, 0);
    for (int i = 0; i < count; i++) {
      expect(in[i], round + i + from);
    }
  }

  static int sum(Comm comm, int own) throws MPIException {
    int[] total = new int[1];
    comm.allReduce(new int[] {own}, total, 1, MPI.INT, MPI.SUM);
    return total[0];
  }

  static void expect(Object actual, Object expected) {
    if (!actual.equals(expected)) {
      throw new AssertionError(actual + " is not " + expected);
    }
  }

  /** Returns the message of the error that the call must have. */
  static String expectError(int errorClass, Call call) {
    try {
      call.run();
    } catch (MPIException e) {
      expect(e.getErrorClass() == errorClass ? "it" : e, "it");
      return e.getMessage();
    }
    throw new AssertionError("no error of class " + errorClass);
  }
}
