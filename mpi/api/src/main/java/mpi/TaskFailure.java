package mpi;

import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import org.jmca.runtime.objects.ObjectCodec;
import org.jmca.spi.MpiError;

/**
 * What a task has thrown, in the place of its result. Its text and stack arrive even if the
 * exception itself cannot.
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record TaskFailure(byte[] serialised, String text, StackTraceElement[] stack)
    implements Serializable {
  static TaskFailure of(Throwable thrown) {
    Throwable failure = told(thrown);
    byte[] serialised;
    try {
      serialised = ObjectCodec.encode(failure).toArray(ValueLayout.JAVA_BYTE);
    } catch (RuntimeException | Error _) {
      serialised = new byte[0];
    }
    return new TaskFailure(serialised, failure.toString(), failure.getStackTrace());
  }

  /** The library's own errors reach a program as {@link MPIException}. */
  static Throwable told(Throwable thrown) {
    return thrown instanceof MpiError error ? new MPIException(error) : thrown;
  }

  Throwable restore(PoolLink link) {
    try {
      return (Throwable) Objects.requireNonNull(link.decode(MemorySegment.ofArray(serialised)));
    } catch (RuntimeException | Error _) {
      Throwable standIn = new MPIException(text + " (the exception itself cannot be serialised)");
      standIn.setStackTrace(stack);
      return standIn;
    }
  }
}
