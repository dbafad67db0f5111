package org.jmca.btl.ofi;

import java.util.ArrayDeque;
import org.jmca.spi.Peer;
import org.jspecify.annotations.Nullable;

/** A peer's endpoint: sends messages to it in order, and caps the buffers that it can hold up. */
final class Destination extends RetryQueue.Retry implements Buffer.Owner {
  /** Less than any rank polls before it sleeps. */
  private static final long BETWEEN_NUDGES_NANOS = 300_000;

  final Peer peer;

  /** What the endpoint's calls know it by. */
  final long number;

  private final Fabric fabric;
  private final int longestInjected;
  private final int mostInFlight;
  private final PeerTimeout timeout;

  private final ArrayDeque<Buffer> backlog = new ArrayDeque<>();
  private int inFlight;
  private boolean isReleased;
  private long lastNudge = System.nanoTime();

  private boolean isBroken;

  Destination(Fabric fabric, Peer peer, long number) {
    this.fabric = fabric;
    this.peer = peer;
    this.number = number;
    this.timeout = new PeerTimeout(fabric, peer);
    this.longestInjected = fabric.endpoint.provider.longestInjected();
    this.mostInFlight = Math.max(1, fabric.settings.sendBuffers() / 4);
  }

  /** The buffer that {@link #send} will take, or null while there is no room. */
  @Nullable Buffer claim() {
    return backlog.isEmpty()
            && inFlight < mostInFlight
            && !isBroken
            && !isReleased
            && !fabric.stopped
        ? fabric.buffers.peek()
        : null;
  }

  /** Sends the buffer that was claimed last. */
  void send() {
    Buffer message = fabric.buffers.take();
    if (!post(message)) {
      backlog.add(message);
      fabric.retries.add(this);
    }
  }

  /**
   * Keeps the peer awake. A provider may serve remote accesses only while its rank polls, and tells
   * it nothing of them.
   */
  void nudge() {
    long now = System.nanoTime();
    Buffer message = now - lastNudge < BETWEEN_NUDGES_NANOS ? null : claim();
    if (message != null) {
      lastNudge = now;
      Wire.putHeader(message, 0, 0, Wire.NUDGE, 0);
      message.length = Wire.HEADER;
      send();
    }
  }

  /** A message to it, or a read of its loan, has failed. */
  void breakFor(String reason) {
    if (!isReleased) {
      isBroken = true;
      timeout.reportSoon(reason);
    }
  }

  /**
   * Counts a buffer that the provider has for this peer, until {@link #completed} gives it back.
   */
  void hold() {
    inFlight++;
  }

  void release() {
    timeout.callOff();
    isReleased = true;
    fabric.buffers.writeOff(inFlight);
    inFlight = 0;
    dropBacklog();
  }

  @Override
  boolean attempt() {
    while (!backlog.isEmpty() && !isBroken && post(backlog.getFirst())) {
      backlog.removeFirst();
    }
    if (isBroken) {
      dropBacklog();
    }
    return backlog.isEmpty();
  }

  @Override
  public void completed(Buffer message) {
    if (isReleased) {
      fabric.buffers.writeOff(-1);
    } else {
      inFlight--;
    }
    fabric.buffers.give(message);
  }

  @Override
  public void failed(Buffer message, String reason) {
    failToSend(message, reason);
    completed(message);
  }

  /** Returns false if the provider has no room. */
  private boolean post(Buffer message) {
    boolean injects = message.length <= longestInjected;
    long status =
        injects ? fabric.endpoint.inject(message, number) : fabric.endpoint.send(message, number);
    if (status == Endpoint.BUSY) {
      return false;
    }
    if (status != 0) {
      failToSend(message, fabric.endpoint.library.describe(status));
    }
    if (injects || status != 0) {
      fabric.buffers.give(message);
    } else {
      message.owner = this;
      hold();
    }
    return true;
  }

  /**
   * A reply or a nudge is of no use to a peer that has closed, which it may once its fragments have
   * arrived.
   */
  private void failToSend(Buffer message, String reason) {
    if (Wire.kind(message) != Wire.REPLY && Wire.kind(message) != Wire.NUDGE) {
      breakFor(reason);
    }
  }

  private void dropBacklog() {
    backlog.forEach(fabric.buffers::give);
    backlog.clear();
  }
}
