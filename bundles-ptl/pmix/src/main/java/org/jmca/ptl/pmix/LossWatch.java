package org.jmca.ptl.pmix;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jmca.spi.ptl.PtlEvents;
import org.jmca.support.thread.OwnUpcalls;

/** Has libpmix tell when its server is gone. */
@SuppressWarnings("restricted")
final class LossWatch implements AutoCloseable {
  /** A lost connection, as releases from 4 on and those before name it. */
  private static final int[] LOST = {-61, -101, -25};

  private static final int ACTION_COMPLETE = -334;

  private final Libpmix pmix;
  private final PtlEvents events;
  private final Arena stubs = Arena.ofShared();
  private final int id;
  private volatile boolean lost;

  LossWatch(Libpmix pmix, PtlEvents events) throws IOException {
    this.pmix = pmix;
    this.events = events;
    FunctionDescriptor signature =
        FunctionDescriptor.ofVoid(
            JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
            JAVA_LONG);
    try {
      MethodHandle handler = MethodHandles.lookup().bind(this, "onEvent", signature.toMethodType());
      long stub = Linker.nativeLinker().upcallStub(handler, signature, stubs).address();
      OwnUpcalls.note(signature);
      long codes = stubs.allocateFrom(JAVA_INT, LOST).address();
      id = pmix.checked("PMIx_Register_event_handler", codes, LOST.length, 0, 0, stub);
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("no onEvent", impossible);
    }
  }

  /** Runs on the thread of libpmix. An exception would end the JVM. */
  @SuppressWarnings({"unused", "checkstyle:ParameterNumber"})
  void onEvent(
      long handler,
      int status,
      long source,
      long info,
      long infoCount,
      long results,
      long resultCount,
      long done,
      long doneData) {
    lost = true;
    if (done != 0) {
      pmix.call(MemorySegment.ofAddress(done), ACTION_COMPLETE, 0, 0, 0, 0, doneData);
    }
    Thread.ofPlatform()
        .name("jmca-ptl-pmix")
        .daemon()
        .start(() -> events.connectionLost("the launcher is gone: libpmix has lost its server"));
  }

  @Override
  public void close() {
    // The library's one thread serves this too, so no handler is running when it returns.
    if (!lost && pmix.status("PMIx_Deregister_event_handler", id) >= 0) {
      stubs.close();
    }
  }
}
