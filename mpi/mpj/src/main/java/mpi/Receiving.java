package mpi;

import java.lang.foreign.MemorySegment;
import mpjbuf.Buffer;
import org.jmca.runtime.Rank;
import org.jmca.runtime.objects.ObjectTransfers;
import org.jmca.runtime.request.Messages;
import org.jmca.spi.Communicator;
import org.jmca.spi.datatype.UserBuffers;
import org.jmca.spi.pml.ReceiveRequest;

/** A receive. */
final class Receiving extends Operation {
  private final ReceiveRequest request = new ReceiveRequest();
  private final Slice data;
  private final int count;
  private final int source;
  private boolean allocates;

  Receiving(Rank host, Communicator comm, Slice data, int source, int tag) {
    super(host, comm, tag);
    this.source = Wildcards.source(source);
    this.count = data.count();
    Messages.checkSource(comm, this.source, Wildcards.tag(tag));
    if (source == MPI.PROC_NULL) {
      this.data = NO_DATA;
    } else if (data.isParcel() && data.buf() instanceof Buffer) {
      this.data = data;
    } else {
      this.data = data.room();
      this.data.array();
    }
  }

  /** Receives primitive data into an array that has room for {@code count} items. */
  static Status into(
      Rank host,
      Communicator comm,
      int source,
      int tag,
      Object array,
      long index,
      int count,
      Datatype type) {
    int from = Wildcards.source(source);
    int wanted = Wildcards.tag(tag);
    long offset = type.bytes(index);
    int room = UserBuffers.plainBytes(array, count, type.map, true);
    Status status =
        room < 0
            ? null
            : host.channels().receive(comm, from, wanted, array, offset, room, Status.RECEIPT);
    return status != null
        ? status
        : host.messages()
            .receive(comm, from, wanted, array, offset, count, type.map, Status.RECEIPT);
  }

  @Override
  void startApart() {
    start(true);
  }

  /**
   * @param apart whether the array must stay as it is until {@link #finish}
   */
  void start(boolean apart) {
    allocates = data.isParcel() || (apart && data.size() > 0);
    int wanted = Wildcards.tag(tag);
    if (allocates) {
      request.prepareAllocating(comm, source, wanted);
    } else {
      request.prepare(
          comm, source, wanted, data.array(), data.byteOffset(), data.size(), data.type().map);
    }
    messages().start(request);
    follow(request);
  }

  /** Objects are decoded here, so for them it must run in the program's thread. */
  @Override
  Status finish() {
    Messages.checkOutcome(request);
    if (request.isCancelled()) {
      return Status.ofCancelled();
    }
    Status status =
        new Status(
                request.matchedSource(),
                request.matchedTag(),
                request.end(),
                request.matchedSignature())
            .requireTag(tag);
    if (data.buf() instanceof Buffer packed) {
      Sections.receive(ObjectTransfers.contents(request), request.matchedSignature(), packed);
      return status;
    }
    status.received(data.type(), count);
    if (allocates) {
      MemorySegment message = ObjectTransfers.contents(request);
      if (!data.isParcel()) {
        data.store(message, status.source, "with tag " + status.tag);
      } else if (message.byteSize() > 0) {
        data.decode(message);
      }
    }
    return status;
  }

  @Override
  void cancel() {
    // A message that has arrived, and only waits to be polled, is still delivered.
    if (!messages().test(request)) {
      messages().cancel(request);
    }
  }

  @Override
  void free() {
    super.free();
    FreedReceives.add(this, data.isParcel());
  }
}
