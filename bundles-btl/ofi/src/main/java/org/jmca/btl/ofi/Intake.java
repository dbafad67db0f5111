package org.jmca.btl.ofi;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.stream.Stream;
import org.jmca.spi.btl.Inlet;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;
import org.jspecify.annotations.Nullable;

/**
 * The receiving end of one direction: delivers in order, and reads what is lent. The rank's lock
 * guards it.
 */
final class Intake extends RetryQueue.Retry implements Inlet {
  private static final int MOST_REPEATS = 2;

  final Route route;

  private final Fabric fabric;
  private final Inbox inbox;
  private final Destination sender;
  private final long outlet;
  private final LoanReader reader;
  private @Nullable Buffer @Nullable [] early;
  private ModuleMemory found = ModuleMemory.NONE;
  private @Nullable Buffer peeked;
  private long id;
  private int next;
  private int repeats;
  private long credit;
  private long creditTold;
  private long loans;
  private boolean owesReply;
  private boolean isReleased;

  Intake(Fabric fabric, Inbox inbox, Route route, Destination sender, long outlet) {
    this.fabric = fabric;
    this.inbox = inbox;
    this.route = route;
    this.sender = sender;
    this.outlet = outlet;
    this.reader = new LoanReader(fabric, route, sender, this::loanDelivered);
  }

  void open(long ownId) {
    id = ownId;
    route.offer(this);
    reply();
  }

  void onMessage(Buffer message) {
    if (Wire.number(message) == next && !reader.isBusy()) {
      take(message);
      takeEarly();
    } else {
      // Credit keeps the numbers within one window.
      early = early == null ? new Buffer[Wire.WINDOW] : early;
      early[Wire.number(message) & (Wire.WINDOW - 1)] = inbox.hold(message);
    }
  }

  void release() {
    isReleased = true;
    route.withdraw(this);
    reader.release();
    if (early != null) {
      Stream.of(early).filter(Objects::nonNull).forEach(inbox::letGo);
      early = null;
    }
  }

  /**
   * An error that names no peer may have been of its last reply. The peer may also have closed, so
   * this ends.
   */
  void repeatReply() {
    if (repeats++ < MOST_REPEATS) {
      owesReply = true;
      fabric.retries.attempt(this);
    }
  }

  @Override
  boolean attempt() {
    Buffer message = owesReply && !isReleased ? sender.claim() : null;
    if (message != null) {
      Wire.putHeader(message, outlet, 0, Wire.REPLY, 0);
      Wire.putWords(message, id, credit, loans);
      creditTold = credit;
      owesReply = false;
      sender.send();
    }
    return !owesReply || isReleased;
  }

  @Override
  public long peek(int tag, int looks) {
    for (int look = 1; !inbox.completions.hasNews(); look++) {
      if (look >= looks) {
        return EMPTY;
      }
    }
    Buffer message = inbox.peekMessage();
    if (message == null
        || Wire.id(message) != id
        || Wire.kind(message) != Wire.FRAGMENT
        || Wire.tag(message) != tag
        || Wire.number(message) != next
        || reader.isBusy()) {
      return OTHER;
    }
    peeked = message;
    found = message.memory;
    return (long) message.start + Wire.HEADER;
  }

  @Override
  public ModuleMemory memory() {
    return found;
  }

  @Override
  public int length() {
    return requireNonNull(peeked).length - Wire.HEADER;
  }

  @Override
  public void skip() {
    Buffer message = requireNonNull(peeked);
    inbox.completions.skip();
    count(message);
    inbox.repost(message);
    if (early != null && early[next & (Wire.WINDOW - 1)] != null) {
      inbox.deliverSoon(this);
    }
  }

  /** Delivers what has come before its turn. */
  void takeEarly() {
    while (early != null && !reader.isBusy()) {
      int slot = next & (Wire.WINDOW - 1);
      Buffer message = early[slot];
      if (message == null) {
        return;
      }
      early[slot] = null;
      deliver(message);
      inbox.letGo(message);
    }
  }

  private void take(Buffer message) {
    deliver(message);
    inbox.repost(message);
  }

  private void deliver(Buffer message) {
    switch (Wire.kind(message)) {
      case Wire.FRAGMENT -> {
        found = message.memory;
        boolean _ =
            route.deliver(
                Wire.tag(message),
                found,
                message.start + Wire.HEADER,
                message.length - Wire.HEADER);
      }
      case Wire.LOAN -> reader.begin(message);
      default -> owesReply = true;
    }
    count(message);
  }

  private void count(Buffer message) {
    next++;
    credit += Wire.cost(message.length);
    if (owesReply || credit - creditTold >= Wire.WINDOW / 4) {
      reply();
    }
  }

  private void loanDelivered() {
    loans++;
    reply();
    takeEarly();
  }

  private void reply() {
    repeats = 0;
    owesReply = true;
    fabric.retries.attempt(this);
  }
}
