package org.jmca.runtime.progress;

/**
 * Decides when a waiting thread stops spinning and yields. Even with a core for each rank, the
 * system may put two ranks on one while the JVMs' compilers have the others, and a spin then only
 * keeps the peer from answering. The rank's lock guards it.
 */
final class Spinning {
  /** By the clock, since a poll takes thirty times as long before it has been compiled. */
  private static final long LONGEST_NANOS = 30_000;

  // A yield of this length has run a peer: with nobody else it is shorter, with a compiler longer.
  private static final long SHORTEST_HANDOVER_NANOS = 2_000;
  private static final long LONGEST_HANDOVER_NANOS = 300_000;
  private static final int WAITS_WITHOUT_SPIN = 32;

  private static final int HANDOVERS_PER_NAP = 3;

  private long began;
  private boolean wasInVain;
  private int waitsWithoutSpin;
  private int handovers;

  /** At the start of a wait: whether to spin at all. */
  boolean isWorthTrying() {
    if (waitsWithoutSpin == 0) {
      return true;
    }
    waitsWithoutSpin--;
    return false;
  }

  /** Asked every microsecond or so: whether to go on. */
  boolean goesOn(boolean isFirstQuestion) {
    long now = System.nanoTime();
    began = isFirstQuestion ? now : began;
    wasInVain = now - began > LONGEST_NANOS;
    return !wasInVain;
  }

  /** The system is slow to move a running thread to an idle core, but puts one there that wakes. */
  boolean shouldNap() {
    if (handovers < HANDOVERS_PER_NAP) {
      return false;
    }
    handovers = 0;
    return true;
  }

  void yielded(long nanos) {
    if (wasInVain && nanos > SHORTEST_HANDOVER_NANOS && nanos < LONGEST_HANDOVER_NANOS) {
      waitsWithoutSpin = WAITS_WITHOUT_SPIN;
      handovers++;
    }
    wasInVain = false;
  }
}
