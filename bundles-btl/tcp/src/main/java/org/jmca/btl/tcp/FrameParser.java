package org.jmca.btl.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.util.function.IntFunction;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;

/** Cuts a stream into {@link FragmentFrames}, and delivers each fragment from where it was read. */
final class FrameParser {
  /** Past a frame this long, reading ahead would save less than moving the excess costs. */
  private static final int LONG_FRAME = 16 * 1024;

  private final Spool spool;
  private final Route route;
  private boolean saidGoodbye;

  FrameParser(IntFunction<ModuleMemory> allocator, Route route) {
    this.spool = new Spool(allocator);
    this.route = route;
  }

  boolean saidGoodbye() {
    return saidGoodbye;
  }

  /** Delivers one fragment that has been read already, if there is one. */
  boolean deliver() throws IOException {
    if (spool.size() < FragmentFrames.HEADER) {
      return false;
    }
    int start = spool.head();
    long header = FragmentFrames.header(spool.memory(), start);
    int length = FragmentFrames.length(header);
    if (spool.size() < FragmentFrames.size(length)) {
      return false;
    }
    spool.taken(FragmentFrames.size(length));
    if (FragmentFrames.tag(header) == FragmentFrames.GOODBYE) {
      saidGoodbye = true;
    } else if (FragmentFrames.tag(header) != FragmentFrames.GREETING) {
      route.deliver(
          FragmentFrames.tag(header), spool.memory(), start + FragmentFrames.HEADER, length);
    }
    return true;
  }

  /** Reads once, after {@link #deliver} has found nothing, and returns whether any byte came. */
  boolean read(ReadableByteChannel channel) throws IOException {
    int wanted = FragmentFrames.HEADER;
    if (spool.size() >= FragmentFrames.HEADER) {
      wanted +=
          FragmentFrames.size(
              FragmentFrames.length(FragmentFrames.header(spool.memory(), spool.head())));
    }
    spool.rewind(wanted);
    int end = wanted > LONG_FRAME ? wanted : Math.min(spool.capacity(), LONG_FRAME);
    int read = spool.readFrom(channel, end - spool.size());
    if (read < 0) {
      throw new EOFException("it was closed from the other end");
    }
    return read > 0;
  }
}
