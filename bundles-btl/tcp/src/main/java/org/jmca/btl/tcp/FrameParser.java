package org.jmca.btl.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.util.function.IntFunction;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;

/** Cuts a stream into {@link Frames}, and delivers each fragment from where it was read. */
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
    if (spool.size() < Frames.HEADER) {
      return false;
    }
    int start = spool.head();
    long header = Frames.header(spool.memory(), start);
    int length = Frames.length(header);
    if (spool.size() < Frames.size(length)) {
      return false;
    }
    spool.taken(Frames.size(length));
    if (Frames.tag(header) == Frames.GOODBYE) {
      saidGoodbye = true;
    } else {
      route.deliver(Frames.tag(header), spool.memory(), start + Frames.HEADER, length);
    }
    return true;
  }

  /** Reads once, after {@link #deliver} has found nothing, and returns whether any byte came. */
  boolean read(ReadableByteChannel channel) throws IOException {
    int wanted = Frames.HEADER;
    if (spool.size() >= Frames.HEADER) {
      wanted += Frames.size(Frames.length(Frames.header(spool.memory(), spool.head())));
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
