package org.jmca.coll.tuned;

import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Schedule;

/** The built-in decision. It only names algorithms that can serve the call. */
final class Decision {
  private static final long KIB = 1024;

  private Decision() {}

  /** {@code bytes} is the {@linkplain TunedFunction#messageBytes size of the message}. */
  static Algorithm of(TunedFunction function, Call call, long bytes) {
    int size = call.size();
    return switch (function) {
      case BARRIER -> size == 2 ? Algorithm.TWO_PROC : size <= 4 ? Algorithm.BRUCK : Algorithm.TREE;
      case BCAST -> bcast(size, bytes);
      case GATHER, SCATTER ->
          (size > 8 && bytes <= size * KIB && bytes <= Schedule.SPARE_BYTES)
              ? Algorithm.BINOMIAL
              : Algorithm.BASIC_LINEAR;
      case ALLGATHER, ALLGATHERV -> allGather(function, size, bytes);
      case ALLTOALL -> allToAll(call, bytes / size);
      case ALLTOALLV -> size <= 64 ? Algorithm.BASIC_LINEAR : Algorithm.PAIRWISE;
      case REDUCE -> call.op().isCommutative() ? Algorithm.BINOMIAL : Algorithm.IN_ORDER_BINARY;
      case ALLREDUCE -> allReduce(call, bytes);
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> reduceScatter(function, call, bytes);
      case SCAN, EXSCAN ->
          bytes / size <= 64 * KIB ? Algorithm.RECURSIVE_DOUBLING : Algorithm.LINEAR;
    };
  }

  private static Algorithm bcast(int size, long bytes) {
    if (size <= 3) {
      return Algorithm.BASIC_LINEAR;
    }
    return bytes <= 256 * KIB ? Algorithm.BINOMIAL : Algorithm.BINARY_TREE;
  }

  private static Algorithm allGather(TunedFunction function, int size, long bytes) {
    if (size == 2) {
      return Algorithm.TWO_PROC;
    }
    if (size == 3 || bytes > size * 8L * KIB) {
      return Algorithm.RING;
    }
    boolean doubles = function == TunedFunction.ALLGATHER && Integer.bitCount(size) == 1;
    return doubles ? Algorithm.RECURSIVE_DOUBLING : Algorithm.BRUCK;
  }

  private static Algorithm allToAll(Call call, long blockBytes) {
    int size = call.size();
    if (size == 2) {
      return Algorithm.TWO_PROC;
    }
    if (size > 12 && blockBytes <= 256 && AllToAlls.fitsBruck(call)) {
      return Algorithm.MODIFIED_BRUCK;
    }
    return size <= 16 ? Algorithm.LINEAR : Algorithm.LINEAR_SYNC;
  }

  private static Algorithm allReduce(Call call, long bytes) {
    int size = call.size();
    // With two ranks, doubling measured faster at 256 KiB, and the ring at 1 MiB.
    if (bytes <= (size == 2 ? 512 : 16) * KIB || call.input().count(0) < size) {
      return Algorithm.RECURSIVE_DOUBLING;
    }
    boolean ring = call.op().isCommutative() && (size <= 3 || bytes / size >= 64 * KIB);
    return ring ? Algorithm.SEGMENTED_RING : Algorithm.RABENSEIFNER;
  }

  private static Algorithm reduceScatter(TunedFunction function, Call call, long bytes) {
    if (!call.op().isCommutative()) {
      return Algorithm.BUTTERFLY;
    }
    boolean ring = function == TunedFunction.REDUCE_SCATTER && bytes / call.size() >= 32 * KIB;
    return ring ? Algorithm.RING : Algorithm.RECURSIVE_HALVING;
  }
}
