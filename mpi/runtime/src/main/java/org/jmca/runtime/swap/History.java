package org.jmca.runtime.swap;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import org.jmca.spi.hook.SwapRecord;

/** The latest changes of one rank. Each is also a flight recorder event, if that is running. */
final class History {
  private static final int KEPT = 100;

  @Name("org.jmca.Swap")
  @Label("Component Swap")
  @Category("jmca")
  @StackTrace(false)
  @SuppressWarnings("UnusedVariable") // The recorder reads the fields.
  private static final class SwapEvent extends Event {
    @Label("Number")
    long number;

    @Label("Order")
    String order = "";

    @Label("Committed")
    boolean committed;

    @Label("Outcome")
    String outcome = "";

    @Label("Pause")
    @Timespan
    long pause;

    static void emit(SwapRecord swap) {
      SwapEvent event = new SwapEvent();
      event.number = swap.number();
      event.order = swap.order();
      event.committed = swap.committed();
      event.outcome = swap.outcome();
      event.pause = swap.pause().toNanos();
      event.commit();
    }
  }

  private final Deque<SwapRecord> records = new ArrayDeque<>();

  synchronized List<SwapRecord> records() {
    return List.copyOf(records);
  }

  synchronized void add(SwapRecord swap) {
    if (records.size() == KEPT) {
      records.removeFirst();
    }
    records.add(swap);
    try {
      if (FlightRecorder.isInitialized()) {
        SwapEvent.emit(swap);
      }
    } catch (NoClassDefFoundError _) {
      // This JVM, or this container, has no flight recorder.
    }
  }
}
