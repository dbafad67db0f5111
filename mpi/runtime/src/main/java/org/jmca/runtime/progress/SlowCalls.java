package org.jmca.runtime.progress;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;
import org.jmca.support.CallSite;

/** Makes a flight recorder event of each long wait. No class of JFR's loads before the first. */
final class SlowCalls {
  static final long SLOW_NANOS = 20_000_000;

  @Name("org.jmca.SlowCall")
  @Label("Slow MPI Call")
  @Description("A call of the program's has waited for 20 ms or more. The event marks the end.")
  @Category("jmca")
  @SuppressWarnings("UnusedVariable") // The recorder reads the fields.
  private static final class SlowCallEvent extends Event {
    @Label("Call")
    String call = "";

    @Label("Place")
    String place = "";

    @Label("Waited")
    @Timespan
    long waited;

    static void emit(long nanos) {
      SlowCallEvent event = new SlowCallEvent();
      CallSite site = event.isEnabled() ? CallSite.here() : CallSite.UNKNOWN;
      if (!site.equals(CallSite.UNKNOWN)) {
        event.call = site.call();
        event.place = site.place();
        event.waited = nanos;
        event.commit();
      }
    }
  }

  private SlowCalls() {}

  /** On the thread that has waited. */
  static void ended(long nanos) {
    try {
      if (FlightRecorder.isInitialized()) {
        SlowCallEvent.emit(nanos);
      }
    } catch (NoClassDefFoundError _) {
      // This JVM, or this container, has no flight recorder.
    }
  }
}
