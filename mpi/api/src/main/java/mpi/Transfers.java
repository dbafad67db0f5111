package mpi;

import java.lang.foreign.MemorySegment;
import org.jmca.runtime.request.ConfinedSegments;
import org.jmca.runtime.request.Messages;
import org.jmca.runtime.request.SendBuffers;
import org.jmca.runtime.request.TransferArguments;
import org.jmca.spi.Communicator;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.datatype.UserBuffers;
import org.jmca.spi.pml.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/** Translates the buffer arguments of point-to-point calls. */
final class Transfers {
  private Transfers() {}

  /** The memory that a blocking call works on, in place of a base that may be confined. */
  static Object lend(Object base, long count, TypeMap type) {
    return UserBuffers.isConfined(base)
        ? ConfinedSegments.lend(base, ConfinedSegments.end(count, type))
        : base;
  }

  /** Ends a {@link #lend} for a receive. */
  static void takeBack(Object base, Object lent) {
    if (lent != base) {
      ConfinedSegments.takeBack(base, lent);
    }
  }

  /** A blocking receive into any kind of buffer. */
  static Status receiveByRequest(
      Messages messages,
      Communicator comm,
      @Nullable Object buf,
      long given,
      Datatype type,
      int source,
      int tag) {
    TypeMap map = type.committed();
    long count = Buffers.moved(given, source);
    Object base = Buffers.writable(buf, count, type);
    Object lent = lend(base, count, map);
    long offset = Buffers.offset(buf, base);
    Status status = messages.receive(comm, source, tag, lent, offset, count, map, Status.RECEIPT);
    takeBack(base, lent);
    return status;
  }

  /** The checked arguments of a send that outlives its call. */
  static TransferArguments outgoing(
      Communicator comm, @Nullable Object buf, long given, Datatype type, int dest, int tag) {
    long count = Buffers.moved(given, dest);
    Object base = Buffers.readable(buf, count, type);
    Buffers.requireShared(base);
    Messages.checkDestination(comm, dest, tag);
    return new TransferArguments(
        comm, dest, tag, base, Buffers.offset(buf, base), count, type.map());
  }

  /** The checked arguments of a receive that outlives its call. */
  static TransferArguments incoming(
      Communicator comm, @Nullable Object buf, long given, Datatype type, int source, int tag) {
    long count = Buffers.moved(given, source);
    Object base = Buffers.writable(buf, count, type);
    Buffers.requireShared(base);
    Messages.checkSource(comm, source, tag);
    return new TransferArguments(
        comm, source, tag, base, Buffers.offset(buf, base), count, type.map());
  }

  /** The same, as a request that has yet to start. */
  static ReceiveRequest receiving(
      Communicator comm, @Nullable Object buf, long count, Datatype type, int source, int tag) {
    int room = buf != null && buf.getClass().isArray() ? type.plainBytes(buf, count, true) : -1;
    if (buf == null || room < 0) {
      return incoming(comm, buf, count, type, source, tag).prepareReceive();
    }
    ReceiveRequest request = new ReceiveRequest();
    request.prepare(comm, source, tag, buf, 0, room, type.map());
    return request;
  }

  static Status sendReceive(
      Messages messages,
      Communicator comm,
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int source,
      int recvtag) {
    TypeMap outType = sendtype.committed();
    TypeMap inType = recvtype.committed();
    long outCount = Buffers.moved(sendcount, dest);
    long inCount = Buffers.moved(recvcount, source);
    Object out = Buffers.readable(sendbuf, outCount, sendtype);
    Object in = Buffers.writable(recvbuf, inCount, recvtype);
    long outOffset = Buffers.offset(sendbuf, out);
    long inOffset = Buffers.offset(recvbuf, in);
    if (dest != MPI.PROC_NULL
        && source != MPI.PROC_NULL
        && SendBuffers.overlap(out, outOffset, outCount, outType, in, inOffset, inCount, inType)) {
      MemorySegment copy = SendBuffers.pack(out, outOffset, outCount, outType);
      out = copy;
      outOffset = 0;
      outType = SendBuffers.packedType(outType);
      outCount = copy.byteSize() / outType.size();
    }
    Object lent = lend(in, inCount, inType);
    Status status =
        messages.sendReceive(
            comm,
            dest,
            sendtag,
            lend(out, outCount, outType),
            outOffset,
            outCount,
            outType,
            source,
            recvtag,
            lent,
            inOffset,
            inCount,
            inType,
            Status.RECEIPT);
    takeBack(in, lent);
    return status;
  }
}
