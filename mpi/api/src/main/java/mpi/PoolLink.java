package mpi;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.comm.Recovery;
import org.jmca.runtime.objects.ObjectCodec;
import org.jmca.runtime.objects.ObjectTransfers;
import org.jmca.runtime.request.Messages;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * The messages of a pool, on a communicator of its own. The tag says the direction, and the
 * signature holds the kind, an id and a number. No send waits, so a thread may send under a
 * monitor.
 */
final class PoolLink {
  enum Kind {
    /** To a worker: the function with this id. */
    DEFINE,
    /** To a worker: no more batches of the function with this id will come. */
    FORGET,
    /**
     * To a worker: an array of inputs for the function whose id is the number. With 0, they are
     * tasks themselves.
     */
    BATCH,
    /** To a worker: as BATCH, for a task that a worker has died with. It gets BEGUN. */
    TRIAL,
    /** To a worker: start no more of the batch, and interrupt it if the number is 1. */
    CANCEL,
    /** To a worker: all batches are done. */
    STOP,
    /** From a worker: it was still alive when it got this TRIAL. */
    BEGUN,
    /** From a worker: the batch is slow, so it will run only this number of its tasks. */
    KEPT,
    /**
     * From a worker: the batch's results, which took this number of microseconds. With none, it has
     * not begun.
     */
    DONE,
    /** From a worker: its last message. With the number 1, it has failed. */
    STOPPED
  }

  record Note(Kind kind, int rank, int id, int number, MemorySegment bytes) {}

  /** The highest bits of a signature mean something to collectives. */
  static final int HIGHEST_NUMBER = (1 << 30) - 1;

  static final int HIGHEST_ID = (1 << 28) - 1;

  private static final Kind[] KINDS = Kind.values();
  private static final MemorySegment NOTHING = MemorySegment.ofArray(new byte[0]);

  final List<ClassLoader> loaders;
  private final Session session;
  private final OpenCommunicator open;
  private final Communicator comm;
  private final Members given;

  PoolLink(Intracomm given, Intracomm own, List<ClassLoader> loaders) throws MPIException {
    this.given = given.open().view().local();
    this.open = own.open();
    this.session = own.session;
    this.comm = open.view();
    this.loaders = loaders;
  }

  int rank() {
    return comm.rank();
  }

  /** What the program calls a rank of the pool, which lacks those that had died before. */
  int shownRank(int rank) {
    return given.rankOf(comm.local().peer(rank));
  }

  /** Lets {@link #receive} go on, and returns the ranks that have died so far. */
  int[] acknowledgeDeaths() {
    Members dead = Recovery.failed(open);
    int _ = Recovery.acknowledge(open, dead.size());
    return dead.stream().map(comm.local()::rankOf).toArray();
  }

  void send(Kind kind, int rank, int id, int number) {
    send(kind, rank, id, number, NOTHING);
  }

  void send(Kind kind, int rank, int id, int number, MemorySegment bytes) {
    var _ = start(kind, rank, id, number, bytes);
  }

  /** Returns once it has left. */
  void sendNow(Kind kind, int rank, int id) {
    session.messages().await(start(kind, rank, id, 0, NOTHING));
  }

  /** From one thread for each direction. A lone rank is at both ends. */
  Note receive(boolean asWorker) {
    ReceiveRequest request = new ReceiveRequest();
    request.prepareAllocating(comm, asWorker ? 0 : MPI.ANY_SOURCE, asWorker ? 0 : 1);
    session.messages().start(request);
    session.messages().await(request);
    MpiError error = request.error();
    if (asWorker && error != null && error.errorClass() == ErrorClass.PROC_FAILED) {
      throw new MpiError(ErrorClass.PROC_FAILED, "the pool has ended, as its rank 0 has died");
    }
    Messages.checkOutcome(request);
    long signature = request.matchedSignature();
    return new Note(
        KINDS[(int) signature & 15],
        request.matchedSource(),
        (int) signature >>> 4,
        (int) (signature >>> Integer.SIZE),
        ObjectTransfers.contents(request));
  }

  @Nullable Object decode(MemorySegment bytes) {
    return ObjectCodec.decode(bytes, loaders);
  }

  private SendRequest start(Kind kind, int rank, int id, int number, MemorySegment bytes) {
    long signature = (long) number << Integer.SIZE | (long) id << 4 | kind.ordinal();
    return session
        .messages()
        .startSigned(comm, rank, kind.compareTo(Kind.STOP) <= 0 ? 0 : 1, signature, bytes);
  }
}
