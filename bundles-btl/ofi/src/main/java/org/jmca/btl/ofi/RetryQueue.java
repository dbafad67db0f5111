package org.jmca.btl.ofi;

import java.util.ArrayDeque;

/**
 * Work that a provider has had no room for, which each poll tries again. The rank's lock guards it.
 */
final class RetryQueue {
  /** Something that may have to be tried several times. */
  abstract static class Retry {
    private boolean isListed;

    /** Returns whether nothing is left to do. */
    abstract boolean attempt();
  }

  private final ArrayDeque<Retry> listed = new ArrayDeque<>();

  /** Tries it now, and later if need be. */
  void attempt(Retry retry) {
    if (!retry.isListed && !retry.attempt()) {
      add(retry);
    }
  }

  void add(Retry retry) {
    if (!retry.isListed) {
      retry.isListed = true;
      listed.add(retry);
    }
  }

  /** Returns how many have ended. */
  int attemptAll() {
    int ended = 0;
    for (int left = listed.size(); left > 0; left--) {
      Retry retry = listed.removeFirst();
      retry.isListed = false;
      if (retry.attempt()) {
        ended++;
      } else {
        add(retry);
      }
    }
    return ended;
  }
}
