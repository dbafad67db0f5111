package mpi;

import java.lang.foreign.MemorySegment;
import mpjbuf.Buffer;
import org.jmca.runtime.Rank;
import org.jmca.runtime.objects.ObjectCodec;
import org.jmca.runtime.request.Messages;
import org.jmca.spi.Communicator;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.SendRequest.Mode;
import org.jspecify.annotations.Nullable;

/** A send in any mode. */
final class Sending extends Operation {
  /** Between processes, MPJ Express sends up to so many bytes without waiting for the receive. */
  private static final long EAGER_LIMIT = 128 << 10;

  private final Mode mode;
  private final Slice data;
  private final int dest;

  Sending(Rank host, Communicator comm, Mode mode, Slice data, int dest, int tag) {
    super(host, comm, tag);
    this.mode = mode;
    this.dest = Wildcards.destination(dest);
    Messages.checkDestination(comm, this.dest, Wildcards.sendTag(tag));
    if (dest == MPI.PROC_NULL) {
      this.data = NO_DATA;
    } else if (data.isParcel() && data.buf() instanceof Buffer packed) {
      this.data = Sections.asMessage(packed);
    } else {
      this.data = data;
      data.array();
    }
  }

  /** Sends primitive data, if it can leave now and whole. */
  static boolean atOnce(
      Rank host,
      Communicator comm,
      int dest,
      int tag,
      Object array,
      long index,
      int count,
      Datatype type) {
    int sendTag = Wildcards.sendTag(tag);
    Messages.checkDestination(comm, dest, sendTag);
    long label = Label.of(type.element, tag);
    long bytes = count * type.map.size();
    return host.channels()
        .send(comm, dest, sendTag, label, array, type.bytes(index), bytes, type.map);
  }

  /** The blocking form. */
  void run() {
    start(false, true);
    await();
  }

  @Override
  void startApart() {
    start(true, true);
  }

  /**
   * @param apart whether the array may change before the send has ended
   * @param eager whether its end must not wait for the receive, where MPJ Express's would not
   */
  void start(boolean apart, boolean eager) {
    if (dest < 0 || (mode == Mode.STANDARD && !data.isParcel() && leavesAtOnce())) {
      follow(completed());
      return;
    }
    MemorySegment parcel = data.isParcel() ? parcel() : null;
    long bytes = parcel == null ? data.size() : parcel.byteSize();
    Outbox outbox = mode == Mode.BUFFERED ? Outbox.BUFFERED : eager ? eagerOutbox(bytes) : null;
    if (mode == Mode.BUFFERED) {
      Outbox.BUFFERED.awaitRoom(bytes);
    }
    SendRequest request = new SendRequest();
    int sendTag = Wildcards.sendTag(tag);
    if (parcel == null) {
      Slice sent = apart || outbox != null ? data.copy() : data;
      request.prepare(
          comm, dest, sendTag, sent.array(), sent.byteOffset(), bytes, sent.type().map, mode);
    } else {
      request.prepare(comm, dest, sendTag, parcel, 0, bytes, TypeMap.BYTE, mode);
    }
    request.sign(label());
    if (outbox == null) {
      messages().start(request);
      follow(request);
    } else {
      outbox.send(request);
      follow(completed());
    }
  }

  @Override
  Status finish() {
    Messages.checkOutcome(transfer());
    return Status.ofSend(tag);
  }

  /** The message is a copy, so it can stay on offer while its request ends. */
  @Override
  void cancel() {
    free();
    follow(completed());
  }

  private boolean leavesAtOnce() {
    return atOnce(host, comm, dest, tag, data.array(), data.offset(), data.count(), data.type());
  }

  /** A checker must see a program that relies on buffering wait. */
  private @Nullable Outbox eagerOutbox(long bytes) {
    boolean checked = host.observers().isWanted();
    return mode != Mode.SYNCHRONOUS
            && bytes <= EAGER_LIMIT
            && host.ownsJvm()
            && !checked
            && Outbox.EAGER.hasRoom(bytes)
        ? Outbox.EAGER
        : null;
  }

  private MemorySegment parcel() {
    return data.buf() instanceof Buffer packed
        ? packed.contents()
        : ObjectCodec.encode(data.objects());
  }

  private long label() {
    if (data.type().element == Element.OBJECT) {
      return Label.ofObjects(data.size(), tag);
    }
    return data.isParcel() ? Label.ofSections(tag) : Label.of(data.type().element, tag);
  }

  private static SendRequest completed() {
    SendRequest done = new SendRequest();
    done.complete();
    return done;
  }
}
