package mpi;

import java.nio.Buffer;
import org.jmca.runtime.request.ConfinedSegments;
import org.jmca.runtime.request.Messages;
import org.jmca.runtime.request.TransferArguments;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.UserBuffers;
import org.jmca.spi.pml.Arrival;
import org.jmca.spi.pml.Envelope;
import org.jspecify.annotations.Nullable;

/**
 * Holds a message that a probe has matched, so that no other thread can receive it. Receiving it
 * makes the holder null again; receiving from a null one is {@code ERR_REQUEST}.
 */
public final class Message {
  private record Match(CommHandle comm, Communicator view, Arrival arrival) {}

  private @Nullable Match match;

  /** A null message, ready for a probe. */
  public Message() {}

  /** Whether it holds no message. */
  public boolean isNull() {
    return match == null;
  }

  /** Whether it holds what a probe of {@code MPI.PROC_NULL} finds. */
  public boolean isNoProc() {
    return match != null && match.arrival() == Messages.NO_PROC;
  }

  /** Waits for a message, as {@link Comm#probe} does, and takes it. */
  public Status mProbe(int source, int tag, Comm comm) throws MPIException {
    probe(source, tag, comm, true);
    return Status.probed(matched().arrival().envelope());
  }

  /** As {@link #mProbe}, but returns null instead of waiting. */
  public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
    return probe(source, tag, comm, false) ? Status.probed(matched().arrival().envelope()) : null;
  }

  /** Receives the message into room for {@code count} elements. */
  public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return mRecv(buf, (long) count, type);
  }

  /** As {@link #mRecv(Object, int, Datatype)}, for any number of elements. */
  public Status mRecv(@Nullable Object buf, long count, Datatype type) throws MPIException {
    CommHandle comm = matched().comm();
    try {
      Object base =
          Buffers.writable(
              buf, Buffers.moved(count, matched().arrival().envelope().source()), type);
      if (!UserBuffers.isConfined(base)) {
        return imRecv(buf, count, type).waitStatus();
      }
      Object lent = ConfinedSegments.lend(base, ConfinedSegments.end(count, type.map()));
      Status status = start(lent, Buffers.offset(buf, base), count, type).waitStatus();
      ConfinedSegments.takeBack(base, lent);
      return status;
    } catch (MpiError e) {
      throw comm.fail(e);
    }
  }

  /** Begins {@link #mRecv(Object, int, Datatype)}. */
  public Request imRecv(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return imRecv((Object) buf, count, type);
  }

  /** Begins {@link #mRecv(Object, int, Datatype)}, on any kind of buffer. */
  public Request imRecv(@Nullable Object buf, long count, Datatype type) throws MPIException {
    Match taken = matched();
    try {
      long moved = Buffers.moved(count, taken.arrival().envelope().source());
      Object base = Buffers.writable(buf, moved, type);
      Buffers.requireShared(base);
      return start(base, Buffers.offset(buf, base), moved, type);
    } catch (MpiError e) {
      throw taken.comm().fail(e);
    }
  }

  private Request start(Object base, long offset, long count, Datatype type) throws MPIException {
    Match taken = matched();
    Envelope from = taken.arrival().envelope();
    TransferArguments posting =
        new TransferArguments(
            taken.view(), from.source(), from.tag(), base, offset, count, type.map());
    match = null;
    return new Request(
        taken.comm(), posting.receive(taken.comm().session.messages(), taken.arrival()));
  }

  private boolean probe(int source, int tag, Comm comm, boolean waits) throws MPIException {
    Communicator view = comm.open().view();
    try {
      Arrival arrival = comm.session.messages().matchedProbe(view, source, tag, waits);
      if (arrival != null) {
        match = new Match(comm, view, arrival);
      }
      return arrival != null;
    } catch (MpiError e) {
      throw comm.fail(e);
    }
  }

  private Match matched() throws MPIException {
    Match held = match;
    if (held == null) {
      MPI.check();
      throw MPI.fail(new MpiError(ErrorClass.REQUEST, "the Message is null; probe first"));
    }
    held.comm().session.check();
    return held;
  }
}
