package org.jmca.runtime.progress;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Keeps the library's threads out of reach of a program that interrupts its thread group. */
public final class LibraryGroup extends ThreadGroup {
  private final ThreadGroup served;

  private LibraryGroup(ThreadGroup served) {
    super(root(), "jmca");
    this.served = served;
  }

  /** The group for a thread that the library starts from the current one. */
  public static ThreadGroup current() {
    ThreadGroup group = requireNonNull(Thread.currentThread().getThreadGroup());
    return group instanceof LibraryGroup ? group : new LibraryGroup(group);
  }

  /** The thread's group, or for one of the library's, the group on whose behalf it runs. */
  public static @Nullable ThreadGroup servedBy(Thread thread) {
    ThreadGroup group = thread.getThreadGroup();
    return group instanceof LibraryGroup ours ? ours.served : group;
  }

  /** The ancestor of every group. */
  public static ThreadGroup root() {
    ThreadGroup group = requireNonNull(Thread.currentThread().getThreadGroup());
    while (group.getParent() != null) {
      group = group.getParent();
    }
    return group;
  }

  @Override
  public void uncaughtException(Thread thread, Throwable cause) {
    served.uncaughtException(thread, cause);
  }
}
