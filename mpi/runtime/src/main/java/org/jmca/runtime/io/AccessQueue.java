package org.jmca.runtime.io;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jmca.runtime.request.Messages;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.support.thread.LibraryGroup;
import org.jspecify.annotations.Nullable;

/** Runs non-blocking accesses in order, on a thread that exists while there are any. */
final class AccessQueue implements AutoCloseable {
  private static final long IDLE_SECONDS = 1;
  private static final int MOST_QUEUED = 4096;

  private final Progress progress;
  private final Messages messages;
  private final ThreadPoolExecutor thread;
  private final Queue<FileRequest> failed = new ConcurrentLinkedQueue<>();
  private volatile @Nullable FileRequest last;

  AccessQueue(Progress progress, Messages messages) {
    this.progress = progress;
    this.messages = messages;
    this.thread =
        new ThreadPoolExecutor(
            0,
            1,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().group(LibraryGroup.current()).name("jmca-io").daemon().factory());
  }

  synchronized FileRequest start(LongSupplier access) {
    FileRequest request = new FileRequest();
    thread.execute(() -> run(access, request));
    last = request;
    return request;
  }

  /** Waits for those begun so far, and keeps messages moving. */
  void drain() {
    FileRequest newest = last;
    if (newest != null) {
      messages.await(newest);
    }
  }

  /** Waits while too many are queued. It is for accesses that need no other member's call. */
  void awaitRoom() {
    if (thread.getQueue().size() >= MOST_QUEUED) {
      drain();
    }
  }

  /** After {@link #drain}: the error of an access that the program has not waited for. */
  @Nullable MpiError unseenFailure() {
    for (FileRequest request : failed) {
      if (!request.isSeen()) {
        return request.error();
      }
    }
    return null;
  }

  @Override
  public void close() {
    thread.shutdown();
  }

  private void run(LongSupplier access, FileRequest request) {
    long bytes = 0;
    MpiError failure = null;
    try {
      bytes = access.getAsLong();
    } catch (RuntimeException | Error e) {
      failure = MpiError.of(e);
      failed.removeIf(FileRequest::isSeen);
      // A file that has lost a member can still be closed, and the job goes on.
      if (failed.size() < MOST_QUEUED && !failure.errorClass().isFault()) {
        failed.add(request);
      }
    }
    progress.lock();
    try {
      if (failure == null) {
        request.complete(bytes);
      } else {
        request.fail(failure);
      }
    } finally {
      progress.unlock();
    }
    progress.wake();
  }
}
