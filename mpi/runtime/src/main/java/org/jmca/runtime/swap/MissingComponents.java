package org.jmca.runtime.swap;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jmca.runtime.progress.MissingComponent;
import org.jspecify.annotations.Nullable;

/** The components that containers have stopped, on any rank, and that have not come back. */
final class MissingComponents {
  private record Gap(String component, int rank) {}

  private final Map<Gap, String> reasons;

  MissingComponents() {
    this(Map.of());
  }

  private MissingComponents(Map<Gap, String> reasons) {
    this.reasons = reasons;
  }

  /** As they will be if the change is committed. */
  MissingComponents after(Order order, String component) {
    Gap gap = new Gap(component, order.origin());
    Map<Gap, String> next = new LinkedHashMap<>(reasons);
    switch (order.verb()) {
      case BUNDLE_STOPPED -> next.put(gap, order.text());
      case BUNDLE_STARTED -> next.remove(gap);
      default -> next.keySet().removeIf(other -> other.component().equals(gap.component()));
    }
    return new MissingComponents(next);
  }

  @Nullable MissingComponent in(String framework, Duration patience) {
    StringJoiner all = new StringJoiner(", and ");
    reasons.forEach(
        (gap, reason) -> {
          if (gap.component().startsWith(framework + "/")) {
            all.add(reason);
          }
        });
    return all.length() == 0 ? null : new MissingComponent(all.toString(), patience);
  }
}
