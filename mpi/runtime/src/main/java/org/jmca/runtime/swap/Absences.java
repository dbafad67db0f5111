package org.jmca.runtime.swap;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jmca.runtime.progress.Absence;
import org.jspecify.annotations.Nullable;

/** The components that containers have stopped, on any rank, and that have not come back. */
final class Absences {
  private record Gap(String component, int rank) {}

  private final Map<Gap, String> reasons;

  Absences() {
    this(Map.of());
  }

  private Absences(Map<Gap, String> reasons) {
    this.reasons = reasons;
  }

  /** As they will be if the change is committed. */
  Absences after(Change change) {
    Order order = change.order();
    Gap gap = new Gap(change.component(), order.origin());
    Map<Gap, String> next = new LinkedHashMap<>(reasons);
    switch (order.verb()) {
      case BUNDLE_STOPPED -> next.put(gap, order.text());
      case BUNDLE_STARTED -> next.remove(gap);
      default -> next.keySet().removeIf(other -> other.component().equals(gap.component()));
    }
    return new Absences(next);
  }

  @Nullable Absence in(String framework, Duration patience) {
    StringJoiner all = new StringJoiner(", and ");
    reasons.forEach(
        (gap, reason) -> {
          if (gap.component().startsWith(framework + "/")) {
            all.add(reason);
          }
        });
    return all.length() == 0 ? null : new Absence(all.toString(), patience);
  }
}
