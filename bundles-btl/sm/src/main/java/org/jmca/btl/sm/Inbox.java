package org.jmca.btl.sm;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongUnaryOperator;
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
 *                 then an address, written as the job is there
 *       rings
 * </pre>
 */
final class Inbox {

  private static final long NEWEST = 0;
  private static final long APPENDED = 128;
  private static final long TAKEN = 256;
  private static final long PAGE = 4096;
  private static final int NOTES = 1024;
  private static final long FIRST_RING = PAGE + NOTES * PAGE;

  /** Takes what senders have announced. */
  interface Arrivals {
    void onRing(PeerId sender, MemorySegment ring) throws IOException;

    void onNote(PeerId sender, int area, String address) throws IOException;
  }

  private final String address;
  private final Arena arena;
  private final boolean guarded;
  private final ModuleMemory header;

  private Inbox(String address, Arena arena, MemorySegment header, boolean guarded) {
    this.address = address;
    this.arena = arena;
    this.guarded = guarded;
    this.header = ModuleMemory.owned(header, guarded);
  }

  static Inbox create(SharedFile file, Arena arena, boolean guarded) throws IOException {
    return new Inbox(
        file.address(), arena, SharedFile.allocate(file.address(), 0, PAGE, arena), guarded);
  }

  /** For a sender, which uses it on one thread, and only while the arena is sure to be open. */
  static Inbox attach(String address, Arena arena, boolean guarded) throws IOException {
    return new Inbox(address, arena, SharedFile.attach(address, 0, PAGE, arena), guarded);
  }

  String address() {
    return address;
  }

  /** For the owner, under the lock, before the arena closes. */
  void revoke() {
    header.revoke();
  }

  /** For a sender: makes its ring in an arena that will last, and announces it. */
  MemorySegment addRing(PeerId sender, int area, Arena lasting) throws IOException {
    long size = Math.ceilDiv(Ring.size(area), PAGE) * PAGE;
    long offset = FIRST_RING + update(APPENDED, appended -> appended + size);
    ModuleMemory head =
        ModuleMemory.owned(SharedFile.allocate(address, offset, PAGE, arena), guarded);
    MemorySegment ring = SharedFile.allocate(address, offset, size, lasting);
    Ring.describe(head, area, sender);
    announce(head, offset);
    return ring;
  }

  /** For a sender of another job: announces the ring at the start of another file. */
  void addNote(PeerId sender, int area, String ringFile) throws IOException {
    int number = takeNote();
    long offset = PAGE + number * PAGE;
    try {
      ModuleMemory note = ModuleMemory.checked(SharedFile.allocate(address, offset, PAGE, arena));
      Ring.describe(note, area, sender);
      Ring.putText(note, Ring.FIRST_SLOT, PAGE - Ring.FIRST_SLOT, ringFile);
      announce(note, offset);
    } catch (IOException failure) {
      freeNote(number);
      throw failure;
    }
  }

  boolean hasNewRings() {
    return header.acquire(NEWEST) != 0;
  }

  /** For the owner: hands on what has been announced since the last call, oldest first. */
  void takeNewRings(Arrivals arrivals) throws IOException {
    Deque<Long> offsets = new ArrayDeque<>();
    Deque<ModuleMemory> heads = new ArrayDeque<>();
    try (Arena passing = Arena.ofConfined()) {
      for (long next = update(NEWEST, _ -> 0);
          next != 0;
          next = heads.getFirst().getLong(Ring.LINK)) {
        offsets.push(next);
        heads.push(ModuleMemory.owned(SharedFile.attach(address, next, PAGE, passing), guarded));
      }
      for (long offset : offsets) {
        ModuleMemory head = heads.pop();
        int area = Ring.area(head);
        if (offset >= FIRST_RING) {
          arrivals.onRing(
              Ring.sender(head), SharedFile.attach(address, offset, Ring.size(area), arena));
        } else {
          String file = Ring.getText(head, Ring.FIRST_SLOT, PAGE - Ring.FIRST_SLOT);
          arrivals.onNote(Ring.sender(head), area, file);
          freeNote((int) (offset / PAGE) - 1);
        }
      }
    }
  }

  private void announce(ModuleMemory head, long offset) {
    update(
        NEWEST,
        previous -> {
          head.putLong(Ring.LINK, previous);
          return offset;
        });
  }

  private int takeNote() throws IOException {
    for (int number = 0; number < NOTES; number++) {
      long bit = 1L << (number % Long.SIZE);
      if ((update(wordOf(number), taken -> taken | bit) & bit) == 0) {
        return number;
      }
    }
    throw new IOException(NOTES + " ranks of other jobs are connecting to one rank at once");
  }

  private void freeNote(int number) {
    update(wordOf(number), taken -> taken & ~(1L << (number % Long.SIZE)));
  }

  /** Changes a word of the header atomically, and returns what it was. */
  private long update(long at, LongUnaryOperator change) {
    long before;
    do {
      before = header.acquire(at);
    } while (header.compareAndExchange(at, before, change.applyAsLong(before)) != before);
    return before;
  }

  private static long wordOf(int note) {
    return TAKEN + (long) (note / Long.SIZE) * Long.BYTES;
  }
}
