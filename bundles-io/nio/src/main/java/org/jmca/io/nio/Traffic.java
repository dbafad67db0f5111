package org.jmca.io.nio;

import org.jmca.base.Context;
import org.jmca.base.Counter;

/** Counts the calls to the file system, for all of a rank's files and threads. */
record Traffic(Counter reads, Counter bytesRead, Counter writes, Counter bytesWritten) {
  static Traffic of(Context context) {
    return new Traffic(
        context.counter("reads", "Reads asked of the file system."),
        context.counter("bytes_read", "Bytes read from the file system."),
        context.counter("writes", "Writes asked of the file system."),
        context.counter("bytes_written", "Bytes written to the file system."));
  }

  void read(long bytes) {
    synchronized (reads) {
      reads.increment();
      bytesRead.add(bytes);
    }
  }

  void wrote(long bytes) {
    synchronized (writes) {
      writes.increment();
      bytesWritten.add(bytes);
    }
  }
}
