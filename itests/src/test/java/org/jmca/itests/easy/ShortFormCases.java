package org.jmca.itests.easy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.itests.harness.Cases.fails;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** Calls with no count and no datatype, and arrays of arrays, on three ranks. */
final class ShortFormCases {
  private ShortFormCases() {}

  static void everyKindOfBufferKnowsItsTypeAndCount(Intracomm world) throws MPIException {
    Object[][] kinds = {
      {new byte[] {1, 2}, new byte[3], MPI.BYTE},
      {new boolean[] {true, true}, new boolean[3], MPI.BOOLEAN},
      {new char[] {1, 2}, new char[3], MPI.CHAR},
      {new short[] {1, 2}, new short[3], MPI.SHORT},
      {new int[] {1, 2}, new int[3], MPI.INT},
      {new long[] {1, 2}, new long[3], MPI.LONG},
      {new float[] {1, 2}, new float[3], MPI.FLOAT},
      {new double[] {1, 2}, new double[3], MPI.DOUBLE},
      {MPI.newDoubleBuffer(2).put(1).put(2), new double[3], MPI.DOUBLE},
      {IntBuffer.wrap(new int[] {1, 2}), new int[3], MPI.INT},
      {MPI.newShortBuffer(2).put(1, (short) 2), new short[3], MPI.SHORT},
      {MemorySegment.ofArray(new byte[] {1, 2}), new byte[3], MPI.BYTE}
    };
    for (Object[] kind : kinds) {
      Object untouched = Array.get(kind[1], 2);
      Request receive = world.iRecv(kind[1], previous(world), 1);
      world.send(kind[0], next(world), 1);
      assertThat(receive.waitStatus().getCount((Datatype) kind[2])).isEqualTo(2);
      assertThat(Array.get(kind[1], 1)).isNotEqualTo(untouched);
      assertThat(Array.get(kind[1], 2)).isEqualTo(untouched);
    }
  }

  static void collectivesEqualTheirLongForms(Intracomm world) throws MPIException {
    int rank = world.getRank();
    assertThat(world.allReduce(rank + 0.5, MPI.MAX)).isEqualTo(2.5);
    assertThat(world.allReduce(rank, MPI.SUM)).isEqualTo(3);
    assertThat(world.allReduce(1L << 40, MPI.SUM)).isEqualTo(3L << 40);
    byte[] signed = {(byte) (rank - 1)};
    world.allReduce(signed, MPI.MAX);
    assertThat(signed).containsExactly(1);
    int[] all = new int[6];
    world.allGather(new int[] {rank, -rank}, all);
    assertThat(all).containsExactly(0, 0, 1, -1, 2, -2);
    int[] turned = new int[6];
    world.iAllToAll(all, turned).waitFor();
    assertThat(turned).containsExactly(rank, -rank, rank, -rank, rank, -rank);
    int[] own = new int[2];
    world.scatter(rank == 1 ? all : null, own, 1);
    assertThat(own).containsExactly(rank, -rank);
    world.scan(own, MPI.SUM);
    world.gather(own, rank == 2 ? turned : null, 2);
    world.bcast(turned, 2);
    assertThat(turned).containsExactly(0, 0, 1, -1, 3, -3);
    world.reduce(turned, rank == 0 ? all : null, MPI.SUM, 0);
    world.reduce(all, MPI.MAX, 0);
    assertThat(all[4]).isEqualTo(rank == 0 ? 9 : 2);
  }

  static void anIntercommunicatorTakesThemToo(Intracomm world) throws MPIException {
    boolean alone = world.getRank() == 0;
    try (Intracomm half = world.split(alone ? 0 : 1, 0);
        Intercomm both = world.createIntercomm(half, 0, alone ? 1 : 0, 7)) {
      assertThat(both.allReduce(world.getRank() + 10, MPI.SUM)).isEqualTo(alone ? 23 : 10);
      long[] gathered = new long[2];
      both.gather(
          alone ? null : new long[] {world.getRank()},
          alone ? gathered : null,
          alone ? MPI.ROOT : 0);
      assertThat(gathered).containsExactly(alone ? 1 : 0, alone ? 2 : 0);
    }
  }

  static void rowsOfAnyLengthsAreReceivedInPlace(Intracomm world) throws MPIException {
    for (int scale : new int[] {1, 77, 9001}) {
      double[][] expected = triangle(scale, 1);
      double[][] matrix = triangle(scale, world.getRank());
      double[] firstRow = matrix[1];
      world.bcast(matrix, 1);
      assertThat(Arrays.deepEquals(matrix, expected)).isTrue();
      assertThat(matrix[1]).isSameAs(firstRow);
      matrix = triangle(scale, world.getRank());
      world.sendRecvReplace(matrix, next(world), 2, previous(world), 2);
      assertThat(Arrays.deepEquals(matrix, triangle(scale, previous(world)))).isTrue();
      // Often enough for coll/sm to take over.
      for (int round = 0; round < (scale > 100 ? 2 : 40); round++) {
        matrix = triangle(scale, world.getRank());
        world.allReduce(matrix, MPI.SUM);
        assertThat(Arrays.deepEquals(matrix, triangle(scale, 3))).isTrue();
      }
      double[] flat = new double[3 * 10 * scale];
      world.allGather(triangle(scale, world.getRank()), flat);
      assertThat(flat[flat.length - 1]).isEqualTo(triangle(scale, 2)[4][4 * scale - 1]);
    }
  }

  static void rowsServeInLongFormsAndMayShareArrays(Intracomm world) throws MPIException {
    int rank = world.getRank();
    int[][] all = new int[3][2];
    Arrays.fill(all[rank], rank + 1);
    world.allGather(all[rank], all);
    assertThat(all).isDeepEqualTo(new int[][] {{1, 1}, {2, 2}, {3, 3}});
    world.allToAll(all, all);
    assertThat(all[2]).containsOnly(rank + 1);
    long[][][] cube = {{{1, 2}, {3, 4}}, {{5, 6}, {7, 8}}};
    long[] column = new long[4];
    try (Datatype odd = Datatype.createVector(4, 1, 2, MPI.LONG)) {
      odd.commit();
      world.sendRecv(cube, 1, odd, next(world), 0, column, 4, MPI.LONG, previous(world), 0);
    }
    assertThat(column).containsExactly(1, 3, 5, 7);
    boolean[][] flags = {{rank == 0}, {false, rank == 2}};
    world.allReduce(flags, MPI.LOR);
    assertThat(flags).isDeepEqualTo(new boolean[][] {{true}, {false, true}});
  }

  static void rowsGoToFilesAndBack(Intracomm world) throws Exception {
    String name =
        world.bcastObject(
            world.getRank() == 0 ? Files.createTempFile("rows", "").toString() : null, 0);
    try (mpi.File file = new mpi.File(world, name, MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE)) {
      for (String form : List.of("native", "external32")) {
        file.setView(0, MPI.DOUBLE, MPI.DOUBLE, form);
        assertThat(
                file.writeAtAll(world.getRank() * 10_000L, triangle(1000, world.getRank()))
                    .getCount(MPI.DOUBLE))
            .isEqualTo(10_000);
        file.sync();
        world.barrier();
        file.sync();
        double[][] read = triangle(1000, 0);
        file.readAt(next(world) * 10_000L, read);
        assertThat(Arrays.deepEquals(read, triangle(1000, next(world)))).as(form).isTrue();
        world.barrier();
      }
      fails(MPI.ERR_BUFFER, "row [0] of the int[][] is null", () -> file.write(new int[1][]));
    }
  }

  static void aCollectiveComparesRowsButTakesFlatMemoryBesideThem(Intracomm world)
      throws MPIException {
    int rank = world.getRank();
    try (Intracomm mixed = world.dup()) {
      for (int round = 0; round < 50; round++) {
        int[] flat = {1, 2, 3, rank};
        int[][] rows = {{1, 2}, {3, rank}};
        mixed.allReduce(rank == round % 3 ? flat : rows, MPI.SUM);
        mixed.bcast(rank == round % 3 ? flat : rows, round % 2);
        assertThat(rank == round % 3 ? flat[3] + flat[0] : rows[1][1] + rows[0][0]).isEqualTo(6);
      }
    }
    try (Intracomm pair = world.split(rank / 2, 0);
        Intracomm other = pair.dup()) {
      int[][] matrix = rank == 0 ? new int[2][3] : new int[3][2];
      if (rank == 1) {
        fails(MPI.ERR_TRUNCATE, "rows of different lengths", () -> pair.bcast(matrix, 0));
      } else {
        var _ =
            org.assertj.core.api.Assertions.catchThrowable(
                () -> pair.bcast(matrix, 0)); // The root may hear of it.
      }
      if (rank < 2) {
        fails(MPI.ERR_TRUNCATE, "", () -> other.allReduce(matrix, MPI.SUM));
      }
    }
    assertThatThrownBy(() -> mpi.Win.create(new int[2][2], 4, MPI.INFO_NULL, MPI.COMM_SELF))
        .hasMessageContaining("one piece");
  }

  static void aShapeThatDoesNotFitIsAnError(Intracomm world) throws MPIException {
    int[][][] holed = {{{1}}, {{2}, null}};
    fails(MPI.ERR_BUFFER, "row [1][1] of the int[][][] is null", () -> world.send(holed, 0, 0));
    fails(MPI.ERR_BUFFER, "the buffer is null", () -> world.recv(null, 0, 0));
    int[] row = {1};
    fails(MPI.ERR_BUFFER, "are one array", () -> world.recv(new int[][] {row, row}, 0, 0));
    fails(MPI.ERR_COUNT, "needs 6, but has 5", () -> world.allGather(new int[2], new int[5]));
    fails(MPI.ERR_COUNT, "equally among 3", () -> world.allToAll(new int[4], new int[4]));
    fails(
        MPI.ERR_TYPE,
        "INT and the other LONG",
        () -> world.allReduce(new int[2], new long[2], MPI.SUM));
    assertThatThrownBy(() -> world.send("text", 0, 0)).isInstanceOf(IllegalArgumentException.class);

    for (int width : new int[] {3, 30_000}) {
      for (int[][] room :
          List.of(new int[3][width * 2 / 3], new int[4][width + 1], new int[1][width])) {
        Request sent = world.iSend(new int[2][width], next(world), 3);
        fails(
            MPI.ERR_TRUNCATE,
            room.length == 1 ? "has room for" : "rows of other lengths",
            () -> world.recv(room, previous(world), 3));
        sent.waitFor();
      }
      assertThat(
              world
                  .sendRecv(
                      new int[2][width], next(world), 4, new int[5][width], previous(world), 4)
                  .getCount(MPI.INT))
          .isEqualTo(2 * width);
    }
  }

  /** Its five rows have 0 to 4 times so many elements. */
  private static double[][] triangle(int scale, int factor) {
    double[][] rows = new double[5][];
    Arrays.setAll(
        rows,
        row ->
            IntStream.range(0, row * scale).mapToDouble(at -> factor * (row + 5.0 * at)).toArray());
    return rows;
  }

  private static int next(Intracomm world) throws MPIException {
    return (world.getRank() + 1) % 3;
  }

  private static int previous(Intracomm world) throws MPIException {
    return (world.getRank() + 2) % 3;
  }
}
