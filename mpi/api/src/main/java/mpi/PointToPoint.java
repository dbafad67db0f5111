package mpi;

import java.nio.Buffer;
import java.util.Objects;
import org.jmca.runtime.request.TransferArguments;
import org.jmca.spi.Communicator;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.Envelope;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.SendRequest.Mode;
import org.jspecify.annotations.Nullable;

/** Messages between two ranks. Those of one sender never overtake each other. */
abstract class PointToPoint extends CommHandle {
  PointToPoint(Session session) {
    super(session);
  }

  /**
   * Sends {@code count} elements, and returns once the buffer may be reused. That can be before the
   * receive is posted, or only then.
   *
   * @param dest a rank or {@code MPI.PROC_NULL}, or it is {@code ERR_RANK}
   * @param tag not negative, or it is {@code ERR_TAG}
   * @throws MPIException also {@code ERR_COUNT} for a negative count, and {@code ERR_TYPE} for a
   *     datatype that is not committed
   */
  public void send(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    if (!sentAtOnce(buf, count, type, dest, tag)) {
      sendByRequest(Mode.STANDARD, buf, count, type, dest, tag);
    }
  }

  /** As {@link #send(Object, int, Datatype, int, int)}, for any number of elements. */
  public void send(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    if (!sentAtOnce(buf, count, type, dest, tag)) {
      sendByRequest(Mode.STANDARD, buf, count, type, dest, tag);
    }
  }

  /** Begins {@link #send(Object, int, Datatype, int, int)}. */
  public Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return iSend((Object) buf, count, type, dest, tag);
  }

  /** Begins {@link #send(Object, int, Datatype, int, int)}, on any kind of buffer. */
  public Request iSend(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    return sentAtOnce(buf, count, type, dest, tag)
        ? new Request(this, session.messages().sent())
        : iSendByRequest(Mode.STANDARD, buf, count, type, dest, tag);
  }

  /** Prepares {@link #send(Object, int, Datatype, int, int)} for many starts. */
  public Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return sendInit((Object) buf, count, type, dest, tag);
  }

  /**
   * Prepares {@link #send(Object, int, Datatype, int, int)} for many starts, on any kind of buffer.
   */
  public Prequest sendInit(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    return keepSend(Mode.STANDARD, buf, count, type, dest, tag);
  }

  /**
   * A send that returns only once a receive has matched it.
   *
   * @throws MPIException as a standard send does
   */
  public void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    sendByRequest(Mode.SYNCHRONOUS, buf, count, type, dest, tag);
  }

  /** As {@link #sSend(Object, int, Datatype, int, int)}, for any number of elements. */
  public void sSend(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    sendByRequest(Mode.SYNCHRONOUS, buf, count, type, dest, tag);
  }

  /** Begins {@link #sSend(Object, int, Datatype, int, int)}. */
  public Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return isSend((Object) buf, count, type, dest, tag);
  }

  /** Begins {@link #sSend(Object, int, Datatype, int, int)}, on any kind of buffer. */
  public Request isSend(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    return iSendByRequest(Mode.SYNCHRONOUS, buf, count, type, dest, tag);
  }

  /** Prepares {@link #sSend(Object, int, Datatype, int, int)} for many starts. */
  public Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return sSendInit((Object) buf, count, type, dest, tag);
  }

  /**
   * Prepares {@link #sSend(Object, int, Datatype, int, int)} for many starts, on any kind of
   * buffer.
   */
  public Prequest sSendInit(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    return keepSend(Mode.SYNCHRONOUS, buf, count, type, dest, tag);
  }

  /**
   * A send whose receive has been posted already, as the program promises.
   *
   * @throws MPIException as a standard send does
   */
  public void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    sendByRequest(Mode.READY, buf, count, type, dest, tag);
  }

  /** As {@link #rSend(Object, int, Datatype, int, int)}, for any number of elements. */
  public void rSend(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    sendByRequest(Mode.READY, buf, count, type, dest, tag);
  }

  /** Begins {@link #rSend(Object, int, Datatype, int, int)}. */
  public Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return irSend((Object) buf, count, type, dest, tag);
  }

  /** Begins {@link #rSend(Object, int, Datatype, int, int)}, on any kind of buffer. */
  public Request irSend(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    return iSendByRequest(Mode.READY, buf, count, type, dest, tag);
  }

  /** Prepares {@link #rSend(Object, int, Datatype, int, int)} for many starts. */
  public Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return rSendInit((Object) buf, count, type, dest, tag);
  }

  /**
   * Prepares {@link #rSend(Object, int, Datatype, int, int)} for many starts, on any kind of
   * buffer.
   */
  public Prequest rSendInit(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    return keepSend(Mode.READY, buf, count, type, dest, tag);
  }

  /**
   * A send that copies the data and returns at once.
   *
   * @throws MPIException {@code ERR_BUFFER} if the buffer of {@link MPI#attachBuffer} lacks room
   */
  public void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    bSend(buf, (long) count, type, dest, tag);
  }

  /** As {@link #bSend(Object, int, Datatype, int, int)}, for any number of elements. */
  public void bSend(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    run(comm -> sendBuffered(comm.view(), buf, count, type, dest, tag));
  }

  /** Begins {@link #bSend(Object, int, Datatype, int, int)}. */
  public Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return ibSend((Object) buf, count, type, dest, tag);
  }

  /** Begins {@link #bSend(Object, int, Datatype, int, int)}, on any kind of buffer. */
  public Request ibSend(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    return iSendByRequest(null, buf, count, type, dest, tag);
  }

  /** Prepares {@link #bSend(Object, int, Datatype, int, int)} for many starts. */
  public Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return bSendInit((Object) buf, count, type, dest, tag);
  }

  /**
   * Prepares {@link #bSend(Object, int, Datatype, int, int)} for many starts, on any kind of
   * buffer.
   */
  public Prequest bSendInit(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    return keepSend(null, buf, count, type, dest, tag);
  }

  /**
   * Waits for a message of at most {@code count} elements. A shorter one leaves the rest of the
   * buffer untouched.
   *
   * @param source a rank, {@code MPI.ANY_SOURCE} or {@code MPI.PROC_NULL}, or it is {@code
   *     ERR_RANK}
   * @param tag not negative, or {@code MPI.ANY_TAG}, or it is {@code ERR_TAG}
   * @throws MPIException {@code ERR_TRUNCATE} if the message is longer
   */
  public Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return receive(buf, count, type, source, tag);
  }

  /** As {@link #recv(Object, int, Datatype, int, int)}, for any number of elements. */
  public Status recv(@Nullable Object buf, long count, Datatype type, int source, int tag)
      throws MPIException {
    return receive(buf, count, type, source, tag);
  }

  /** Begins {@link #recv(Object, int, Datatype, int, int)}. */
  public Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return iRecv((Object) buf, count, type, source, tag);
  }

  /** Begins {@link #recv(Object, int, Datatype, int, int)}, on any kind of buffer. */
  public Request iRecv(@Nullable Object buf, long count, Datatype type, int source, int tag)
      throws MPIException {
    Communicator comm = open().view();
    try {
      ReceiveRequest request = Transfers.receiving(comm, buf, count, type, source, tag);
      request.outlastFailures(true);
      session.messages().start(request);
      return new Request(this, request);
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  /** Prepares {@link #recv(Object, int, Datatype, int, int)} for many starts. */
  public Prequest recvInit(@Nullable Buffer buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return recvInit((Object) buf, count, type, source, tag);
  }

  /**
   * Prepares {@link #recv(Object, int, Datatype, int, int)} for many starts, on any kind of buffer.
   */
  public Prequest recvInit(@Nullable Object buf, long count, Datatype type, int source, int tag)
      throws MPIException {
    TransferArguments posting =
        call(comm -> Transfers.incoming(comm.view(), buf, count, type, source, tag));
    return new Prequest(this, () -> posting.receive(session.messages()));
  }

  /**
   * A send and a receive at once, so that a ring of them cannot deadlock. The buffers may overlap.
   *
   * @throws MPIException as a send or a receive does
   */
  public Status sendRecv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag)
      throws MPIException {
    return sendRecv(
        sendbuf,
        (long) sendcount,
        sendtype,
        dest,
        sendtag,
        recvbuf,
        recvcount,
        recvtype,
        source,
        recvtag);
  }

  /**
   * A send and a receive at once, for any numbers of elements.
   *
   * @throws MPIException as a send or a receive does
   */
  public Status sendRecv(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int source,
      int recvtag)
      throws MPIException {
    Communicator comm = open().view();
    try {
      return Transfers.sendReceive(
          session.messages(),
          comm,
          sendbuf,
          sendcount,
          sendtype,
          dest,
          sendtag,
          recvbuf,
          recvcount,
          recvtype,
          source,
          recvtag);
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  /**
   * Sends {@code count} elements, and receives at most as many in their place.
   *
   * @throws MPIException as a send or a receive does
   */
  public Status sendRecvReplace(
      @Nullable Object buf,
      int count,
      Datatype type,
      int dest,
      int sendtag,
      int source,
      int recvtag)
      throws MPIException {
    return sendRecvReplace(buf, (long) count, type, dest, sendtag, source, recvtag);
  }

  /**
   * Sends any number of elements, and receives at most as many in their place.
   *
   * @throws MPIException as a send or a receive does
   */
  public Status sendRecvReplace(
      @Nullable Object buf,
      long count,
      Datatype type,
      int dest,
      int sendtag,
      int source,
      int recvtag)
      throws MPIException {
    return sendRecv(buf, count, type, dest, sendtag, buf, count, type, source, recvtag);
  }

  /**
   * Waits for a message that such a receive would get, and describes it without receiving it.
   *
   * @throws MPIException {@code ERR_RANK} or {@code ERR_TAG}, as a receive does
   */
  public Status probe(int source, int tag) throws MPIException {
    return Objects.requireNonNull(find(source, tag, true));
  }

  /** As {@link #probe}, but returns null instead of waiting. */
  public @Nullable Status iProbe(int source, int tag) throws MPIException {
    return find(source, tag, false);
  }

  /** The short path. Where it declines, the general one does the work, or finds the mistake. */
  private boolean sentAtOnce(@Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    Communicator comm = open().view();
    int bytes = type.plainBytes(buf, count, false);
    try {
      return bytes >= 0
          && buf != null
          && session.channels().send(comm, dest, tag, 0, buf, 0, bytes, TypeMap.BYTE);
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  /** This much is compiled into the caller, which then makes no status that it does not use. */
  private Status receive(@Nullable Object buf, long count, Datatype type, int source, int tag)
      throws MPIException {
    long received = receiveAtOnce(buf, count, type, source, tag);
    return received >= 0
        ? new Status(source, (int) (received >> Integer.SIZE), (int) received)
        : receiveByRequest(buf, count, type, source, tag);
  }

  private long receiveAtOnce(@Nullable Object buf, long count, Datatype type, int source, int tag)
      throws MPIException {
    Communicator comm = open().view();
    int room = type.plainBytes(buf, count, true);
    try {
      return room >= 0 && buf != null
          ? session.channels().receive(comm, source, tag, buf, 0, room)
          : -1;
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  private Status receiveByRequest(
      @Nullable Object buf, long count, Datatype type, int source, int tag) throws MPIException {
    Communicator comm = open().view();
    try {
      return Transfers.receiveByRequest(session.messages(), comm, buf, count, type, source, tag);
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  private void sendByRequest(
      Mode mode, @Nullable Object buf, long given, Datatype type, int dest, int tag)
      throws MPIException {
    Communicator comm = open().view();
    try {
      TypeMap map = type.committed();
      long count = Buffers.moved(given, dest);
      Object base = Buffers.readable(buf, count, type);
      Object lent = Transfers.lend(base, count, map);
      session.messages().send(comm, dest, tag, lent, Buffers.offset(buf, base), count, map, mode);
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  private void sendBuffered(
      Communicator comm, @Nullable Object buf, long given, Datatype type, int dest, int tag) {
    long count = Buffers.moved(given, dest);
    Object base = Buffers.readable(buf, count, type);
    MpiError error =
        session
            .rank()
            .bufferedSends()
            .send(comm, dest, tag, base, Buffers.offset(buf, base), count, type.map());
    if (error != null) {
      throw error;
    }
  }

  private Request iSendByRequest(
      @Nullable Mode mode, @Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    Communicator comm = open().view();
    try {
      return new Request(this, post(mode, Transfers.outgoing(comm, buf, count, type, dest, tag)));
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  private Prequest keepSend(
      @Nullable Mode mode, @Nullable Object buf, long count, Datatype type, int dest, int tag)
      throws MPIException {
    TransferArguments posting =
        call(comm -> Transfers.outgoing(comm.view(), buf, count, type, dest, tag));
    return new Prequest(this, () -> post(mode, posting));
  }

  /** A buffered send has no mode, as a pml never sees one. */
  private SendRequest post(@Nullable Mode mode, TransferArguments posting) {
    return mode == null
        ? posting.sendBuffered(session.rank().bufferedSends())
        : posting.send(session.messages(), mode);
  }

  private @Nullable Status find(int source, int tag, boolean waits) throws MPIException {
    Communicator comm = open().view();
    try {
      Envelope found = session.messages().probe(comm, source, tag, waits);
      return found == null ? null : Status.probed(found);
    } catch (MpiError e) {
      throw fail(e);
    }
  }
}
