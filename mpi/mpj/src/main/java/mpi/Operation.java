package mpi;

import java.lang.foreign.MemorySegment;
import org.jmca.runtime.Messages;
import org.jmca.runtime.Observation;
import org.jmca.runtime.Rank;
import org.jmca.runtime.objects.Parcels;
import org.jmca.runtime.request.Posting;
import org.jmca.spi.Communicator;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.ProgramObserver;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.SendRequest.Mode;
import org.jmca.spi.pml.Transfer;

/** A checked send or receive that outlives its call, and can be started any number of times. */
final class Operation {
  /** Which it is. */
  enum Kind {
    SEND,
    SYNCHRONOUS_SEND,
    BUFFERED_SEND,
    READY_SEND,
    RECEIVE
  }

  /** Longer data would strain the heap if it were copied. */
  private static final long MOST_COPIED = 64 << 20;

  private final Rank host;
  private final Communicator comm;
  private final Kind kind;
  private final Slice data;
  private final int partner;
  private final int tag;
  private boolean copies;

  Operation(Rank host, Communicator comm, Kind kind, Slice data, int partner, int tag) {
    this.host = host;
    this.comm = comm;
    this.kind = kind;
    boolean receives = kind == Kind.RECEIVE;
    this.partner = receives ? Wildcards.source(partner) : Wildcards.destination(partner);
    this.tag = receives ? Wildcards.tag(tag) : tag;
    if (receives) {
      Messages.checkSource(comm, this.partner, this.tag);
    } else {
      Messages.checkDestination(comm, this.partner, this.tag);
    }
    if (partner == MPI.PROC_NULL) {
      this.data = new Slice(null, 0, 0, MPI.BYTE);
    } else if (data.buf() instanceof mpjbuf.Buffer && data.isParcel()) {
      this.data = data;
    } else {
      this.data = receives ? data.room() : data;
      this.data.array();
    }
  }

  Messages messages() {
    return host.messages();
  }

  ProgramObserver observer() {
    return host.view().observation();
  }

  /**
   * Starts it for a request. MPJ Express reads a send's array at the start and fills a receive's in
   * the wait, so programs use them in between. A checker must see that, and gets the arrays.
   */
  Transfer startApart() {
    boolean checked = observer() instanceof Observation observation && observation.isWanted();
    copies = !checked && data.size() > 0 && data.size() <= MOST_COPIED;
    return start();
  }

  Transfer start() {
    if (kind == Kind.RECEIVE) {
      return receive();
    }
    Mode mode =
        switch (kind) {
          case SYNCHRONOUS_SEND -> Mode.SYNCHRONOUS;
          case BUFFERED_SEND -> Mode.BUFFERED;
          case READY_SEND -> Mode.READY;
          default -> Mode.STANDARD;
        };
    if (!data.isParcel()) {
      return kind == Kind.BUFFERED_SEND
          ? posting(data).sendBuffered(host.bufferedSends())
          : posting(copies ? data.copy() : data).send(messages(), mode);
    }
    MemorySegment copy = data.wrap();
    SendRequest sent =
        new Posting(comm, partner, tag, copy, 0, copy.byteSize(), TypeMap.BYTE)
            .send(messages(), mode);
    if (kind != Kind.BUFFERED_SEND) {
      return sent;
    }
    // A program cannot know the size of its objects, so their copy takes no attached room.
    SendRequest done = new SendRequest();
    done.complete();
    return done;
  }

  /** Ends a transfer that has completed. Objects are decoded here, in the program's thread. */
  Status finish(Transfer transfer) {
    Messages.checkOutcome(transfer);
    if (transfer.isCancelled()) {
      return Status.ofCancelled();
    }
    if (!(transfer instanceof ReceiveRequest got)) {
      return new Status();
    }
    if (data.isParcel()) {
      data.unwrap(Parcels.contents(got));
    } else if (copies) {
      data.store(Parcels.contents(got), got.matchedSource(), got.matchedTag());
    }
    return new Status(got.matchedSource(), got.matchedTag(), got.end()).counted(data.type());
  }

  Status await(Transfer transfer) {
    messages().await(transfer);
    return finish(transfer);
  }

  private Transfer receive() {
    if (!data.isParcel() && !copies) {
      return posting(data).receive(messages());
    }
    ReceiveRequest request = new ReceiveRequest();
    request.prepareAllocating(comm, partner, tag);
    messages().start(request);
    return request;
  }

  private Posting posting(Slice moved) {
    return new Posting(
        comm, partner, tag, moved.array(), moved.byteOffset(), moved.count(), moved.type().map);
  }
}
