package org.jmca.osc.pt2pt;

/**
 * Caps the memory that one origin's accesses to one target take, at both ends. The accesses are cut
 * into batches, the target confirms each, and the origin stays less than two batches ahead. A batch
 * ends with the access that fills it, so that is four batches' worth at most.
 */
final class FlowControl {
  private static final int BATCHES_OF_A_WINDOW = 2 << 20;
  private static final int LEAST_BATCH = 64 << 10;

  /** The objects of a queued access, its request included. */
  private static final int OVERHEAD = 512;

  /** Long data is not copied, so it counts only as much as lets this many accesses overlap. */
  private static final int LEAST_ACCESSES = 16;

  final int batchBytes;
  private long filled;
  private long lastEnd;
  private long due;

  FlowControl(int members) {
    batchBytes = Math.max(LEAST_BATCH, BATCHES_OF_A_WINDOW / members);
  }

  /**
   * Counts an access, and returns whether it ends a batch.
   *
   * @param number its place among all, from 1
   * @param typeBytes the length of the type that was sent for it
   */
  boolean add(long number, Message access, int typeBytes) {
    long most = access.tag == Wire.GET_ACCUMULATE ? batchBytes : batchBytes / LEAST_ACCESSES;
    filled += OVERHEAD + typeBytes + Math.min(access.bytes, most);
    if (filled < batchBytes) {
      return false;
    }
    filled = 0;
    due = lastEnd;
    lastEnd = number;
    return true;
  }

  /** How many accesses must have been confirmed before the next begins. */
  long due() {
    return due;
  }
}
