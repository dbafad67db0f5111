package org.jmca.runtime.ending;

import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jmca.support.thread.LibraryGroup;
import org.jmca.support.thread.ThreadKind;
import org.jspecify.annotations.Nullable;

/** A shutdown hook that can wait for the program's, which the JVM runs beside it. */
final class ExitHook extends Thread {
  private static final long LOOK_NANOS = 2_000_000;

  private volatile @Nullable Thread starter;
  private volatile long firstLateId;

  ExitHook(Runnable action) {
    super(action, "jmca-exit");
  }

  @Override
  public void start() {
    starter = Thread.currentThread();
    firstLateId = new Thread(() -> {}).threadId();
    super.start();
  }

  /**
   * The JDK does not list hooks. But if the JVM ends because its last thread that is no daemon has,
   * any such thread is now a hook, or was made by one. After {@code System.exit} nothing tells a
   * hook from a thread that will never end, so this waits for none.
   */
  void awaitProgramsHooks() {
    Thread runner = starter;
    if (runner == null || !runner.getName().equals("DestroyJavaVM")) {
      return;
    }
    while (runner.getState() != State.WAITING) { // It starts them all, and then joins each.
      LockSupport.parkNanos(LOOK_NANOS);
    }
    List<Thread> hooks =
        Thread.getAllStackTraces().keySet().stream()
            .filter(
                thread ->
                    thread != runner && !thread.isDaemon() && !LibraryGroup.isLibrarys(thread))
            .filter(thread -> thread.threadId() < firstLateId)
            .toList();
    for (Thread hook : hooks) {
      // A hook that was started before this one may have made a pool in the meantime.
      while (hook.isAlive() && !ThreadKind.isBetweenTasks(hook)) {
        LockSupport.parkNanos(10 * LOOK_NANOS);
      }
    }
  }
}
