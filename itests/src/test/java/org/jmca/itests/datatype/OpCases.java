package org.jmca.itests.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.itests.harness.Cases.fails;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import mpi.Comm;
import mpi.Datatype;
import mpi.DoubleInt;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.UserFunction;

/** Predefined and users' operations, through the API. */
final class OpCases {
  private OpCases() {}

  static void predefinedOperationsKnowTheirTypes(Intracomm world) throws MPIException {
    byte[] unsigned = {(byte) (world.getRank() == 0 ? -1 : 1)};
    world.allReduce(unsigned, 1, MPI.BYTE, MPI.MAX);
    assertThat(unsigned).containsExactly(-1);

    ByteBuffer pair = MPI.newByteBuffer(16);
    DoubleInt.Data data = MPI.doubleInt.getData(pair);
    data.putValue(1.5);
    data.putIndex(8 - world.getRank());
    world.allReduce(pair, 1, MPI.DOUBLE_INT, MPI.MAXLOC);
    assertThat(data.getIndex()).isEqualTo(7);

    fails(MPI.ERR_OP, "BAND", () -> world.allReduce(pair, 1, MPI.DOUBLE, MPI.BAND));
    fails(MPI.ERR_OP, "derived", () -> world.allReduce(pair, 1, MPI.doubleInt.getType(), MPI.SUM));
    fails(MPI.ERR_OP, "predefined", MPI.SUM::free);
  }

  static void oneUserOperationServesSeveralCollectivesInRankOrder(Intracomm world)
      throws MPIException {
    Op digits =
        new Op(
            new UserFunction() {
              @Override
              public void call(Object in, Object inOut, int count, Datatype type) {
                assertThat(type).isSameAs(MPI.INT);
                int[] out = (int[]) inOut;
                for (int i = 0; i < count; i++) {
                  out[i] += 10 * ((int[]) in)[i];
                }
              }
            },
            false);
    assertThat(digits.isNull()).isTrue();
    int[] mine = new int[300_001];
    int[] all = new int[mine.length];
    Arrays.fill(mine, world.getRank() + 1);
    IntBuffer prefix = MPI.newIntBuffer(1);

    world.allReduce(mine, all, mine.length, MPI.INT, digits);
    Request scan = world.iScan(MPI.newIntBuffer(1).put(0, mine[0]), prefix, 1, MPI.INT, digits);
    assertThat(digits.isNull()).isFalse();
    digits.free();
    scan.waitFor();

    assertThat(Arrays.stream(all).distinct()).containsExactly(12);
    assertThat(prefix.get(0)).isEqualTo(world.getRank() == 0 ? 1 : 12);
    fails(MPI.ERR_OP, "freed", () -> world.allReduce(all, 1, MPI.INT, digits));
  }

  static void theBufferFormCannotTouchGaps(Intracomm world) throws MPIException {
    UserFunction addAll =
        new UserFunction() {
          @Override
          public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type)
              throws MPIException {
            assertThat(in.isDirect()).isTrue();
            assertThat(in.remaining()).isEqualTo(count * type.getByteExtent());
            while (in.hasRemaining()) {
              inOut.putLong(inOut.getLong(inOut.position()) + in.getLong());
            }
          }
        };
    long[] out = {0, -1, 0, 0, -1, 0};
    try (Op op = new Op(addAll, true);
        Datatype ends = Datatype.createVector(2, 1, 2, MPI.LONG)) {
      ends.commit();
      world.allReduce(new long[] {1, 2, 3, 4, 5, 6}, out, 2, ends, op);
      assertThat(out).containsExactly(2, -1, 6, 8, -1, 12);

      Comm.reduceLocal(new long[] {5}, out, 1, MPI.LONG, op);
      assertThat(out[0]).isEqualTo(7);
    }
  }

  static void booleansGetTheArrayForm() throws MPIException {
    Op implies =
        new Op(
            new UserFunction() {
              @Override
              public void call(Object in, Object inOut, int count, Datatype type) {
                for (int i = 0; i < count; i++) {
                  ((boolean[]) inOut)[i] |= !((boolean[]) in)[i];
                }
              }
            },
            false);
    boolean[] out = new boolean[2];

    Comm.reduceLocal(new boolean[] {true, false}, out, 2, MPI.BOOLEAN, implies);

    assertThat(out).containsExactly(false, true);
    Op neither = new Op(new UserFunction() {}, true);
    assertThatThrownBy(() -> Comm.reduceLocal(out, new boolean[2], 2, MPI.BOOLEAN, neither))
        .isInstanceOf(UnsupportedOperationException.class);
  }
}
