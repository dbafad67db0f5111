package org.jmca.base.lifecycle;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jmca.base.Scope;

/** Lets each of a rank's warnings through once, unless another rank of its job has given it. */
final class Warnings {
  private static final int MOST_REMEMBERED = 1000;

  private final Predicate<String> isNewInJob;
  private final Set<String> given = new HashSet<>();
  private final List<Runnable> held = new ArrayList<>();
  private int holds;

  Warnings(Predicate<String> isNewInJob) {
    this.isNewInJob = isNewInJob;
  }

  void give(String text, Runnable print) {
    Runnable printIfNew =
        () -> {
          if (isNewInJob.test(text)) {
            print.run();
          }
        };
    synchronized (this) {
      if (given.size() < MOST_REMEMBERED ? !given.add(text) : given.contains(text)) {
        return;
      }
      if (holds > 0) {
        held.add(printIfNew);
        return;
      }
    }
    printIfNew.run();
  }

  void holdUntilClosed(Scope scope) {
    synchronized (this) {
      holds++;
    }
    scope.onClose(this::release);
  }

  private void release() {
    List<Runnable> due = new ArrayList<>();
    synchronized (this) {
      if (--holds == 0) {
        due.addAll(held);
        held.clear();
      }
    }
    due.forEach(Runnable::run);
  }
}
