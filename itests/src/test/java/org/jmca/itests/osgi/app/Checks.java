package org.jmca.itests.osgi.app;

import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import mpi.MPIException;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

/** The application's bundle has no AssertJ. */
final class Checks {
  interface Call {
    void run() throws MPIException;
  }

  private Checks() {}

  static void that(boolean holds, Object what) {
    if (!holds) {
      throw new AssertionError("wrong: " + what);
    }
  }

  static void fails(String words, Call call) {
    try {
      call.run();
    } catch (MPIException e) {
      that(e.getMessage().contains(words), e.getMessage());
      return;
    }
    throw new AssertionError("no error with '" + words + "'");
  }

  /** Returns once the call sleeps. The result ends when the call has failed with the words. */
  static FutureTask<Object> blocked(String words, Call call) {
    FutureTask<Object> task = new FutureTask<>(() -> fails(words, call), "");
    Thread thread = Thread.ofPlatform().name("worker").start(task);
    while (!task.isDone()
        && Stream.of(thread.getStackTrace())
            .noneMatch(frame -> frame.getMethodName().equals("sleepForEvent"))) {
      LockSupport.parkNanos(1_000_000);
    }
    return task;
  }

  static BundleContext context() {
    return FrameworkUtil.getBundle(Checks.class).getBundleContext();
  }

  static <S> S service(Class<S> type) {
    return context().getService(context().getServiceReference(type));
  }
}
