package mpi;

import static mpi.WholeBuffers.type;
import static mpi.WholeBuffers.typeFor;

import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * Calls that take the count and the datatype from the buffer: all of its elements, as their own
 * type. Buffers of one call that differ in type are {@code ERR_TYPE}, and lengths that do not go
 * together are {@code ERR_COUNT}.
 */
abstract class ShortForms extends NeighbourCollectives {
  /**
   * A number and its result. Collectives on one communicator take turns, so these spare each its
   * garbage.
   */
  private static final class Numbers {
    final double[][] doubles = new double[2][1];
    final long[][] longs = new long[2][1];
    final int[][] ints = new int[2][1];
  }

  private @Nullable Numbers numbers;

  ShortForms(Session session) {
    super(session);
  }

  /** Sends all of a buffer, as its own datatype. */
  public void send(Object buf, int dest, int tag) throws MPIException {
    super.send(buf, messageCount(buf), type(buf), dest, tag);
  }

  /** Begins {@link #send(Object, int, int)}. */
  public Request iSend(Object buf, int dest, int tag) throws MPIException {
    return super.iSend(buf, messageCount(buf), type(buf), dest, tag);
  }

  /** Prepares {@link #send(Object, int, int)} for many starts. */
  public Prequest sendInit(Object buf, int dest, int tag) throws MPIException {
    return super.sendInit(buf, messageCount(buf), type(buf), dest, tag);
  }

  /** As {@link #send(Object, int, int)}, and returns only once a receive has matched it. */
  public void sSend(Object buf, int dest, int tag) throws MPIException {
    super.sSend(buf, messageCount(buf), type(buf), dest, tag);
  }

  /** Begins {@link #sSend(Object, int, int)}. */
  public Request isSend(Object buf, int dest, int tag) throws MPIException {
    return super.isSend(buf, messageCount(buf), type(buf), dest, tag);
  }

  /** As {@link #send(Object, int, int)}, through the attached buffer. */
  public void bSend(Object buf, int dest, int tag) throws MPIException {
    super.bSend(buf, messageCount(buf), type(buf), dest, tag);
  }

  /** Begins {@link #bSend(Object, int, int)}. */
  public Request ibSend(Object buf, int dest, int tag) throws MPIException {
    return super.ibSend(buf, messageCount(buf), type(buf), dest, tag);
  }

  /** As {@link #send(Object, int, int)}, to a receive that has been posted. */
  public void rSend(Object buf, int dest, int tag) throws MPIException {
    super.rSend(buf, messageCount(buf), type(buf), dest, tag);
  }

  /** Begins {@link #rSend(Object, int, int)}. */
  public Request irSend(Object buf, int dest, int tag) throws MPIException {
    return super.irSend(buf, messageCount(buf), type(buf), dest, tag);
  }

  /** Receives at most as much as the buffer holds, as its own datatype. */
  public Status recv(Object buf, int source, int tag) throws MPIException {
    return super.recv(buf, messageCount(buf), type(buf), source, tag);
  }

  /** Begins {@link #recv(Object, int, int)}. */
  public Request iRecv(Object buf, int source, int tag) throws MPIException {
    return super.iRecv(buf, messageCount(buf), type(buf), source, tag);
  }

  /** Prepares {@link #recv(Object, int, int)} for many starts. */
  public Prequest recvInit(Object buf, int source, int tag) throws MPIException {
    return super.recvInit(buf, messageCount(buf), type(buf), source, tag);
  }

  /** Sends all of one buffer and receives into another, at once. */
  public Status sendRecv(
      Object sendbuf, int dest, int sendtag, Object recvbuf, int source, int recvtag)
      throws MPIException {
    return super.sendRecv(
        sendbuf,
        messageCount(sendbuf),
        type(sendbuf),
        dest,
        sendtag,
        recvbuf,
        messageCount(recvbuf),
        type(recvbuf),
        source,
        recvtag);
  }

  /** Sends all of a buffer, and receives in its place. */
  public Status sendRecvReplace(Object buf, int dest, int sendtag, int source, int recvtag)
      throws MPIException {
    return super.sendRecvReplace(buf, messageCount(buf), type(buf), dest, sendtag, source, recvtag);
  }

  /** Copies the root's buffer into those of the others, which are as long. */
  public void bcast(@Nullable Object buf, int root) throws MPIException {
    super.bcast(buf, count(buf), type(buf), root);
  }

  /** Begins {@link #bcast(Object, int)}. */
  public Request iBcast(@Nullable Object buf, int root) throws MPIException {
    return super.iBcast(buf, count(buf), type(buf), root);
  }

  /** Combines all ranks' buffers in the root's. */
  public void reduce(@Nullable Object buf, Op op, int root) throws MPIException {
    super.reduce(buf, count(buf), typeFor(op, buf), op, root);
  }

  /** Begins {@link #reduce(Object, Op, int)}. */
  public Request iReduce(@Nullable Object buf, Op op, int root) throws MPIException {
    return super.iReduce(buf, count(buf), typeFor(op, buf), op, root);
  }

  /** Combines all ranks' buffers in another of the root's, which is as long. */
  public void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, Op op, int root)
      throws MPIException {
    super.reduce(
        sendbuf,
        recvbuf,
        isRoot(root) ? block(recvbuf, 1, sendbuf) : count(sendbuf),
        typeFor(op, sendbuf == null ? recvbuf : sendbuf),
        op,
        root);
  }

  /** Begins {@link #reduce(Object, Object, Op, int)}. */
  public Request iReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, Op op, int root)
      throws MPIException {
    return super.iReduce(
        sendbuf,
        recvbuf,
        isRoot(root) ? block(recvbuf, 1, sendbuf) : count(sendbuf),
        typeFor(op, sendbuf == null ? recvbuf : sendbuf),
        op,
        root);
  }

  /** Replaces each rank's buffer with the combination of all. */
  public void allReduce(Object buf, Op op) throws MPIException {
    super.allReduce(buf, messageCount(buf), typeFor(op, buf), op);
  }

  /** Begins {@link #allReduce(Object, Op)}. */
  public Request iAllReduce(Object buf, Op op) throws MPIException {
    return super.iAllReduce(buf, messageCount(buf), typeFor(op, buf), op);
  }

  /** Combines all ranks' buffers in another of each, which is as long. */
  public void allReduce(Object sendbuf, Object recvbuf, Op op) throws MPIException {
    super.allReduce(sendbuf, recvbuf, block(recvbuf, 1, sendbuf), typeFor(op, recvbuf), op);
  }

  /** Begins {@link #allReduce(Object, Object, Op)}. */
  public Request iAllReduce(Object sendbuf, Object recvbuf, Op op) throws MPIException {
    return super.iAllReduce(sendbuf, recvbuf, block(recvbuf, 1, sendbuf), typeFor(op, recvbuf), op);
  }

  /** Returns the combination of all ranks' numbers. */
  public double allReduce(double value, Op op) throws MPIException {
    double[][] both = numbers().doubles;
    both[0][0] = value;
    super.allReduce(both[0], both[1], 1L, MPI.DOUBLE, op);
    return both[1][0];
  }

  /** Returns the combination of all ranks' numbers. */
  public long allReduce(long value, Op op) throws MPIException {
    long[][] both = numbers().longs;
    both[0][0] = value;
    super.allReduce(both[0], both[1], 1L, MPI.LONG, op);
    return both[1][0];
  }

  /** Returns the combination of all ranks' numbers. */
  public int allReduce(int value, Op op) throws MPIException {
    int[][] both = numbers().ints;
    both[0][0] = value;
    super.allReduce(both[0], both[1], 1L, MPI.INT, op);
    return both[1][0];
  }

  /**
   * Puts each rank's buffer in the root's second one, which they fill. Elsewhere that may be null.
   */
  public void gather(@Nullable Object sendbuf, @Nullable Object recvbuf, int root)
      throws MPIException {
    super.gather(
        sendbuf,
        count(sendbuf),
        type(sendbuf),
        recvbuf,
        isRoot(root) ? blockOfEach(recvbuf, sendbuf) : 0,
        type(recvbuf),
        root);
  }

  /** Begins {@link #gather(Object, Object, int)}. */
  public Request iGather(@Nullable Object sendbuf, @Nullable Object recvbuf, int root)
      throws MPIException {
    return super.iGather(
        sendbuf,
        count(sendbuf),
        type(sendbuf),
        recvbuf,
        isRoot(root) ? blockOfEach(recvbuf, sendbuf) : 0,
        type(recvbuf),
        root);
  }

  /**
   * Deals the root's first buffer out to the second ones of all. Elsewhere the first may be null.
   */
  public void scatter(@Nullable Object sendbuf, @Nullable Object recvbuf, int root)
      throws MPIException {
    super.scatter(
        sendbuf,
        isRoot(root) ? blockOfEach(sendbuf, recvbuf) : 0,
        type(sendbuf),
        recvbuf,
        count(recvbuf),
        type(recvbuf),
        root);
  }

  /** Begins {@link #scatter(Object, Object, int)}. */
  public Request iScatter(@Nullable Object sendbuf, @Nullable Object recvbuf, int root)
      throws MPIException {
    return super.iScatter(
        sendbuf,
        isRoot(root) ? blockOfEach(sendbuf, recvbuf) : 0,
        type(sendbuf),
        recvbuf,
        count(recvbuf),
        type(recvbuf),
        root);
  }

  /** Puts each rank's buffer in the second ones of all, which they fill. */
  public void allGather(Object sendbuf, Object recvbuf) throws MPIException {
    super.allGather(
        sendbuf,
        messageCount(sendbuf),
        type(sendbuf),
        recvbuf,
        blockOfEach(recvbuf, sendbuf),
        type(recvbuf));
  }

  /** Begins {@link #allGather(Object, Object)}. */
  public Request iAllGather(Object sendbuf, Object recvbuf) throws MPIException {
    return super.iAllGather(
        sendbuf,
        messageCount(sendbuf),
        type(sendbuf),
        recvbuf,
        blockOfEach(recvbuf, sendbuf),
        type(recvbuf));
  }

  /** Sends an equal part of the first buffer to each rank, and fills the second with theirs. */
  public void allToAll(Object sendbuf, Object recvbuf) throws MPIException {
    super.allToAll(
        sendbuf,
        blockOfEach(sendbuf, null),
        type(sendbuf),
        recvbuf,
        blockLike(recvbuf, sendbuf),
        type(recvbuf));
  }

  /** Begins {@link #allToAll(Object, Object)}. */
  public Request iAllToAll(Object sendbuf, Object recvbuf) throws MPIException {
    return super.iAllToAll(
        sendbuf,
        blockOfEach(sendbuf, null),
        type(sendbuf),
        recvbuf,
        blockLike(recvbuf, sendbuf),
        type(recvbuf));
  }

  /** For a buffer that must be there. */
  final long messageCount(@Nullable Object buf) throws MPIException {
    if (buf == null) {
      throw fail(new MpiError(ErrorClass.BUFFER, "the buffer is null"));
    }
    return count(buf);
  }

  private Numbers numbers() {
    Numbers known = numbers;
    if (known == null) {
      known = new Numbers();
      numbers = known;
    }
    return known;
  }

  private long count(@Nullable Object buf) throws MPIException {
    try {
      return WholeBuffers.count(buf);
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  private long block(@Nullable Object buf, int blocks, @Nullable Object like) throws MPIException {
    try {
      return WholeBuffers.block(buf, blocks, like);
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  /** The two groups of an intercommunicator may have blocks of different lengths. */
  private long blockOfEach(@Nullable Object all, @Nullable Object one) throws MPIException {
    Communicator comm = open().view();
    return block(all, comm.remote().size(), comm.isInter() ? null : one);
  }

  private long blockLike(Object all, Object other) throws MPIException {
    long _ = block(all, 1, open().view().isInter() ? null : other);
    return blockOfEach(all, null);
  }

  private boolean isRoot(int root) throws MPIException {
    Communicator comm = open().view();
    return root == (comm.isInter() ? MPI.ROOT : comm.rank());
  }
}
