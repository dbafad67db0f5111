package org.jmca.coll.tuned;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jmca.spi.coll.Blocks;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Collective;
import org.jspecify.annotations.Nullable;

/**
 * The functions that this component serves, each with its id and algorithms in Open MPI's order.
 */
enum TunedFunction {
  ALLGATHER(0, "linear bruck recursive_doubling ring neighbor two_proc"),
  ALLGATHERV(1, "default bruck ring neighbor two_proc"),
  ALLREDUCE(
      2,
      "basic_linear nonoverlapping recursive_doubling ring segmented_ring rabenseifner"
          + " allgather_reduce"),
  ALLTOALL(3, "linear pairwise modified_bruck linear_sync two_proc"),
  ALLTOALLV(4, "basic_linear pairwise"),
  BARRIER(6, "linear double_ring recursive_doubling bruck two_proc tree"),
  BCAST(
      7,
      "basic_linear chain pipeline split_binary_tree binary_tree binomial knomial"
          + " scatter_allgather scatter_allgather_ring"),
  EXSCAN(8, "linear recursive_doubling"),
  GATHER(9, "basic_linear binomial linear_sync"),
  REDUCE(11, "linear chain pipeline binary binomial in_order_binary rabenseifner knomial"),
  REDUCE_SCATTER(12, "non_overlapping recursive_halving ring butterfly"),
  REDUCE_SCATTER_BLOCK(13, "basic_linear recursive_doubling recursive_halving butterfly"),
  SCAN(14, "linear recursive_doubling"),
  SCATTER(15, "basic_linear binomial linear_nb");

  static final List<TunedFunction> ALL = List.of(values());

  private static final @Nullable TunedFunction[] BY_COLLECTIVE =
      new TunedFunction[Collective.values().length];

  static {
    for (TunedFunction function : ALL) {
      BY_COLLECTIVE[Collective.valueOf(function.name()).ordinal()] = function;
    }
  }

  /** Its number in a rules file. */
  final int id;

  /** By their numbers, with {@code IGNORE} as 0. */
  @SuppressWarnings("ImmutableEnumChecker") // made by List.copyOf
  final List<Algorithm> algorithms;

  TunedFunction(int id, String names) {
    this.id = id;
    List<Algorithm> all = new ArrayList<>(List.of(Algorithm.IGNORE));
    for (String name : names.toUpperCase(Locale.ROOT).split(" ", -1)) {
      all.add(Algorithm.valueOf(name));
    }
    this.algorithms = List.copyOf(all);
  }

  static @Nullable TunedFunction of(Collective collective) {
    return BY_COLLECTIVE[collective.ordinal()];
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  List<String> algorithmLabels() {
    List<String> labels = new ArrayList<>();
    for (Algorithm algorithm : algorithms) {
      labels.add(algorithm.label());
    }
    return labels;
  }

  /**
   * The size of a call's message as the built-in decision counts it, which is the same on every
   * rank.
   */
  long messageBytes(Call call) {
    Blocks input = call.input();
    Blocks output = call.output();
    return switch (this) {
      case BARRIER, ALLTOALLV -> 0;
      case BCAST -> (call.isRoot() ? input : output).bytes(0);
      case REDUCE, ALLREDUCE, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> input.totalBytes();
      case ALLGATHER, ALLGATHERV, ALLTOALL -> output.totalBytes();

      case SCATTER -> (call.isRoot() ? input : output).bytes(0) * call.size();
      case GATHER, SCAN, EXSCAN -> input.bytes(0) * call.size();
    };
  }

  /** The same as a rules file counts it, which follows Open MPI 4.1. */
  long bytesForRules(Call call, long messageBytes) {
    return switch (this) {
      case ALLGATHERV -> messageBytes / call.size();
      case SCAN, EXSCAN -> call.input().type(0).size() * call.size();
      default -> messageBytes;
    };
  }
}
