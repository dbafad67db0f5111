package org.jmca.runtime.comm;

import org.jmca.spi.Communicator;
import org.jmca.spi.Request;
import org.jspecify.annotations.Nullable;

/** The making of a communicator with another's groups and topology, which is collective. */
public final class Duplication {
  // A broadcast lets rank 0 run ahead, and in a long loop its ids would pile up at the others.
  private static final int DUPLICATES_PER_MEETING = 1024;

  private final OpenCommunicator original;
  private final long[] id;
  private final Request announcement;
  private @Nullable OpenCommunicator duplicate;

  /** Begins without waiting. */
  public Duplication(OpenCommunicator original) {
    this.original = original;
    this.id = new long[] {original.registry().drawId()};
    this.announcement =
        original.countDuplicate() % DUPLICATES_PER_MEETING == 0
            ? Exchanges.startMaximum(original.everyone(), id)
            : Exchanges.startBroadcast(original.everyone(), id);
  }

  /** Completes when {@link #result()} would not wait. */
  public Request request() {
    return announcement;
  }

  /** Waits for the duplicate. Every call returns the same one. */
  public synchronized OpenCommunicator result() {
    if (duplicate == null) {
      Exchanges.await(original, announcement);
      duplicate = open();
    }
    return duplicate;
  }

  private OpenCommunicator open() {
    Communicator view = original.view();
    if (!view.isInter()) {
      return original.registry().open(id[0], view.local(), original.topology());
    }
    boolean localFirst = Intercommunicators.isLocalFirst(original);
    return original.registry().openInter(id[0], view.local(), view.remote(), localFirst);
  }
}
