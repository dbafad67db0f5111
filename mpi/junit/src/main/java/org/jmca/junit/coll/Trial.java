package org.jmca.junit.coll;

import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.jmca.spi.Communicator;
import org.jmca.spi.Neighbours;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Collective;
import org.jspecify.annotations.Nullable;

/**
 * One call as every rank sees it, and the sequential model of its result. Ranks are named by their
 * index in the job.
 *
 * @param root the root's index in the job, if the function has one
 * @param count the usual number of longs in a block
 * @param strided whether a reduction's type has gaps
 */
record Trial(
    Collective function,
    Call.Form form,
    int root,
    boolean inPlace,
    Operation op,
    int count,
    boolean strided,
    long seed) {

  static Trial random(
      Random random, Collective function, Call.Form form, int count, Communicator comm) {
    int ranks = comm.size() + (comm.isInter() ? comm.remote().size() : 0);
    boolean mayBeInPlace =
        !comm.isInter() && !function.isNeighbourly() && function != Collective.BCAST;
    Operation op = Operation.values()[random.nextInt(3)];
    return new Trial(
        function,
        form,
        random.nextInt(ranks),
        random.nextBoolean() && mayBeInPlace,
        op,
        count,
        random.nextBoolean() && op != Operation.SUM,
        random.nextLong());
  }

  boolean isVarying() {
    return function.name().endsWith("V") || hasTypePerBlock();
  }

  boolean hasTypePerBlock() {
    return function.name().endsWith("W");
  }

  /** The root as a rank names it. */
  int rootOn(Communicator comm) {
    int remote = comm.remote().rankOf(root);
    return remote >= 0 ? remote : root == self(comm) ? Communicator.ROOT : Communicator.PROC_NULL;
  }

  /** The longs in one of a rank's input or output blocks. */
  int length(Communicator comm, boolean input, int block) {
    int self = self(comm);
    return switch (function) {
      case GATHERV, ALLGATHERV -> varied(input ? self : comm.remote().peer(block));
      case SCATTERV -> varied(input ? comm.remote().peer(block) : self);
      case ALLTOALLV, ALLTOALLW -> varied(self + comm.remote().peer(block));
      case NEIGHBOR_ALLGATHERV -> varied(input ? self : neighbours(comm).source(block));
      case NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW ->
          varied(
              self
                  + (input ? neighbours(comm).destination(block) : neighbours(comm).source(block)));
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> share(comm, input ? block : comm.rank());
      default -> count;
    };
  }

  /** What a rank gives. A reduction's input counts as one block. */
  long given(int rank, int block, int index, int round) {
    long mixed = (seed + rank * 1_000_003L + block * 10_007L + round) * 0x9E3779B97F4A7C15L + index;
    return (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
  }

  /** What a rank must get in an output block; null if the block must stay as it was. */
  long @Nullable [] expected(Communicator comm, int block, int round) {
    long[] values = new long[length(comm, false, block)];
    if (function.reduces()) {
      return reduced(comm, values, round);
    }
    int source = source(comm, block);
    if (source == Communicator.PROC_NULL) {
      return null;
    }
    int theirBlock =
        switch (function) {
          case SCATTER, SCATTERV, ALLTOALL, ALLTOALLV, ALLTOALLW -> comm.rank();
          case NEIGHBOR_ALLTOALL, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW ->
              neighbours(comm).isCartesian() ? block ^ 1 : block;
          default -> 0;
        };
    Arrays.setAll(values, index -> given(source, theirBlock, index, round));
    return values;
  }

  private int source(Communicator comm, int block) {
    return switch (function) {
      case BCAST, SCATTER, SCATTERV -> root;
      default ->
          function.isNeighbourly() ? neighbours(comm).source(block) : comm.remote().peer(block);
    };
  }

  private long @Nullable [] reduced(Communicator comm, long[] values, int round) {
    int ranks =
        switch (function) {
          case SCAN -> comm.rank() + 1;
          case EXSCAN -> comm.rank();
          default -> comm.remote().size();
        };
    int first =
        scatters() ? IntStream.range(0, comm.rank()).map(rank -> share(comm, rank)).sum() : 0;
    for (int rank = 0; rank < ranks; rank++) {
      for (int i = 0; i < values.length; i++) {
        long operand = given(comm.remote().peer(rank), 0, first + i, round);
        values[i] = rank == 0 ? operand : op.apply(values[i], operand);
      }
    }
    return ranks == 0 ? null : values;
  }

  boolean scatters() {
    return function == Collective.REDUCE_SCATTER || function == Collective.REDUCE_SCATTER_BLOCK;
  }

  /** A rank's part of a reduce-scatter. The parts of two groups must have the same sum. */
  private int share(Communicator comm, int rank) {
    boolean even = function == Collective.REDUCE_SCATTER_BLOCK;
    if (!comm.isInter()) {
      return even ? count : varied(rank);
    }
    int each = count * comm.remote().size();
    return even ? each : each - (rank == 0 ? each : 0) + (rank == comm.size() - 1 ? each : 0);
  }

  private int varied(int key) {
    return switch (Math.floorMod(key + seed, 4)) {
      case 0 -> 0;
      case 1 -> count / 2 + 1;
      default -> count;
    };
  }

  private static int self(Communicator comm) {
    return comm.local().peer(comm.rank());
  }

  private static Neighbours neighbours(Communicator comm) {
    return Objects.requireNonNull(comm.neighbours());
  }
}
