package org.jmca.pml.check;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jmca.pml.check.SendDescription.Signal;
import org.jmca.spi.btl.Route;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.pml.SendRequest;

/**
 * What goes to one peer. A note must arrive before its message, so while the route has no room for
 * the note, the message waits here, and so does all that follows it.
 */
final class Outbox {
  private sealed interface Item {}

  /** {@code note} is empty for the library's own messages. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Send(SendRequest request, byte[] note) implements Item {}

  private record Cancel(SendRequest request) implements Item {}

  private record AskForStart() implements Item {}

  private static final byte[] NOTHING = {};

  private final PmlModule inner;
  private final Route route;
  private final ArrayDeque<Item> items = new ArrayDeque<>();
  private boolean started;
  private boolean flushing;
  // Of the first item's note.
  private int written;

  Outbox(PmlModule inner, Route route, boolean started) {
    this.inner = inner;
    this.route = route;
    this.started = started;
  }

  boolean isEmpty() {
    return items.isEmpty();
  }

  /** Whether the peer has a whole note for each message that has left, and no other. */
  boolean isInStep() {
    return started && items.isEmpty();
  }

  void send(SendRequest request, SendDescription note) {
    items.add(new Send(request, note.encode()));
  }

  void sendWithoutNote(SendRequest request) {
    items.add(new Send(request, NOTHING));
  }

  void cancel(SendRequest request) {
    items.add(new Cancel(request));
  }

  void askForStart() {
    items.add(new AskForStart());
  }

  void startAgain() {
    started = false;
  }

  List<SendRequest> held() {
    List<SendRequest> held = new ArrayList<>();
    for (Item item : items) {
      if (item instanceof Send send) {
        held.add(send.request());
      }
    }
    return held;
  }

  /** Passes on what the route has room for, and returns how many items that was. */
  int flush() {
    // The listener of a send that completes may start another.
    if (flushing) {
      return 0;
    }
    flushing = true;
    int passed = 0;
    try {
      for (; !items.isEmpty() && announce(items.getFirst()); passed++) {
        pass(items.removeFirst());
      }
    } finally {
      flushing = false;
    }
    return passed;
  }

  /** Passes everything on at once, with no notes. */
  void abandon() {
    flushing = true;
    while (!items.isEmpty()) {
      pass(items.removeFirst());
    }
  }

  private boolean announce(Item item) {
    return switch (item) {
      case Send send -> send.note().length == 0 || (start() && write(send.note()));
      case Cancel _ -> signal(Signal.STOP, NOTHING, 0);
      case AskForStart _ -> signal(Signal.START_AGAIN, NOTHING, 0);
    };
  }

  private void pass(Item item) {
    written = 0;
    if (item instanceof Send(SendRequest request, byte[] _)) {
      inner.send(request);
      // A send that fails at once leaves a note with no message.
      started &= request.error() == null;
    } else if (item instanceof Cancel(SendRequest request)) {
      started = false;
      if (!request.isMet()) {
        inner.cancel(request);
      }
    }
  }

  private boolean start() {
    if (!started && route.isOpen() && !hasEnvelopesToSend() && signal(Signal.START, NOTHING, 0)) {
      started = true;
      written = 0;
    }
    return started;
  }

  private boolean hasEnvelopesToSend() {
    return inner.pending().owed().contains(route.peer().index());
  }

  private boolean write(byte[] note) {
    while (written < note.length && route.isOpen()) {
      int length = Math.min(note.length - written, route.maxSendSize() - 1);
      if (!signal(written + length == note.length ? Signal.LAST_PART : Signal.PART, note, length)) {
        return false;
      }
      written += length;
    }
    return written == note.length;
  }

  private boolean signal(Signal signal, byte[] note, int length) {
    long at = route.isOpen() ? route.claim(PmlModule.WRAPPER_TAG, 1 + length) : Route.FULL;
    if (at == Route.FULL) {
      return false;
    }
    MemorySegment fragment = route.buffer().segment();
    fragment.set(JAVA_BYTE, at, (byte) signal.ordinal());
    MemorySegment.copy(note, length == 0 ? 0 : written, fragment, JAVA_BYTE, at + 1, length);
    route.commit();
    return true;
  }
}
