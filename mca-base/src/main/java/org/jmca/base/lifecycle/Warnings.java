package org.jmca.base.lifecycle;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jmca.base.Scope;

/** Lets each of a rank's warnings through once, unless another rank of its job has given it. */
final class Warnings {
  private static final int MOST_REMEMBERED = 1000;

  private final BiConsumer<String, Runnable> onceInJob;
  private final Set<String> given = new HashSet<>();
  private final List<Runnable> held = new ArrayList<>();
  private int holds;

  Warnings(BiConsumer<String, Runnable> onceInJob) {
    this.onceInJob = onceInJob;
  }

  void give(String text, Runnable print) {
    Runnable printIfNew = () -> onceInJob.accept(text, print);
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
