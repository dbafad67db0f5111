package org.jmca.osc.pt2pt;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.jmca.spi.btl.Route;

/** One window's requests or answers to one member, in order. Used under the lock. */
final class Outbox {
  private final Route route;
  private final int window;
  private final int source;
  private final Runnable onBacklog;
  private final ArrayDeque<Message> queue = new ArrayDeque<>();
  private long accepted;
  private int fragments;
  private boolean lostOperand;

  /** {@code onBacklog} runs when it stops being empty, and has {@link #drain} called later. */
  Outbox(Route route, int window, int source, Runnable onBacklog) {
    this.route = route;
    this.window = window;
    this.source = source;
    this.onBacklog = onBacklog;
  }

  void send(int tag, long value, int detail) {
    send(new Message(tag, value, 0, detail));
  }

  void send(Message message) {
    accepted++;
    if (queue.isEmpty()) {
      if (write(message)) {
        return;
      }
      onBacklog.run();
    }
    message.copyIfShort();
    queue.add(message);
  }

  /** Sends what the route takes, and returns how many fragments that was. */
  int drain() {
    fragments = 0;
    while (!queue.isEmpty() && write(queue.getFirst())) {
      queue.removeFirst();
    }
    return fragments;
  }

  boolean isEmpty() {
    return queue.isEmpty();
  }

  /** How many messages it has been given. */
  long accepted() {
    return accepted;
  }

  /** How many of them have wholly left. */
  long sent() {
    return accepted - queue.size();
  }

  /** Whether the buffer of an access has been closed under it, since this was last asked. */
  boolean takeLoss() {
    boolean lost = lostOperand;
    lostOperand = false;
    return lost;
  }

  private boolean write(Message message) {
    boolean last = false;
    while (!last) {
      if (message.isHeldBack()) {
        return false;
      }
      int piece = message.piece(route.maxSendSize() - Wire.HEADER);
      long at = route.claim(message.tag, Wire.HEADER + piece);
      if (at == Route.FULL) {
        return false;
      }
      MemorySegment buffer = route.buffer().segment();
      Wire.write(buffer, at, window, source, message);
      try {
        last = message.pack(buffer, at + Wire.HEADER, piece);
      } catch (IllegalStateException closed) {
        lostOperand |= message.tag != Wire.REPLY;
        message.cutShort();
        continue;
      }
      route.commit();
      fragments++;
    }
    return true;
  }
}
