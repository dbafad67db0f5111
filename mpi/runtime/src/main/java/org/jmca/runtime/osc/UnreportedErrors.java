package org.jmca.runtime.osc;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/** The failures of a window's requests that the program has not heard of. */
final class UnreportedErrors {
  /** A program that has missed so many will hear of one of them. */
  private static final int MOST_KEPT = 1024;

  private final Set<AccessRequest> held = new LinkedHashSet<>();
  private volatile @Nullable MpiError ofFreed;

  /** Notes a failed request, which the program may yet wait for. */
  synchronized void add(AccessRequest failed) {
    if (held.size() < MOST_KEPT) {
      held.add(failed);
    }
  }

  synchronized void seen(AccessRequest failed) {
    held.remove(failed);
  }

  synchronized void freed(AccessRequest failed) {
    held.remove(failed);
    if (ofFreed == null) {
      ofFreed = failed.error();
    }
  }

  /** For the next flush: the error of a request that nobody can wait for. */
  @Nullable MpiError takeFreed() {
    if (ofFreed == null) {
      return null;
    }
    synchronized (this) {
      MpiError error = ofFreed;
      ofFreed = null;
      return error;
    }
  }

  /** For the window's end: the error of a request that nobody has waited for. */
  synchronized @Nullable MpiError any() {
    return ofFreed != null || held.isEmpty() ? ofFreed : held.iterator().next().error();
  }
}
