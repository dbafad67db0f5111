package org.jmca.runtime.swap;

import java.util.Map;
import java.util.Set;
import org.jmca.runtime.coll.CollSelector;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Topic;

/** What the coordinator and the ranks say to each other in a {@link CollSwap}. */
final class CollSteps {
  /** The components that a rank will have. */
  record Offered(Set<String> protocols) {}

  /** For each component that some ranks have, the ranks that do not. */
  record Gaps(Map<String, Set<Integer>> ranksWithout) {}

  /** See {@link CollSelector.Census} for the balance. The vacant ones have no modules. */
  record Held(long balance, boolean metFault, Positions positions, Positions vacant) {
    /**
     * A fault can leave a communicator half made for good, and takes a dead rank's share out of the
     * balance. From then on only a communicator that is in use, and that some member lacks, counts.
     */
    boolean isSettled() {
      return metFault ? positions.areComplete() : balance == 0;
    }
  }

  /** The modules that a rank would use, by the key of each communicator. */
  record Choices(Map<String, String> modules) {}

  /** The keys of the communicators whose members have no modules, or not the same ones. */
  record Unserved(Set<String> keys) {}

  static final Topic<Nothing, Offered> OFFER = JobSwap.step("offer", Offered.class);
  static final Topic<Gaps, Nothing> CHOOSE = new Topic<>("choose", Gaps.class, Nothing.class);
  static final Topic<Positions, Held> HOLD =
      new Topic<>(JobSwap.PAUSE, Positions.class, Held.class);
  static final Topic<Nothing, Nothing> RESUME = JobSwap.step("resume", Nothing.class);
  static final Topic<Positions, Choices> AGREE =
      new Topic<>("agree", Positions.class, Choices.class);
  static final Topic<Unserved, Nothing> VACATE =
      new Topic<>("vacate", Unserved.class, Nothing.class);
  static final Topic<Positions, Choices> PROPOSE =
      new Topic<>("propose", Positions.class, Choices.class);

  static final String FILL_STEP = "fill";

  static final Topic<Positions, Nothing> FILL =
      new Topic<>(FILL_STEP, Positions.class, Nothing.class);
  static final String UNPROVIDED = "none";

  private CollSteps() {}
}
