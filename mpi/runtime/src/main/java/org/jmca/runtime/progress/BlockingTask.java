package org.jmca.runtime.progress;

import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.support.thread.LibraryGroup;

/** Work that blocks, done on a thread of its own while the caller keeps messages moving. */
public final class BlockingTask {
  private BlockingTask() {}

  /** Call it outside the rank's lock. If the rank fails meanwhile, the work is interrupted. */
  public static <T> T run(ProgressEngine progress, String threadName, Supplier<T> work) {
    FutureTask<T> task =
        new FutureTask<>(work::get) {
          @Override
          protected void done() {
            progress.wake();
          }
        };
    Thread.ofPlatform().group(LibraryGroup.current()).name(threadName).daemon().start(task);
    progress.lock();
    try {
      progress.await(task::isDone);
    } finally {
      progress.unlock();
      task.cancel(true);
    }
    if (task.state() == FutureTask.State.FAILED) {
      Throwable cause = task.exceptionNow();
      throw cause instanceof MpiError error
          ? error.again()
          : new MpiError(ErrorClass.INTERN, cause.toString(), cause);
    }
    return task.resultNow();
  }
}
