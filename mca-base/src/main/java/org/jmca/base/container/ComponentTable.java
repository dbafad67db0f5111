package org.jmca.base.container;

import java.util.List;
import org.jmca.base.ComponentState;
import org.jmca.base.Instance;

/** Components as lines of text. */
public final class ComponentTable {
  private ComponentTable() {}

  /**
   * A line for each: its name, its version, and that word if it is usable or else why it is not.
   */
  public static String of(List<? extends Instance<?>> instances, String usable) {
    StringBuilder text = new StringBuilder();
    for (Instance<?> each : instances) {
      boolean isUsable =
          each.state() == ComponentState.OPEN || each.state() == ComponentState.REGISTERED;
      text.append(
          "%-16s %-8s %s\n"
              .formatted(
                  each.identity(), each.identity().version(), isUsable ? usable : each.reason()));
    }
    return text.toString();
  }
}
