package org.jmca.base;

import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * How a framework's live selections pass from one module to the next. The successor has been made
 * by then. If a method here throws, the change is refused and the old module goes on.
 */
public interface SwapRule {
  /** New calls go to the successor at once. The old module closes after its last call. */
  SwapRule DRAIN = new SwapRule() {};

  /**
   * New calls wait while those under way end, and the successor gets the old module's state.
   *
   * @param save must leave the module usable, and return no object of the component's own classes
   */
  static <M, S> SwapRule handingOver(
      Class<M> module, Function<M, S> save, BiConsumer<M, S> restore) {
    return new SwapRule() {
      @Override
      public boolean pausesCalls() {
        return true;
      }

      @Override
      public Consumer<Object> handOver(Object predecessor) {
        S state = save.apply(module.cast(predecessor));
        return successor -> restore.accept(module.cast(successor), state);
      }
    };
  }

  /** Whether no call may be under way during {@link #handOver}. */
  default boolean pausesCalls() {
    return false;
  }

  /**
   * Takes what is needed from a module, and returns what gives that to its successor. The result is
   * kept while a container has taken the last component away, so it must not hold the module.
   */
  default Consumer<Object> handOver(Object predecessor) {
    return _ -> {};
  }

  /** How long a change waits for the calls under way, and a call for a missing component. */
  default Duration patience() {
    return Duration.ofSeconds(60);
  }
}
