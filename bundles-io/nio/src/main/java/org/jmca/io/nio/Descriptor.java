package org.jmca.io.nio;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.Channel;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The system calls on an open file, which run on the caller's thread. */
record Descriptor(
    Channel channel, Transfer reader, Transfer writer, Size size, Cut cut, Force force, Lock lock) {
  interface Transfer {
    int at(ByteBuffer data, long offset) throws IOException;
  }

  interface Size {
    long get() throws IOException;
  }

  interface Cut {
    void to(long bytes) throws IOException;
  }

  interface Force {
    void run(boolean metadata) throws IOException;
  }

  interface Lock {
    /** Null if another process holds some of the bytes. */
    @Nullable FileLock attempt(long offset, long bytes, boolean shared) throws IOException;
  }

  /**
   * An interrupt would close a {@code FileChannel} under all its users. An asynchronous channel
   * ignores interrupts, and makes the same system calls when its tasks run on the caller's thread.
   * But on Windows one of those tasks is an event loop that never returns.
   */
  static Descriptor open(Path path, Set<OpenOption> options) throws IOException {
    if (System.getProperty("os.name").startsWith("Windows")) {
      FileChannel file = FileChannel.open(path, options);
      return new Descriptor(
          file, file::read, file::write, file::size, file::truncate, file::force, file::tryLock);
    }
    AsynchronousFileChannel file = AsynchronousFileChannel.open(path, options, new CallingThread());
    return new Descriptor(
        file,
        (data, offset) -> result(file.read(data, offset)),
        (data, offset) -> result(file.write(data, offset)),
        file::size,
        file::truncate,
        file::force,
        file::tryLock);
  }

  private static int result(Future<Integer> finished) throws IOException {
    if (finished.state() == Future.State.FAILED) {
      Throwable cause = finished.exceptionNow();
      throw cause instanceof IOException failure ? failure : new IOException(cause);
    }
    return finished.resultNow();
  }
}
