package org.jmca.itests.coll;

import static org.jmca.itests.harness.Ints.BLANK;

import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Comm;
import mpi.MPIException;
import org.jmca.itests.harness.Ints;
import org.jmca.itests.harness.Ints.Kind;

/** One form, one kind of buffer and one count, on one communicator. */
record Round(Comm comm, Forms form, Kind kind, int n, int rank, int size) {
  @FunctionalInterface
  interface Check {
    void run(Round round) throws MPIException;
  }

  /** Past 64 KiB, and past every eager limit. */
  private static final int LONG = 33_001;

  /** Every form with every count. Each form meets an array, a Buffer and some other kinds. */
  static void each(Comm comm, Check check) throws MPIException {
    int other = 0;
    for (Forms form : Forms.values()) {
      check.run(new Round(comm, form, Kind.ARRAY, LONG, comm.getRank(), comm.getSize()));
      check.run(new Round(comm, form, Kind.DIRECT, 3, comm.getRank(), comm.getSize()));
      for (int n : new int[] {0, 1, 7}) {
        check.run(new Round(comm, form, Kind.number(other++), n, comm.getRank(), comm.getSize()));
      }
    }
  }

  /** Element {@code i} of a rank's data. */
  static int value(int rank, int i) {
    return 1_000_000 * (rank + 1) + i;
  }

  /** Element {@code i} of the sum over the first so many ranks. */
  static int sum(int ranks, int i) {
    return IntStream.range(0, ranks).map(rank -> value(rank, i)).sum();
  }

  void call(String function, Object... args) throws MPIException {
    form.call(
        comm,
        function,
        Stream.of(args).map(arg -> arg instanceof Ints ints ? ints.buffer() : arg).toArray());
  }

  Ints own(int length) {
    return kind.of(length, i -> value(rank, i));
  }

  Ints blank(int length) {
    return kind.blank(length);
  }

  /** Every other block is one element short. */
  int count(int block) {
    return Math.max(0, n - block % 2);
  }

  int[] counts(int blocks) {
    return IntStream.range(0, blocks).map(this::count).toArray();
  }

  /** The blocks lie backwards, each in a slot of {@code n}. */
  int[] displacements(int blocks, int unit) {
    return IntStream.range(0, blocks).map(block -> (blocks - 1 - block) * n * unit).toArray();
  }

  /** What such slots hold, given element {@code i} of each block. The rest is blank. */
  IntUnaryOperator slots(int[] counts, IntBinaryOperator element) {
    return at -> {
      int block = counts.length - 1 - at / n;
      return at % n < counts[block] ? element.applyAsInt(block, at % n) : BLANK;
    };
  }

  @Override
  public String toString() {
    return "%s of %d on rank %d of %d".formatted(form, n, rank, size);
  }
}
