package org.jmca.runtime.osc;

import java.util.Arrays;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/**
 * A window's access epoch on this rank. It changes under the lock. An access reads it without, as
 * the program orders its accesses after the call that began their epoch.
 */
final class Epoch {
  /** How the epoch began. */
  enum Kind {
    NONE(""),
    /** A fence begins an epoch only if an access follows it. */
    FENCED(""),
    FENCE("accesses that no fence has completed"),
    START("a start with no complete"),
    LOCK("a lock with no unlock"),
    LOCK_ALL("a lockAll with no unlockAll");

    final String unfinished;

    Kind(String unfinished) {
      this.unfinished = unfinished;
    }
  }

  private final ModuleLink link;
  private final boolean[] admitted;
  private Kind kind = Kind.NONE;

  Epoch(ModuleLink link) {
    this.link = link;
    this.admitted = new boolean[link.comm.size()];
  }

  Kind kind() {
    return kind;
  }

  boolean isOpen() {
    return kind != Kind.NONE && kind != Kind.FENCED;
  }

  boolean admits(int target) {
    return admitted[target];
  }

  void admit(int target, boolean admits) {
    admitted[target] = admits;
  }

  void enter(Kind next, boolean admitsAll) {
    kind = next;
    Arrays.fill(admitted, admitsAll);
  }

  /** For a caller that admits and excludes its targets itself. */
  void enter(Kind next) {
    kind = next;
  }

  /** Throws if an epoch is open, other than one of the kind that the call may continue. */
  void requireNoneBut(Kind allowed, String call) {
    if (isOpen() && kind != allowed) {
      throw link.misuse(call, "follows " + kind.unfinished);
    }
  }

  static void checkAssertion(String call, int assertion, int allowed) {
    if ((assertion & ~allowed) != 0) {
      throw new MpiError(
          ErrorClass.ASSERT,
          "%s does not take the assertion %d".formatted(call, assertion & ~allowed));
    }
  }
}
