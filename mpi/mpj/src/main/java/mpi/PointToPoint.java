package mpi;

import static mpi.MPIException.guard;

import java.util.Objects;
import mpi.Operation.Kind;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.spi.MpiError;
import org.jmca.spi.pml.Envelope;
import org.jmca.spi.pml.SendRequest.Mode;
import org.jmca.spi.pml.Transfer;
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
    if (Slice.isParcel(buf, datatype) || dest < 0) {
      start(Kind.SEND, buf, offset, count, datatype, dest, tag).Wait();
      return;
    }
    try {
      Object array = Buffers.holding(buf, offset, count, datatype);
      MPI.host()
          .messages()
          .send(
              view(), dest, tag, array, datatype.bytes(offset), count, datatype.map, Mode.STANDARD);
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
      return MPI.host()
          .messages()
          .receive(
              view(),
              Wildcards.source(source),
              Wildcards.tag(tag),
              array,
              datatype.bytes(offset),
              room,
              datatype.map,
              Status.RECEIPT)
          .counted(datatype);
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }

  /** Sends, and returns once a receive has matched. */
  public void Ssend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    Issend(buf, offset, count, datatype, dest, tag).Wait();
  }

  /** Sends a copy, for which {@link MPI#Buffer_attach} has made room, and returns at once. */
  public void Bsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    Ibsend(buf, offset, count, datatype, dest, tag).Wait();
  }

  /** Sends to a receive that has been posted. */
  public void Rsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    Irsend(buf, offset, count, datatype, dest, tag).Wait();
  }

  /** Begins a {@link #Send}. */
  public Request Isend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return start(Kind.SEND, buf, offset, count, datatype, dest, tag);
  }

  /** Begins a {@link #Ssend}. */
  public Request Issend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return start(Kind.SYNCHRONOUS_SEND, buf, offset, count, datatype, dest, tag);
  }

  /** Begins a {@link #Bsend}. */
  public Request Ibsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return start(Kind.BUFFERED_SEND, buf, offset, count, datatype, dest, tag);
  }

  /** Begins a {@link #Rsend}. */
  public Request Irsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return start(Kind.READY_SEND, buf, offset, count, datatype, dest, tag);
  }

  /** Begins a {@link #Recv}. */
  public Request Irecv(
      @Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
      throws MPIException {
    return start(Kind.RECEIVE, buf, offset, count, datatype, source, tag);
  }

  /** A persistent {@link #Send}. */
  public Prequest Send_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Prequest(operation(Kind.SEND, new Slice(buf, offset, count, datatype), dest, tag));
  }

  /** A persistent {@link #Ssend}. */
  public Prequest Ssend_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Prequest(
        operation(Kind.SYNCHRONOUS_SEND, new Slice(buf, offset, count, datatype), dest, tag));
  }

  /** A persistent {@link #Bsend}. */
  public Prequest Bsend_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Prequest(
        operation(Kind.BUFFERED_SEND, new Slice(buf, offset, count, datatype), dest, tag));
  }

  /** A persistent {@link #Rsend}. */
  public Prequest Rsend_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Prequest(
        operation(Kind.READY_SEND, new Slice(buf, offset, count, datatype), dest, tag));
  }

  /** A persistent {@link #Recv}. */
  public Prequest Recv_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
      throws MPIException {
    return new Prequest(
        operation(Kind.RECEIVE, new Slice(buf, offset, count, datatype), source, tag));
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
          Operation receive = operation(Kind.RECEIVE, in, source, recvtag);
          Operation send =
              operation(
                  Kind.SEND,
                  dest != MPI.PROC_NULL && out.overlaps(in) ? out.copy() : out,
                  dest,
                  sendtag);
          Transfer sent = send.start();
          try {
            return receive.await(receive.start());
          } finally {
            send.await(sent);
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
      return found == null ? null : new Status(found.source(), found.tag(), found.bytes());
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }

  private Request start(
      Kind kind, @Nullable Object buf, int offset, int count, Datatype type, int partner, int tag) {
    Request request =
        new Request(operation(kind, new Slice(buf, offset, count, type), partner, tag));
    request.begin();
    return request;
  }

  private Operation operation(Kind kind, Slice data, int partner, int tag) {
    try {
      return new Operation(MPI.host(), view(), kind, data, partner, tag);
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }
}
