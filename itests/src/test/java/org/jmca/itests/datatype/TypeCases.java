package org.jmca.itests.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.itests.harness.Cases.fails;

import java.util.List;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.ShortInt;
import mpi.Status;
import mpi.Struct;

/** Derived types: their numbers, and messages that use them. */
final class TypeCases {
  private TypeCases() {}

  static void numbersCountBaseElements() throws MPIException {
    Datatype[] fields = {MPI.DOUBLE, MPI.INT};
    assertThat(numbers(MPI.DOUBLE_COMPLEX)).containsExactly(2, 0, 2, 0, 2);
    assertThat(numbers(MPI.INT2)).containsExactly(8, 0, 8, 0, 8);
    assertThat(numbers(MPI.DOUBLE_INT)).containsExactly(12, 0, 16, 0, 12);
    assertThat(numbers(Datatype.createVector(3, 1, 4, MPI.INT))).containsExactly(3, 0, 9, 0, 9);
    assertThat(numbers(Datatype.createResized(MPI.INT, 4, 16))).containsExactly(1, 1, 4, 0, 1);
    assertThat(numbers(Datatype.createHVector(2, 1, 6, MPI.INT))).containsExactly(2, 0, 3, 0, 2);
    assertThat(numbers(Datatype.createIndexedBlock(2, new int[] {5, 1}, MPI.LONG)))
        .containsExactly(4, 1, 6, 1, 6);
    assertThat(numbers(Datatype.createHIndexedBlock(1, new int[] {8, 4}, MPI.INT)))
        .containsExactly(2, 1, 2, 1, 2);
    assertThat(numbers(Datatype.createStruct(new int[] {1, 1}, new int[] {0, 8}, fields)))
        .containsExactly(12, 0, 16, 0, 12);
    Datatype large = Datatype.createContiguous(3L << 30, MPI.SHORT);
    assertThat(large.getSize()).isEqualTo(MPI.UNDEFINED);
    assertThat(large.getByteSize()).isEqualTo(6L << 30);
  }

  static void aLargeMatrixArrivesTransposed(Intracomm world) throws MPIException {
    int n = 301;
    double[] matrix = IntStream.range(0, n * n).asDoubleStream().toArray();
    if (world.getRank() == 0) {
      world.send(matrix, n * n, MPI.DOUBLE, 1, 0);
      return;
    }
    Datatype column;
    try (Datatype wide = Datatype.createVector(n, 1, n, MPI.DOUBLE)) {
      column = Datatype.createResized(wide, 0, Double.BYTES);
    }
    column.commit();
    Request request = world.iRecv(matrix, n, column, 0, 0);
    column.free();
    request.waitFor();

    assertThat(matrix)
        .isEqualTo(IntStream.range(0, n * n).mapToDouble(i -> i % n * n + i / n).toArray());
  }

  static void aShortMessageFillsPartOfABox(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    int[] grid = new int[9];
    int[] two = {2, 2};
    try (Datatype box =
        Datatype.createSubarray(new int[] {3, 3}, two, new int[] {1, 1}, MPI.ORDER_C, MPI.INT)) {
      box.commit();
      Status status =
          world.sendRecv(new int[] {1, 2, 3}, 3, MPI.INT, other, 0, grid, 1, box, other, 0);

      assertThat(grid).containsExactly(0, 0, 0, 0, 1, 2, 0, 3, 0);
      assertThat(status.getCount(box)).isEqualTo(MPI.UNDEFINED);
      assertThat(status.getElements(box)).isEqualTo(3);
    }
  }

  static void distributionsDealOutAnArray(Intracomm world) throws MPIException {
    int standard = MPI.DISTRIBUTE_DFLT_DARG;
    assertThat(secondShare(world, MPI.DISTRIBUTE_BLOCK, standard)).containsExactly(4, 5, 6);
    assertThat(secondShare(world, MPI.DISTRIBUTE_CYCLIC, standard)).containsExactly(1, 3, 5);
    assertThat(secondShare(world, MPI.DISTRIBUTE_CYCLIC, 2)).containsExactly(2, 3, 6);
    fails(MPI.ERR_ARG, "do not cover", () -> secondShare(world, MPI.DISTRIBUTE_BLOCK, 3));
    fails(MPI.ERR_ARG, "distribution 9", () -> secondShare(world, 9, standard));
  }

  static void nestedStructsTravel(Intracomm world) throws MPIException {
    Particle particle = new Particle();
    assertThat(List.of(particle.kind, particle.place, particle.best)).containsExactly(0, 1, 17);
    assertThat(particle.getType().getSize()).isEqualTo(23);
    assertThat(particle.getExtent()).isEqualTo(32);
    assertThatThrownBy(particle::addInt).isInstanceOf(AssertionError.class);
    byte[] two = new byte[64];
    Particle.View second = particle.getData(two, 1);
    if (world.getRank() == 0) {
      second.fill();
    }

    world.bcast(two, 2, particle.getType(), 0);

    assertThat(second.describe()).isEqualTo("3 2.5 -4 9");
    assertThat(second.getBuffer().get(0)).isEqualTo((byte) 3);
  }

  private static int[] numbers(Datatype type) throws MPIException {
    return new int[] {
      type.getSize(), type.getLb(), type.getExtent(), type.getTrueLb(), type.getTrueExtent()
    };
  }

  private static byte[] secondShare(Intracomm world, int distribution, int block)
      throws MPIException {
    try (Datatype share =
        Datatype.createDarray(
            2,
            1,
            new int[] {7},
            new int[] {distribution},
            new int[] {block},
            new int[] {2},
            MPI.ORDER_C,
            MPI.BYTE)) {
      share.commit();
      byte[] packed = new byte[share.getSize()];
      world.pack(new byte[] {0, 1, 2, 3, 4, 5, 6}, 1, share, packed, 0);
      return packed;
    }
  }

  private static final class Particle extends Struct {
    final int kind = addByte();
    final int place = addDouble(2);
    final int best;

    Particle() throws MPIException {
      best = addStruct(MPI.shortInt);
    }

    @Override
    protected View newData() {
      return new View();
    }

    final class View extends Struct.Data {
      void fill() {
        putByte(kind, (byte) 3);
        putDouble(place, 1, 2.5);
        ShortInt.Data pair = getData(MPI.shortInt, best);
        pair.putValue((short) -4);
        pair.putIndex(9);
      }

      String describe() {
        ShortInt.Data pair = getData(MPI.shortInt, best);
        return getByte(kind)
            + " "
            + getDouble(place, 1)
            + " "
            + pair.getValue()
            + " "
            + pair.getIndex();
      }
    }
  }
}
