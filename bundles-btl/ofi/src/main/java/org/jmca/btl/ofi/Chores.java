package org.jmca.btl.ofi;

import java.util.ArrayDeque;

/**
 * Work that a provider has had no room for, which each poll tries again. The rank's lock guards it.
 */
final class Chores {
  /** Something that may have to be tried several times. */
  abstract static class Chore {
    private boolean isListed;

    /** Returns whether nothing is left to do. */
    abstract boolean attempt();
  }

  private final ArrayDeque<Chore> listed = new ArrayDeque<>();

  /** Tries it now, and later if need be. */
  void attempt(Chore chore) {
    if (!chore.isListed && !chore.attempt()) {
      add(chore);
    }
  }

  void add(Chore chore) {
    if (!chore.isListed) {
      chore.isListed = true;
      listed.add(chore);
    }
  }

  /** Returns how many have ended. */
  int attemptAll() {
    int ended = 0;
    for (int left = listed.size(); left > 0; left--) {
      Chore chore = listed.removeFirst();
      chore.isListed = false;
      if (chore.attempt()) {
        ended++;
      } else {
        add(chore);
      }
    }
    return ended;
  }
}
