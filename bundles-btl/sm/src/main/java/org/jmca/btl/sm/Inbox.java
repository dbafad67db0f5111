package org.jmca.btl.sm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jmca.spi.PeerId;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.support.SharedFile;

/**
 * A rank's shared file. Each peer that sends to the rank appends a {@link Ring} to it, so memory
 * grows with the peers that talk, and a full file system is the sender's exception. Rings are never
 * taken out again, so a rank of another job keeps its ring in a file of its own, and leaves only a
 * note with that file's address.
 *
 * <pre>
 *    0  newest    the offset of the newest ring or note that the owner has not seen, or 0
 *  128  appended  the bytes that rings have taken
 *  256  taken     a bit for each note that is in use
 * 4096  notes     a page each, which takes no memory before it is used. It is the head of a ring,
 *                 then an address as a C string
 *       rings
 * </pre>
 */
final class Inbox {
  private static final VarHandle WORD = JAVA_LONG.varHandle().withInvokeExactBehavior();
  private static final long NEWEST = 0;
  private static final long APPENDED = 128;
  private static final long TAKEN = 256;
  private static final long PAGE = 4096;
  private static final int NOTES = 1024;
  private static final long FIRST_RING = PAGE + NOTES * PAGE;

  /** Takes what senders have announced. */
  interface Arrivals {
    void onRing(MemorySegment ring) throws IOException;

    void onNote(PeerId sender, int area, String address) throws IOException;
  }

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
    long offset = FIRST_RING + (long) WORD.getAndAdd(header, APPENDED, size);
    MemorySegment ring = SharedFile.allocate(address, offset, size, arena);
    Ring.describe(ring, area, sender);
    announce(ring, offset);
    return ring;
  }

  /** For a sender of another job: announces the ring at the start of another file. */
  void addNote(PeerId sender, int area, String ringFile) throws IOException {
    int number = takeNote();
    long offset = PAGE + number * PAGE;
    try {
      MemorySegment note = SharedFile.allocate(address, offset, PAGE, arena);
      Ring.describe(note, area, sender);
      note.setString(Ring.FIRST_SLOT, ringFile);
      announce(note, offset);
    } catch (IOException failure) {
      freeNote(number);
      throw failure;
    }
  }

  /** For the owner: the memory that {@link #hasNewRings} looks at. */
  MemorySegment header() {
    return header;
  }

  static boolean hasNewRings(ModuleMemory header) {
    return header.acquire(NEWEST) != 0;
  }

  /** For the owner: hands on what has been announced since the last call, oldest first. */
  void takeNewRings(Arrivals arrivals) throws IOException {
    Deque<Long> offsets = new ArrayDeque<>();
    Deque<MemorySegment> heads = new ArrayDeque<>();
    try (Arena passing = Arena.ofConfined()) {
      long next = (long) WORD.getAndSet(header, NEWEST, 0L);
      while (next != 0) {
        offsets.push(next);
        heads.push(SharedFile.attach(address, next, PAGE, passing));
        next = (long) WORD.get(heads.getFirst(), Ring.LINK);
      }
      for (long offset : offsets) {
        MemorySegment head = heads.pop();
        if (offset >= FIRST_RING) {
          arrivals.onRing(SharedFile.attach(address, offset, Ring.size(Ring.area(head)), arena));
        } else {
          arrivals.onNote(Ring.sender(head), Ring.area(head), head.getString(Ring.FIRST_SLOT));
          freeNote((int) (offset / PAGE) - 1);
        }
      }
    }
  }

  private void announce(MemorySegment head, long offset) {
    long previous;
    do {
      previous = (long) WORD.getVolatile(header, NEWEST);
      WORD.set(head, Ring.LINK, previous);
    } while (!(boolean) WORD.compareAndSet(header, NEWEST, previous, offset));
  }

  private int takeNote() throws IOException {
    for (int number = 0; number < NOTES; number++) {
      long bit = 1L << (number % Long.SIZE);
      if (((long) WORD.getAndBitwiseOr(header, wordOf(number), bit) & bit) == 0) {
        return number;
      }
    }
    throw new IOException(NOTES + " ranks of other jobs are connecting to one rank at once");
  }

  private void freeNote(int number) {
    long _ = (long) WORD.getAndBitwiseAnd(header, wordOf(number), ~(1L << (number % Long.SIZE)));
  }

  private static long wordOf(int note) {
    return TAKEN + (long) (note / Long.SIZE) * Long.BYTES;
  }
}
