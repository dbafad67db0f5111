package org.jmca.support.thread;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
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

  /** Whether the library or its container started the thread. */
  public static boolean isLibrarys(Thread thread) {
    return thread.getName().startsWith("jmca-") || thread.getName().startsWith("Felix");
  }

  /**
   * An unstarted daemon that pins no class loader, and that the job can do without if the heap
   * fills.
   */
  public static Thread newThread(String name, Runnable task) {
    Thread thread = new Thread(current(), task, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    thread.setUncaughtExceptionHandler(HeapHeadroom::unlessForLackOfMemory);
    return thread;
  }

  /**
   * Every platform thread, without the stacks that hundreds of thread ranks could not each afford.
   */
  public static List<Thread> platformThreads() {
    ThreadGroup root = root();
    for (int room = 2 * root.activeCount(); ; room *= 2) {
      Thread[] threads = new Thread[room];
      int count = root.enumerate(threads);
      if (count < room) {
        return Arrays.asList(threads).subList(0, count);
      }
    }
  }

  /** The JVM's main thread, or the other one if that has ended. */
  public static Thread mainThreadOr(Thread other) {
    for (Thread thread : platformThreads()) {
      if (thread.getName().equals("main")) {
        return thread;
      }
    }
    return other;
  }
}
