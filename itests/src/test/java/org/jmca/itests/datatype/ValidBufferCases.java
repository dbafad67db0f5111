package org.jmca.itests.datatype;

import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.jmca.itests.harness.Cases.fails;

import java.lang.foreign.Arena;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import mpi.Comm;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Op;
import mpi.Status;
import mpi.UserFunction;

/** Which memory a call takes, and which it refuses because its result would be nonsense. */
final class ValidBufferCases {
  private static final int[] DIGITS = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  private static final ByteOrder FOREIGN =
      ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN
          ? ByteOrder.LITTLE_ENDIAN
          : ByteOrder.BIG_ENDIAN;

  private ValidBufferCases() {}

  static void aTypeOrADisplacementReachesBackFromASlice(Intracomm world) throws MPIException {
    Comm self = MPI.COMM_SELF;
    try (Datatype backwards = Datatype.createVector(3, 1, -2, INT);
        Arena arena = Arena.ofConfined()) {
      backwards.commit();
      IntBuffer confined =
          arena.allocate(40).asByteBuffer().order(ByteOrder.nativeOrder()).asIntBuffer();
      for (IntBuffer whole : List.of(IntBuffer.allocate(10), MPI.newIntBuffer(10), confined)) {
        IntBuffer slice = MPI.slice(MPI.slice(whole.put(0, DIGITS), 5), 3);
        int[] got = new int[3];
        self.sendRecv(slice, 1, backwards, 0, 0, got, 3, INT, 0, 0);
        assertThat(got).containsExactly(8, 6, 4);

        self.send(new int[] {-8, -6, -4}, 3, INT, 0, 0);
        Message message = new Message();
        message.mProbe(0, 0, self);
        message.mRecv(slice, 1, backwards);
        self.gatherv(new int[] {-1}, 1, INT, slice, new int[] {1}, new int[] {-7}, INT, 0);
        int[] after = new int[10];
        whole.get(0, after);
        assertThat(after).containsExactly(0, -1, 2, 3, -4, 5, -6, 7, -8, 9);

        assertThatThrownBy(() -> world.bcast(MPI.slice(whole, 3), 1, backwards, 0))
            .isInstanceOf(ArrayIndexOutOfBoundsException.class)
            .hasMessageContaining("index -4");
      }
    }
  }

  static void anyBufferServesWhereNoDataMoves(Intracomm world) throws MPIException {
    int rank = world.getRank();
    int[] zeros = new int[world.getSize()];
    try (Datatype empty = Datatype.createContiguous(0, INT)) {
      empty.commit();
      Object readOnly = IntBuffer.allocate(1).asReadOnlyBuffer();
      for (Object any : Arrays.asList(null, 7, new String[1], new byte[0], readOnly)) {
        world.sendRecv(any, 0, INT, rank, 0, any, 5, empty, rank, 0);
        world.send(any, 5, INT, PROC_NULL, 0);
        world.bSend(any, 5, INT, PROC_NULL, 0);
        world.iSend(any, 5, INT, PROC_NULL, 0).waitFor();
        world.iRecv(any, 5, INT, PROC_NULL, 0).waitFor();
        world.sendRecvReplace(any, 5, INT, PROC_NULL, 0, PROC_NULL, 0);
        Status status = world.recv(any, 5, INT, PROC_NULL, 0);
        assertThat(status.getCount(INT)).isZero();
        Message nobodys = new Message();
        nobodys.mProbe(PROC_NULL, 0, world);
        nobodys.mRecv(any, 5, INT);
        world.bcast(any, 0, INT, 0);
        world.allReduce(any, 0, INT, MPI.SUM);
        world.allToAllv(any, zeros, zeros, INT, any, zeros, zeros, INT);
        assertThat(world.pack(any, 0, INT, new byte[0], 0)).isZero();
      }
    }
    fails(MPI.ERR_COUNT, "-1", () -> world.send(null, -1, INT, PROC_NULL, 0));
  }

  static void arithmeticOnMistypedMemoryIsRefused(Intracomm world) {
    Object swapped = ByteBuffer.allocateDirect(8).order(FOREIGN).asIntBuffer();
    Op users = new Op(new UserFunction() {}, true);
    for (Object mistyped : List.of(new long[1], new float[2], MPI.newLongBuffer(1), swapped)) {
      String words = mistyped == swapped ? "byte order" : "INT cannot compute in a buffer of";
      for (Op op : List.of(MPI.SUM, MPI.MAX, MPI.LOR, users)) {
        fails(MPI.ERR_TYPE, words, () -> world.allReduce(mistyped, 1, INT, op));
        fails(MPI.ERR_TYPE, words, () -> world.iScan(mistyped, new int[1], 1, INT, op));
        fails(MPI.ERR_TYPE, words, () -> world.allReduceInit(new int[1], mistyped, 1, INT, op));
        fails(MPI.ERR_TYPE, words, () -> Comm.reduceLocal(mistyped, new int[1], 1, INT, op));
      }
    }
    fails(MPI.ERR_TYPE, "byte order", () -> world.allReduce(swapped, new int[1], 1, INT, MPI.BOR));
    fails(MPI.ERR_TYPE, "longs", () -> world.allReduce(new long[1], 1, INT, MPI.BOR));
    fails(MPI.ERR_TYPE, "chars", () -> world.allReduce(new char[1], 1, MPI.SHORT, MPI.MAX));
    fails(
        MPI.ERR_TYPE,
        "doubles",
        () -> world.allReduce(new double[2], 1, MPI.DOUBLE_INT, MPI.MAXLOC));
  }

  static void bytesAndBitsStayFree(Intracomm world) throws MPIException {
    int size = world.getSize();
    ByteBuffer bytes = MPI.newByteBuffer(4).putInt(0, 1);
    world.allReduce(bytes, 1, INT, MPI.SUM);
    assertThat(bytes.getInt(0)).isEqualTo(size);
    long[] flags = {1L << (40 + world.getRank())};
    world.allReduce(flags, Long.BYTES, MPI.BYTE, MPI.BOR);
    assertThat(flags).containsExactly(((1L << size) - 1) << 40);
    float[] bits = {Float.intBitsToFloat(1 << world.getRank())};
    world.allReduce(bits, 1, INT, MPI.BOR);
    assertThat(Float.floatToRawIntBits(bits[0])).isEqualTo((1 << size) - 1);
  }

  static void aPairIsTwoElements() throws MPIException {
    Status status = MPI.COMM_SELF.sendRecvReplace(new byte[32], 2, MPI.DOUBLE_INT, 0, 0, 0, 0);
    assertThat(status.getCount(MPI.DOUBLE_INT)).isEqualTo(2);
    assertThat(status.getElements(MPI.DOUBLE_INT)).isEqualTo(4);
  }

  /** With long elements, on ever new threads, and when the function throws. */
  static void aUsersOperationLeavesLittleDirectMemory() throws Exception {
    Op op =
        new Op(
            new UserFunction() {
              @Override
              public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
                inOut.put(0, (byte) (inOut.get(0) + 10 / in.get(0)));
              }
            },
            true);
    long before = directMemory();
    for (int mebibytes : new int[] {1, 4, 40}) {
      byte[] in = new byte[mebibytes << 20];
      byte[] sum = new byte[in.length];
      try (Datatype whole = Datatype.createContiguous(in.length, MPI.BYTE)) {
        whole.commit();
        for (int call = 0; call < 6; call++) {
          in[0] = (byte) (call % 2 * 10);
          Thread.ofVirtual()
              .start(
                  () -> {
                    Throwable _ = catchThrowable(() -> Comm.reduceLocal(in, sum, 1, whole, op));
                  })
              .join();
          assertThat(directMemory() - before).isLessThanOrEqualTo(16 << 20);
        }
        assertThat(sum[0]).isEqualTo((byte) 3);
      }
    }
  }

  private static long directMemory() {
    return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
        .filter(pool -> pool.getName().equals("direct"))
        .mapToLong(BufferPoolMXBean::getMemoryUsed)
        .sum();
  }
}
