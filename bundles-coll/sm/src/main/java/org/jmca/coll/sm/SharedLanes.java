package org.jmca.coll.sm;

import org.jmca.spi.Doorbell;
import org.jmca.spi.coll.Outcome;
import org.jmca.spi.datatype.ModuleMemory;

/**
 * One member's view of a communicator's shared memory. Members go through the same numbered rounds,
 * and each has a ring of lanes that it alone writes, one for each round in turn.
 *
 * <pre>
 * heads   for each member and lane:  | round 8 | signed round 8 | signature 8 | up to 104 bytes |
 * bodies  for each member and lane:  | up to 32 KiB                                             |
 * </pre>
 *
 * <p>A member publishes every round, with or without data, by releasing its number. That also says
 * that it has finished reading all earlier rounds, which is what frees a lane.
 */
final class SharedLanes {
  static final int PIECE = 32 * 1024;

  private static final int SPINS = 32;
  private static final int HEAD = 128;
  private static final int PAGE = 4096;
  private static final int SIGNED_ROUND = 8;
  private static final int SIGNATURE = 16;
  private static final int INLINE = 24;

  final ModuleMemory memory;
  final int rank;
  final int size;
  private final int lanes;
  private final long bodies;
  private final Doorbell[] bells;
  private final int spins;

  private long round = 1;
  // A round that every member is known to have published.
  private long reachedByAll;
  // Members below this have published the current round.
  private int arrived;
  private boolean published;
  private int awaited;
  private int patience;

  /** {@code lanes} is a power of two, and {@code bells} are the other members'. */
  SharedLanes(ModuleMemory memory, int rank, int lanes, Doorbell[] bells, boolean ownCore) {
    this.memory = memory;
    this.rank = rank;
    this.size = bells.length + 1;
    this.lanes = lanes;
    this.bodies = bodiesAt(size, lanes);
    this.bells = bells;
    this.spins = ownCore ? SPINS : 0;
  }

  static long bytesFor(int size, int lanes) {
    return bodiesAt(size, lanes) + (long) size * lanes * PIECE;
  }

  /**
   * In the middle of a page. Large buffers begin near the start of one, and a copy between like
   * places of two pages is slow.
   */
  private static long bodiesAt(int size, int lanes) {
    return Math.ceilDiv((long) size * lanes * HEAD, PAGE) * PAGE + PAGE / 2;
  }

  /** Where a member's data of this round lies, if it has that many bytes. */
  long data(int member, long bytes) {
    return bytes <= HEAD - INLINE
        ? head(member, round) + INLINE
        : bodies + lane(member, round) * PIECE;
  }

  /** Whether everybody has finished reading what this round's lane holds. */
  boolean mayWrite() {
    long needed = round - lanes + 1;
    // Asking for more than is needed saves a look at the others' lines in the next rounds.
    return reachedByAll >= needed || haveReached(round - lanes / 2) || haveReached(needed);
  }

  /** Says which call this round belongs to. Like data, it must wait for {@link #mayWrite}. */
  void sign(long signature) {
    long head = head(rank, round);
    memory.putLong(head + SIGNED_ROUND, round);
    memory.putLong(head + SIGNATURE, signature);
  }

  /** What a member that has arrived signed this round with, or 0 if it did not. */
  long signature(int member) {
    long head = head(member, round);
    boolean signed = memory.getLong(head + SIGNED_ROUND) == round;
    return signed ? memory.getLong(head + SIGNATURE) : 0;
  }

  /** Once all have arrived: whether they are in this call. If not, it has now failed. */
  boolean allAreSound(Outcome outcome) {
    for (int member = 0; member < size; member++) {
      if (member != rank && !outcome.accepts(member, signature(member))) {
        return false;
      }
    }
    return true;
  }

  void publish() {
    memory.release(head(rank, round), round);
    published = true;
    for (Doorbell bell : bells) {
      bell.ringLocked();
    }
  }

  /** Whether this member has published this round, perhaps in a bound call that then gave up. */
  boolean isPublished() {
    return published;
  }

  /** Whether a member publishes this round within so many looks, and with this signature. */
  boolean arrivesWith(int member, long signature, int looks) {
    long head = head(member, round);
    for (int left = looks; memory.acquire(head) < round; left--) {
      if (left == 1) {
        return false;
      }
      Thread.onSpinWait();
    }
    return memory.getLong(head + SIGNED_ROUND) == round
        && memory.getLong(head + SIGNATURE) == signature;
  }

  /** The same, of all other members. */
  boolean allArriveWith(long signature, int looks) {
    for (int member = 0; member < size; member++) {
      if (member != rank && !arrivesWith(member, signature, looks)) {
        return false;
      }
    }
    reachedByAll = round;
    return true;
  }

  boolean hasArrived(int member) {
    // A short spin here notices the member sooner than the runtime's loop, which polls much else.
    for (; patience > 0; patience--) {
      if (hasReached(member, round)) {
        return true;
      }
      Thread.onSpinWait();
    }
    return hasReached(member, round);
  }

  boolean haveAllArrived() {
    for (; arrived < size; arrived++) {
      if (arrived != rank && !hasArrived(arrived)) {
        return false;
      }
    }
    reachedByAll = round;
    return true;
  }

  void nextRound() {
    round++;
    published = false;
    patience = spins;
    arrived = 0;
  }

  /** The member that was last found to be behind. */
  int awaited() {
    return awaited;
  }

  private boolean haveReached(long wanted) {
    for (int member = 0; member < size; member++) {
      if (member != rank && !hasReached(member, wanted)) {
        return false;
      }
    }
    reachedByAll = wanted;
    return true;
  }

  private boolean hasReached(int member, long wanted) {
    awaited = member;
    return memory.acquire(head(member, wanted)) >= wanted;
  }

  private long head(int member, long ofRound) {
    return lane(member, ofRound) * HEAD;
  }

  private long lane(int member, long ofRound) {
    return (long) member * lanes + (ofRound & (lanes - 1));
  }
}
