package org.jmca.itests.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.itests.harness.Cases.fails;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.List;
import mpi.Comm;
import mpi.Datatype;
import mpi.DoubleComplex;
import mpi.FloatComplex;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** What may be a buffer, and what happens to its bytes. */
final class BufferCases {
  private BufferCases() {}

  static void aRefusedSendDeliversNothing(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    for (Object four : List.of(new int[4], MPI.newIntBuffer(4), MPI.slice(new int[6], 2))) {
      assertThatThrownBy(() -> world.send(four, 5, MPI.INT, other, 1))
          .isInstanceOf(ArrayIndexOutOfBoundsException.class)
          .hasMessageContainingAll("count 5", "has 4 elements");
    }
    for (Object objects : List.of(new String[] {"a"}, new Double[1][1])) {
      assertThatThrownBy(() -> world.send(objects, 1, MPI.INT, other, 1))
          .isInstanceOf(IllegalArgumentException.class);
    }
    assertThatThrownBy(
            () -> world.recv(MPI.newIntBuffer(1).asReadOnlyBuffer(), 1, MPI.INT, other, 1))
        .isInstanceOf(ReadOnlyBufferException.class);
    fails(MPI.ERR_BUFFER, "null", () -> world.send(null, 1, MPI.INT, other, 1));

    world.send(null, 0, MPI.INT, other, 2);

    assertThat(world.recv(null, 0, MPI.INT, other, MPI.ANY_TAG).getTag()).isEqualTo(2);
  }

  static void rawBytesMoveFromIndexZero(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    IntBuffer direct = MPI.newIntBuffer(3).put(new int[] {7, 8, 9}).position(1).limit(2);
    int[] got = {-1, -1, -1, -1};

    world.sendRecv(direct, 3, MPI.INT, other, 0, IntBuffer.wrap(got, 2, 1), 4, MPI.INT, other, 0);
    assertThat(got).containsExactly(7, 8, 9, -1);
    assertThat(direct.position()).isEqualTo(1);

    world.sendRecv(
        new float[] {1.5f}, 1, MPI.INT, other, 0, MPI.slice(got, 3), 4, MPI.BYTE, other, 0);
    assertThat(got).containsExactly(7, 8, 9, Float.floatToRawIntBits(1.5f));
  }

  static void slicesShareTheirMemory() {
    DoubleBuffer whole = MPI.newDoubleBuffer(5).limit(1);

    MPI.slice(whole, 3).put(0, 2.5);

    assertThat(whole.get(3)).isEqualTo(2.5);
    assertThat(whole.position()).isEqualTo(3);
    assertThat(MPI.slice(new byte[9], 1).order()).isEqualTo(ByteOrder.nativeOrder());
  }

  static void aBufferPastTwoGibibytesPointsToSegments() {
    for (int capacity : new int[] {300_000_000, (1 << 29) + 1}) {
      assertThatThrownBy(() -> MPI.newDoubleBuffer(capacity))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("MemorySegment");
    }
  }

  static void packedDataHasNoHeader(Intracomm world) throws MPIException {
    byte[] packed = new byte[17];
    double[] real = new double[1];
    int[] ends = {0, -1, 0};
    try (Datatype type = Datatype.createVector(2, 1, 2, MPI.INT)) {
      type.commit();
      int position = world.pack(new int[] {1, 2, 3}, 1, type, packed, 1);
      assertThat(world.pack(new double[] {0.25}, 1, MPI.DOUBLE, packed, position)).isEqualTo(17);

      world.unpack(packed, world.unpack(packed, 1, ends, 1, type), real, 1, MPI.DOUBLE);
    }

    assertThat(ends).containsExactly(1, -1, 3);
    assertThat(real).containsExactly(0.25);
    assertThat(world.packSize(3, MPI.INT)).isEqualTo(12);
    fails(MPI.ERR_TRUNCATE, "has 17", () -> world.pack(real, 1, MPI.DOUBLE, packed, 10));
    fails(MPI.ERR_ARG, "-1", () -> world.unpack(packed, -1, real, 1, MPI.DOUBLE));
    fails(MPI.ERR_COUNT, "2 GiB", () -> world.packSize(1 << 30, MPI.INT));
  }

  static void complexViewsShareTheirMemory() throws MPIException {
    double[] in = {0, 0, 1, 2};
    ByteBuffer out = MPI.newByteBuffer(32);
    DoubleComplex.get(out, 1).putReal(3);
    DoubleComplex.get(out, 1).putImag(4);

    Comm.reduceLocal(in, out, 2, MPI.DOUBLE_COMPLEX, MPI.PROD);

    assertThat(DoubleComplex.get(out, 1).getReal()).isEqualTo(-5);
    assertThat(DoubleComplex.get(out, 1).getBuffer().get(1)).isEqualTo(10);
    assertThat(FloatComplex.get(new float[] {1, 2, 3, 4}, 1).getImag()).isEqualTo(4);
  }
}
