package org.jmca.itests.coll;

import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Seeded collectives on one communicator, in a third of which one rank has another count. */
final class RandomDisagreements {
  private static final int[] COUNTS = {0, 1, 3, 30, 700, 3000, 9000, 20_000};
  private static final int FUNCTIONS = 8;

  private RandomDisagreements() {}

  static void run(Intracomm world, int calls) throws MPIException {
    world.setErrhandler(MPI.ERRORS_RETURN);
    Random random = new Random(world.getSize());
    int[] errors = {0};
    for (int call = 0; call < calls; call++) {
      int function = random.nextInt(FUNCTIONS);
      int root = random.nextInt(world.getSize());
      int odd = random.nextInt(3) == 0 ? random.nextInt(world.getSize()) : -1;
      int usual = random.nextInt(COUNTS.length);
      int other = (usual + 1 + random.nextInt(COUNTS.length - 1)) % COUNTS.length;
      try {
        check(world, function, root, COUNTS[world.getRank() == odd ? other : usual], 100 * call);
      } catch (MPIException error) {
        assertThat(odd).as("call %d was right, but: %s", call, error).isNotNegative();
        errors[0]++;
      }
    }
    world.allReduce(errors, 1, INT, SUM);
    assertThat(errors[0]).isPositive();
  }

  /** Each rank gives {@code base} plus its rank, in every element. */
  private static void check(Intracomm world, int function, int root, int count, int base)
      throws MPIException {
    int rank = world.getRank();
    int size = world.getSize();
    int[] in = new int[count * size];
    int[] out = new int[count * size];
    Arrays.fill(in, base + rank);
    int atRoot = rank == root ? count : 0;
    int sum = IntStream.range(base, base + size).sum();
    switch (function) {
      case 0 -> {
        world.bcast(in, count, INT, root);
        expect(in, count, _ -> base + root);
      }
      case 1 -> {
        world.reduce(in, out, count, INT, SUM, root);
        expect(out, atRoot, _ -> sum);
      }
      case 2 -> {
        world.allReduce(in, out, count, INT, SUM);
        expect(out, count, _ -> sum);
      }
      case 3 -> {
        world.gather(in, count, INT, out, count, INT, root);
        expect(out, atRoot * size, i -> base + i / count);
      }
      case 4 -> {
        world.scatter(in, count, INT, out, count, INT, root);
        expect(out, count, _ -> base + root);
      }
      case 5 -> {
        world.allGather(in, count, INT, out, count, INT);
        expect(out, count * size, i -> base + i / count);
      }
      case 6 -> {
        world.allToAll(in, count, INT, out, count, INT);
        expect(out, count * size, i -> base + i / count);
      }
      default -> {
        world.scan(in, out, count, INT, SUM);
        int prefix = IntStream.rangeClosed(base, base + rank).sum();
        expect(out, count, _ -> prefix);
      }
    }
  }

  private static void expect(int[] result, int length, IntUnaryOperator value) {
    assertThat(IntStream.range(0, length).allMatch(i -> result[i] == value.applyAsInt(i))).isTrue();
  }
}
