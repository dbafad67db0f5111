package org.jmca.junit.coll;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jmca.base.container.ParamSources;
import org.jmca.runtime.coll.Collectives;
import org.jmca.spi.Communicator;
import org.jmca.spi.Neighbours;
import org.jmca.spi.coll.Collective;
import org.junit.jupiter.api.DynamicTest;

/**
 * Checks coll components against a sequential model, on simulated ranks in this JVM.
 *
 * <pre>{@code
 * @TestFactory
 * Stream<DynamicTest> contract() {
 *   return CollContract.of(MyComponent.class, BasicComponent.class).tests();
 * }
 * }</pre>
 *
 * Calls are drawn from a seed: every form, with and without gaps in the types, in place or not, and
 * with predefined and user's operations that commute or do not. Most sends wait for their receive,
 * so an algorithm that relies on buffering hangs, and fails. It also checks that nothing else in
 * memory changes, no message is left over, scratch stays within its bound, a barrier holds every
 * rank, and a floating-point allReduce gives the same bits everywhere.
 */
public final class CollContract {
  private final List<Class<?>> components;
  private ParamSources sources = ParamSources.none();
  private List<Collective> functions = List.of(Collective.values());
  private int[] sizes = {1, 2, 3, 4, 5, 6, 7, 8, 9, 16, 33};
  private IntFunction<int[]> counts = size -> new int[] {0, 1, size - 1, size, 2 * size + 33};
  private IntFunction<String> hosts = _ -> "localhost";
  private boolean inter;
  private long seed = 1;

  private CollContract(List<Class<?>> components) {
    this.components = components;
  }

  /** The components under test, with any others that are needed to provide every function. */
  public static CollContract of(Class<?>... components) {
    return new CollContract(List.of(components));
  }

  /** Sets a parameter on every rank. */
  public CollContract with(String name, String value) {
    sources = sources.with(name, value);
    return this;
  }

  /** Checks only these functions, in place of all. */
  public CollContract functions(Collective... some) {
    functions = List.of(some);
    return this;
  }

  /** The numbers of ranks, in place of 1 to 9, 16 and 33. */
  public CollContract sizes(int... some) {
    sizes = some.clone();
    return this;
  }

  /** The numbers of longs in a block, for each number of ranks. Name those round any threshold. */
  public CollContract counts(IntFunction<int[]> ofSize) {
    counts = ofSize;
    return this;
  }

  /** Gives each rank a host's name. */
  public CollContract hosts(IntFunction<String> ofRank) {
    hosts = ofRank;
    return this;
  }

  /** Checks intercommunicators, in place of intracommunicators. */
  public CollContract betweenGroups() {
    inter = true;
    return this;
  }

  public CollContract seed(long newSeed) {
    seed = newSeed;
    return this;
  }

  /** A test for each number of ranks. */
  public Stream<DynamicTest> tests() {
    return Arrays.stream(sizes)
        .mapToObj(size -> DynamicTest.dynamicTest(size + " ranks", () -> check(size)));
  }

  /**
   * Checks one number of ranks, and returns the sums of their counters by name.
   *
   * @throws AssertionError naming the rank and the call that broke the contract
   */
  public Map<String, Long> check(int size) {
    Clauses clauses = new Clauses(seed);
    return run(size, rank -> checkRank(rank, clauses));
  }

  Map<String, Long> run(int size, Consumer<SimulatedRank> program) {
    return new SimulatedJob(size, hosts).run(components, sources, seed, program);
  }

  private void checkRank(SimulatedRank rank, Clauses clauses) {
    long largest = 0;
    for (Collectives collectives : communicators(rank)) {
      Communicator comm = collectives.comm();
      for (Collective function : functions) {
        if (!function.isDefinedOn(comm)
            || (comm.neighbours() != null && !function.isNeighbourly())) {
          continue;
        }
        boolean barrier = function == Collective.BARRIER;
        if (barrier) {
          clauses.barrierHoldsEveryone(rank, collectives);
        }
        for (int count : barrier ? new int[1] : counts.apply(rank.size)) {
          largest = Math.max(largest, clauses.matchModel(rank, collectives, function, count));
          clauses.scratchIsBounded(rank, function, largest);
          if (function == Collective.ALLREDUCE && !inter) {
            clauses.allReduceIsReproducible(rank, collectives, count);
          }
        }
      }
      collectives.close();
    }
  }

  private List<Collectives> communicators(SimulatedRank rank) {
    int size = rank.size;
    if (inter) {
      return size == 1 ? List.of() : List.of(rank.across(10, 1), rank.across(20, (size + 1) / 2));
    }
    int self = rank.index;
    int down = Math.floorMod(self - 1, size);
    int up = (self + 1) % size;
    // A periodic dimension of all ranks, then two of one rank: with edges and periodic.
    int[] grid = {down, up, Communicator.PROC_NULL, Communicator.PROC_NULL, self, self};
    int[] sources = {down, Math.floorMod(self - 3, size), down};
    int[] destinations = {up, (self + 3) % size, up};
    return List.of(
        rank.world(1, null),
        rank.world(2, new Neighbours(grid, grid, true)),
        rank.world(3, new Neighbours(sources, destinations, false)));
  }
}
