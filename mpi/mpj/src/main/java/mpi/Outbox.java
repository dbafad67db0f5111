package mpi;

import java.util.LinkedHashSet;
import java.util.SequencedSet;
import org.jmca.spi.pml.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * Copies that are on their way while the program goes on, and the room that they may take. No call
 * on the rank is made under its monitor, since a completion takes that under the rank's lock.
 */
final class Outbox {
  /** Of {@code Bsend}. MPJ Express waits for earlier messages, so one message's room is enough. */
  static final Outbox BUFFERED = new Outbox();

  /** Of standard sends that are longer than a transport sends before they are matched. */
  static final Outbox EAGER = new Outbox();

  private static final long ALLOWANCE = 64 << 20;
  private static final int OVERHEAD = 256;

  private final SequencedSet<SendRequest> pending = new LinkedHashSet<>();
  private long used;
  private long attached;

  private Outbox() {}

  synchronized void attach(long bytes) {
    attached = bytes;
  }

  void detach() {
    awaitRoom(Long.MAX_VALUE);
    attach(0);
  }

  synchronized boolean hasRoom(long bytes) {
    return bytes <= ALLOWANCE + attached - used;
  }

  /** Returns when there is room, or nothing is left to wait for. */
  void awaitRoom(long bytes) {
    for (SendRequest oldest = inTheWay(bytes); oldest != null; oldest = inTheWay(bytes)) {
      MPI.host().messages().await(oldest);
    }
  }

  /** Starts a prepared send of a copy. */
  void send(SendRequest request) {
    request.listen(_ -> remove(request));
    add(request);
    try {
      MPI.host().messages().start(request);
    } catch (RuntimeException failure) {
      remove(request);
      throw failure;
    }
  }

  /** Gives up on what a rank that has closed could not deliver. */
  synchronized void clear() {
    pending.clear();
    used = 0;
  }

  private synchronized @Nullable SendRequest inTheWay(long bytes) {
    return pending.isEmpty() || hasRoom(bytes) ? null : pending.getFirst();
  }

  private synchronized void add(SendRequest request) {
    pending.add(request);
    used += request.bytes() + OVERHEAD;
  }

  private synchronized void remove(SendRequest request) {
    if (pending.remove(request)) {
      used -= request.bytes() + OVERHEAD;
    }
  }
}
