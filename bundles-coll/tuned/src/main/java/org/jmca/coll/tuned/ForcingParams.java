package org.jmca.coll.tuned;

import org.jmca.base.Context;
import org.jmca.base.Param;
import org.jspecify.annotations.Nullable;

/** The parameters that force one function's algorithm. Only those that it can use are offered. */
final class ForcingParams {
  private final TunedFunction function;
  private final Param<String> algorithm;
  private final @Nullable Param<Long> segmentSize;
  private final @Nullable Param<Integer> treeFanout;
  private final @Nullable Param<Integer> chainFanout;
  private final @Nullable Param<Integer> maxRequests;

  ForcingParams(TunedFunction function) {
    this.function = function;
    String name = function.label().concat("_algorithm");
    String help = "The algorithm to use, if coll_tuned_use_dynamic_rules is true.";
    algorithm = Param.choice(name, "ignore", help, function.algorithmLabels()).level(5).settable();
    boolean trees = function == TunedFunction.BCAST || function == TunedFunction.REDUCE;
    boolean segments =
        trees
            || function == TunedFunction.ALLREDUCE
            || function == TunedFunction.SCAN
            || function == TunedFunction.EXSCAN;
    boolean windows =
        function == TunedFunction.ALLTOALL
            || function == TunedFunction.GATHER
            || function == TunedFunction.SCATTER
            || function == TunedFunction.REDUCE;
    String segmentHelp = "Size of the forced algorithm's segments; 0 means 128k.";
    segmentSize =
        segments
            ? Param.bytes(name.concat("_segmentsize"), "0", segmentHelp).level(5).settable()
            : null;
    treeFanout =
        trees
            ? number(name.concat("_tree_fanout"), 4, "Radix of the forced knomial tree.")
                .synonym(name.concat("_knomial_radix"))
            : null;
    chainFanout =
        trees
            ? number(name.concat("_chain_fanout"), 4, "Chains of the forced chain algorithm.")
            : null;
    String windowHelp = "Transfers that the forced algorithm has under way at once; 0 means 8.";
    maxRequests = windows ? number(name.concat("_max_requests"), 0, windowHelp) : null;
  }

  private static Param<Integer> number(String name, int usual, String help) {
    return Param.integer(name, usual, help).atLeast(0).level(5).settable();
  }

  TunedFunction function() {
    return function;
  }

  /** Whether a run-time write has forced an algorithm. */
  boolean isWritten(Context context) {
    return context.setting(algorithm).isWritten() && read(context).algorithm() != Algorithm.IGNORE;
  }

  /** What the parameters say now. The first reading registers them. */
  Choice read(Context context) {
    Algorithm chosen =
        function.algorithms.get(function.algorithmLabels().indexOf(context.get(algorithm)));
    long segmentBytes = segmentSize == null ? 0 : context.get(segmentSize);
    int radix = treeFanout == null ? 0 : context.get(treeFanout);
    int chains = chainFanout == null ? 0 : context.get(chainFanout);
    int requests = maxRequests == null ? 0 : context.get(maxRequests);
    return new Choice(chosen, chosen == Algorithm.CHAIN ? chains : radix, segmentBytes, requests);
  }
}
