package org.jmca.btl.sm;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jmca.spi.PeerId;
import org.jmca.support.SharedFile;

/**
 * A rank's shared file. Each peer that sends to the rank appends a {@link Ring} to it, so memory
 * grows with the peers that talk, and a full file system is the sender's exception.
 *
 * <pre>
 *    0  newest    the offset of the newest ring that the owner has not seen, or 0
 *  128  appended  the bytes that rings have taken
 * 4096  rings
 * </pre>
 */
final class Inbox {
  private static final long NEWEST = 0;
  private static final long APPENDED = 128;
  private static final long PAGE = 4096;

  private final String address;
  private final Arena arena;
  private final MemorySegment header;

  private Inbox(String address, Arena arena, MemorySegment header) {
    this.address = address;
    this.arena = arena;
    this.header = header;
  }

  static Inbox create(SharedFile file, Arena arena) throws IOException {
    return new Inbox(file.address(), arena, SharedFile.allocate(file.address(), 0, PAGE, arena));
  }

  static Inbox attach(String address, Arena arena) throws IOException {
    return new Inbox(address, arena, SharedFile.attach(address, 0, PAGE, arena));
  }

  String address() {
    return address;
  }

  /** For a sender: makes its ring and announces it. */
  MemorySegment addRing(PeerId sender, int area) throws IOException {
    long size = Math.ceilDiv(Ring.size(area), PAGE) * PAGE;
    long offset = PAGE + (long) Ring.WORD.getAndAdd(header, APPENDED, size);
    MemorySegment ring = SharedFile.allocate(address, offset, size, arena);
    Ring.describe(ring, area, sender);
    long previous;
    do {
      previous = (long) Ring.WORD.getVolatile(header, NEWEST);
      Ring.WORD.set(ring, Ring.LINK, previous);
    } while (!(boolean) Ring.WORD.compareAndSet(header, NEWEST, previous, offset));
    return ring;
  }

  boolean hasNewRings() {
    return (long) Ring.WORD.getOpaque(header, NEWEST) != 0;
  }

  /** For the owner: the rings announced since the last call, oldest first. */
  List<MemorySegment> takeNewRings() throws IOException {
    List<MemorySegment> rings = new ArrayList<>();
    long offset = (long) Ring.WORD.getAndSet(header, NEWEST, 0L);
    while (offset != 0) {
      MemorySegment head = SharedFile.attach(address, offset, Ring.FIRST_SLOT, arena);
      rings.add(SharedFile.attach(address, offset, Ring.size(Ring.area(head)), arena));
      offset = (long) Ring.WORD.get(head, Ring.LINK);
    }
    return rings.reversed();
  }
}
