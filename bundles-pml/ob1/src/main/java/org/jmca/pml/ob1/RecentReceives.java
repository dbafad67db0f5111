package org.jmca.pml.ob1;

import static java.util.Objects.requireNonNull;

import org.jmca.spi.pml.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/** A queue of receives. An ArrayDeque's type checks measured 4% of a ping-pong's work. */
final class RecentReceives {
  private @Nullable ReceiveRequest[] ring = new ReceiveRequest[16];
  private int head;
  private int tail;

  int size() {
    return tail - head;
  }

  void add(ReceiveRequest request) {
    if (size() == ring.length) {
      grow();
    }
    ring[tail++ & (ring.length - 1)] = request;
  }

  @Nullable ReceiveRequest oldest() {
    return ring[head & (ring.length - 1)];
  }

  ReceiveRequest removeOldest() {
    ReceiveRequest oldest = requireNonNull(oldest());
    ring[head++ & (ring.length - 1)] = null;
    return oldest;
  }

  private void grow() {
    @Nullable ReceiveRequest[] larger = new ReceiveRequest[2 * ring.length];
    for (int at = head; at != tail; at++) {
      larger[at & (larger.length - 1)] = ring[at & (ring.length - 1)];
    }
    ring = larger;
  }
}
