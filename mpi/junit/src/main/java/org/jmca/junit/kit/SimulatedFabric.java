package org.jmca.junit.kit;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;

/**
 * The ranks of a job on one thread, with routes between them. A seed decides the order in which
 * they poll and fragments arrive. A route holds few fragments, so senders are often refused.
 */
public final class SimulatedFabric {
  /**
   * How long all may stand still before that counts as a hang. A module may be waiting for a timer.
   */
  private static final Duration STANDSTILL = Duration.ofSeconds(2);

  private static final int QUIET_ROUNDS = 100;

  private final List<FabricRank> ranks = new ArrayList<>();
  private final Random random;
  private boolean paused;

  public SimulatedFabric(int size, long seed, Path jobFolder) {
    random = new Random(seed);
    for (int index = 0; index < size; index++) {
      ranks.add(new FabricRank(this, index, size, jobFolder));
    }
  }

  public FabricRank rank(int index) {
    return ranks.get(index);
  }

  /** Gives each rank that is not in a call a short turn, and returns how many things happened. */
  public int step() {
    int events = 0;
    int first = random.nextInt(ranks.size());
    for (int i = 0; i < ranks.size(); i++) {
      events += ranks.get((first + i) % ranks.size()).takeTurn(random);
    }
    return events;
  }

  /** Steps until the condition is met, and fails with {@code what} if all comes to a stop first. */
  public void runUntil(String what, BooleanSupplier condition) {
    long lastEvent = System.nanoTime();
    for (int quiet = 0; !condition.getAsBoolean(); quiet++) {
      if (step() > 0) {
        quiet = 0;
        lastEvent = System.nanoTime();
      } else if (quiet > QUIET_ROUNDS && System.nanoTime() - lastEvent > STANDSTILL.toNanos()) {
        throw new AssertionError("it hangs: " + what);
      }
    }
  }

  /** Steps until nothing more happens. */
  public void settle() {
    for (int quiet = 0; quiet < QUIET_ROUNDS; ) {
      quiet = step() > 0 ? 0 : quiet + 1;
    }
  }

  /** Refuses every new fragment, as a swap does, and runs the action once the routes are empty. */
  public void whilePaused(Runnable action) {
    paused = true;
    settle();
    action.run();
    paused = false;
  }

  boolean isPaused() {
    return paused;
  }
}
