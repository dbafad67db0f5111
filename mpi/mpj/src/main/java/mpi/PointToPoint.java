package mpi;

import static mpi.MPIException.guard;
import static mpi.MPIException.guardVoid;

import java.util.Objects;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.spi.MpiError;
import org.jmca.spi.pml.Envelope;
import org.jmca.spi.pml.SendRequest.Mode;
import org.jspecify.annotations.Nullable;

/** The sends, receives and probes of a {@link Comm}. */
abstract class PointToPoint extends CommHandle {
  PointToPoint(@Nullable OpenCommunicator comm) {
    super(comm);
  }

  /** Sends, and returns when the buffer may be used again. */
  public void Send(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    try {
      if (!Slice.isParcel(buf, datatype) && dest >= 0) {
        Object array = Buffers.holding(buf, offset, count, datatype);
        if (Sending.atOnce(MPI.host(), view(), dest, tag, array, offset, count, datatype)) {
          return;
        }
      }
      sending(Mode.STANDARD, buf, offset, count, datatype, dest, tag).run();
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }

  /** Receives at most {@code count} items. */
  public Status Recv(
      @Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
      throws MPIException {
    if (Slice.isParcel(buf, datatype) || source == MPI.PROC_NULL) {
      return Irecv(buf, offset, count, datatype, source, tag).Wait();
    }
    try {
      int room = Buffers.room(buf, offset, count, datatype);
      Object array = Buffers.holding(buf, offset, room, datatype);
      Status status =
          Receiving.into(MPI.host(), view(), source, tag, array, offset, room, datatype);
      FreedReceives.deliver();
      return status.requireTag(tag).received(datatype, count);
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }

  /** Sends, and returns once a receive has matched. */
  public void Ssend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    guardVoid(sending(Mode.SYNCHRONOUS, buf, offset, count, datatype, dest, tag)::run);
  }

  /**
   * Sends a copy. It waits only while earlier copies fill the room of {@link MPI#Buffer_attach}.
   */
  public void Bsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    guardVoid(sending(Mode.BUFFERED, buf, offset, count, datatype, dest, tag)::run);
  }

  /** Sends to a receive that has been posted. */
  public void Rsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    guardVoid(sending(Mode.READY, buf, offset, count, datatype, dest, tag)::run);
  }

  /** Begins a {@link #Send}. */
  public Request Isend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return start(sending(Mode.STANDARD, buf, offset, count, datatype, dest, tag));
  }

  /** Begins a {@link #Ssend}. */
  public Request Issend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return start(sending(Mode.SYNCHRONOUS, buf, offset, count, datatype, dest, tag));
  }

  /** Begins a {@link #Bsend}. */
  public Request Ibsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return start(sending(Mode.BUFFERED, buf, offset, count, datatype, dest, tag));
  }

  /** Begins a {@link #Rsend}. */
  public Request Irsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return start(sending(Mode.READY, buf, offset, count, datatype, dest, tag));
  }

  /** Begins a {@link #Recv}. */
  public Request Irecv(
      @Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
      throws MPIException {
    return start(receiving(buf, offset, count, datatype, source, tag));
  }

  /** A persistent {@link #Send}. */
  public Prequest Send_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Prequest(() -> sending(Mode.STANDARD, buf, offset, count, datatype, dest, tag));
  }

  /** A persistent {@link #Ssend}. */
  public Prequest Ssend_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Prequest(() -> sending(Mode.SYNCHRONOUS, buf, offset, count, datatype, dest, tag));
  }

  /** A persistent {@link #Bsend}. */
  public Prequest Bsend_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Prequest(() -> sending(Mode.BUFFERED, buf, offset, count, datatype, dest, tag));
  }

  /** A persistent {@link #Rsend}. */
  public Prequest Rsend_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Prequest(() -> sending(Mode.READY, buf, offset, count, datatype, dest, tag));
  }

  /** A persistent {@link #Recv}. */
  public Prequest Recv_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
      throws MPIException {
    return new Prequest(() -> receiving(buf, offset, count, datatype, source, tag));
  }

  /** Sends and receives at once, so that ranks in a ring do not wait for each other. */
  public Status Sendrecv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag)
      throws MPIException {
    Slice out = new Slice(sendbuf, sendoffset, sendcount, sendtype);
    Slice in = new Slice(recvbuf, recvoffset, recvcount, recvtype);
    return guard(
        () -> {
          Receiving receive = new Receiving(MPI.host(), view(), in, source, recvtag);
          Sending send = new Sending(MPI.host(), view(), Mode.STANDARD, out, dest, sendtag);
          send.start(dest != MPI.PROC_NULL && out.overlaps(in), false);
          try {
            receive.start(false);
            return receive.await();
          } finally {
            send.await();
          }
        });
  }

  /** As {@link #Sendrecv}, with one buffer. */
  public Status Sendrecv_replace(
      @Nullable Object buf,
      int offset,
      int count,
      Datatype datatype,
      int dest,
      int sendtag,
      int source,
      int recvtag)
      throws MPIException {
    return Sendrecv(
        buf, offset, count, datatype, dest, sendtag, buf, offset, count, datatype, source, recvtag);
  }

  /** Waits for a message that such a receive would get, and leaves it there. */
  public Status Probe(int source, int tag) throws MPIException {
    return Objects.requireNonNull(probe(source, tag, true));
  }

  /** As {@link #Probe}, but null if it would wait. */
  public @Nullable Status Iprobe(int source, int tag) throws MPIException {
    return probe(source, tag, false);
  }

  private @Nullable Status probe(int source, int tag, boolean waits) {
    try {
      Envelope found =
          MPI.host().messages().probe(view(), Wildcards.source(source), Wildcards.tag(tag), waits);
      FreedReceives.deliver();
      return found == null
          ? null
          : new Status(found.source(), found.tag(), found.bytes(), found.signature())
              .requireTag(tag);
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }

  private static Request start(Operation operation) {
    Request request = new Request(false);
    request.begin(operation);
    return request;
  }

  private Sending sending(
      Mode mode, @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    try {
      return new Sending(MPI.host(), view(), mode, new Slice(buf, offset, count, type), dest, tag);
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }

  private Receiving receiving(
      @Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
    try {
      return new Receiving(MPI.host(), view(), new Slice(buf, offset, count, type), source, tag);
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }
}
