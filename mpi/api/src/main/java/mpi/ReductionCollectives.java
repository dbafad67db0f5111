package mpi;

import static org.jmca.spi.coll.Collective.ALLREDUCE;
import static org.jmca.spi.coll.Collective.REDUCE;
import static org.jmca.spi.coll.Collective.REDUCE_SCATTER;
import static org.jmca.spi.coll.Collective.REDUCE_SCATTER_BLOCK;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * The collectives that combine all ranks' elements, index by index and in rank order. An operation
 * that does not suit the datatype is {@code ERR_OP}. A null {@code sendbuf} means in place.
 */
abstract class ReductionCollectives extends ExchangeCollectives {
  ReductionCollectives(Session session) {
    super(session);
  }

  /**
   * Combines all ranks' {@code count} elements into the root's {@code recvbuf}.
   *
   * @throws MPIException {@code ERR_ROOT} for a root outside the group; {@code ERR_OP} if the
   *     operation does not suit the datatype
   */
  public void reduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    reduce(sendbuf, recvbuf, (long) count, type, op, root);
  }

  /** As {@link #reduce(Object, Object, int, Datatype, Op, int)}, for any number of elements. */
  public void reduce(
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      long count,
      Datatype type,
      Op op,
      int root)
      throws MPIException {
    if (!BoundCalls.reduce(open(), REDUCE, sendbuf, recvbuf, count, type, op, root)) {
      reduction(REDUCE, root, sendbuf).reduce(sendbuf, recvbuf, count, type, op).run();
    }
  }

  /** Begins {@link #reduce(Object, Object, int, Datatype, Op, int)}. */
  public Request iReduce(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return iReduce((Object) sendbuf, recvbuf, count, type, op, root);
  }

  /** Begins {@link #reduce(Object, Object, int, Datatype, Op, int)}, on any kind of buffer. */
  public Request iReduce(
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      long count,
      Datatype type,
      Op op,
      int root)
      throws MPIException {
    return reduction(REDUCE, root, sendbuf).reduce(sendbuf, recvbuf, count, type, op).start();
  }

  /**
   * Collective: prepares {@link #reduce(Object, Object, int, Datatype, Op, int)} for many starts.
   */
  public Prequest reduceInit(
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      long count,
      Datatype type,
      Op op,
      int root)
      throws MPIException {
    return reduction(REDUCE, root, sendbuf).reduce(sendbuf, recvbuf, count, type, op).persist();
  }

  /**
   * Reduces in place: the root's elements are replaced by the result, and the others' stay.
   *
   * @throws MPIException {@code ERR_ROOT} for a root outside the group; {@code ERR_OP} if the
   *     operation does not suit the datatype
   */
  public void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    reduce(buf, (long) count, type, op, root);
  }

  /** As {@link #reduce(Object, int, Datatype, Op, int)}, for any number of elements. */
  public void reduce(@Nullable Object buf, long count, Datatype type, Op op, int root)
      throws MPIException {
    if (!BoundCalls.reduce(open(), REDUCE, null, buf, count, type, op, root)) {
      rootedInPlace(REDUCE, root).reduce(null, buf, count, type, op).run();
    }
  }

  /** Begins {@link #reduce(Object, int, Datatype, Op, int)}. */
  public Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return iReduce((Object) buf, count, type, op, root);
  }

  /** Begins {@link #reduce(Object, int, Datatype, Op, int)}, on any kind of buffer. */
  public Request iReduce(@Nullable Object buf, long count, Datatype type, Op op, int root)
      throws MPIException {
    return rootedInPlace(REDUCE, root).reduce(null, buf, count, type, op).start();
  }

  /** Collective: prepares {@link #reduce(Object, int, Datatype, Op, int)} for many starts. */
  public Prequest reduceInit(@Nullable Object buf, long count, Datatype type, Op op, int root)
      throws MPIException {
    return rootedInPlace(REDUCE, root).reduce(null, buf, count, type, op).persist();
  }

  /**
   * Combines all ranks' {@code count} elements, and gives every rank the same result.
   *
   * @throws MPIException {@code ERR_OP} if the operation does not suit the datatype
   */
  public void allReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    allReduce(sendbuf, recvbuf, (long) count, type, op);
  }

  /** As {@link #allReduce(Object, Object, int, Datatype, Op)}, for any number of elements. */
  public void allReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    if (!BoundCalls.reduce(open(), ALLREDUCE, sendbuf, recvbuf, count, type, op, 0)) {
      reduction(ALLREDUCE, 0, sendbuf).reduce(sendbuf, recvbuf, count, type, op).run();
    }
  }

  /** Begins {@link #allReduce(Object, Object, int, Datatype, Op)}. */
  public Request iAllReduce(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iAllReduce((Object) sendbuf, recvbuf, count, type, op);
  }

  /** Begins {@link #allReduce(Object, Object, int, Datatype, Op)}, on any kind of buffer. */
  public Request iAllReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    return reduction(ALLREDUCE, 0, sendbuf).reduce(sendbuf, recvbuf, count, type, op).start();
  }

  /** Collective: prepares {@link #allReduce(Object, Object, int, Datatype, Op)} for many starts. */
  public Prequest allReduceInit(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    return reduction(ALLREDUCE, 0, sendbuf).reduce(sendbuf, recvbuf, count, type, op).persist();
  }

  /**
   * An allReduce in place: the {@code count} elements are replaced by the result.
   *
   * @throws MPIException {@code ERR_OP} if the operation does not suit the datatype
   */
  public void allReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
    allReduce(buf, (long) count, type, op);
  }

  /** As {@link #allReduce(Object, int, Datatype, Op)}, for any number of elements. */
  public void allReduce(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    if (!BoundCalls.reduce(open(), ALLREDUCE, null, buf, count, type, op, 0)) {
      inPlace(ALLREDUCE).reduce(null, buf, count, type, op).run();
    }
  }

  /** Begins {@link #allReduce(Object, int, Datatype, Op)}. */
  public Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iAllReduce((Object) buf, count, type, op);
  }

  /** Begins {@link #allReduce(Object, int, Datatype, Op)}, on any kind of buffer. */
  public Request iAllReduce(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    return inPlace(ALLREDUCE).reduce(null, buf, count, type, op).start();
  }

  /** Collective: prepares {@link #allReduce(Object, int, Datatype, Op)} for many starts. */
  public Prequest allReduceInit(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    return inPlace(ALLREDUCE).reduce(null, buf, count, type, op).persist();
  }

  /**
   * Combines as many elements as the counts add up to, and gives rank {@code i} the next {@code
   * counts[i]} of the result.
   *
   * @throws MPIException {@code ERR_OP} if the operation does not suit the datatype; {@code
   *     ERR_ARG} for an array with too few entries
   */
  public void reduceScatter(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int[] counts, Datatype type, Op op)
      throws MPIException {
    reduction(REDUCE_SCATTER, 0, sendbuf).reduce(sendbuf, recvbuf, counts, type, op).run();
  }

  /** Begins {@link #reduceScatter(Object, Object, int[], Datatype, Op)}. */
  public Request iReduceScatter(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return iReduceScatter((Object) sendbuf, recvbuf, counts, type, op);
  }

  /** Begins {@link #reduceScatter(Object, Object, int[], Datatype, Op)}, on any kind of buffer. */
  public Request iReduceScatter(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return reduction(REDUCE_SCATTER, 0, sendbuf).reduce(sendbuf, recvbuf, counts, type, op).start();
  }

  /**
   * Collective: prepares {@link #reduceScatter(Object, Object, int[], Datatype, Op)} for many
   * starts.
   */
  public Prequest reduceScatterInit(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return reduction(REDUCE_SCATTER, 0, sendbuf)
        .reduce(sendbuf, recvbuf, counts, type, op)
        .persist();
  }

  /**
   * A reduceScatter in place: the caller's part of the result starts at index 0.
   *
   * @throws MPIException {@code ERR_OP} if the operation does not suit the datatype; {@code
   *     ERR_ARG} for an array with too few entries
   */
  public void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    inPlace(REDUCE_SCATTER).reduce(null, buf, counts, type, op).run();
  }

  /** Begins {@link #reduceScatter(Object, int[], Datatype, Op)}. */
  public Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return iReduceScatter((Object) buf, counts, type, op);
  }

  /** Begins {@link #reduceScatter(Object, int[], Datatype, Op)}, on any kind of buffer. */
  public Request iReduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return inPlace(REDUCE_SCATTER).reduce(null, buf, counts, type, op).start();
  }

  /** Collective: prepares {@link #reduceScatter(Object, int[], Datatype, Op)} for many starts. */
  public Prequest reduceScatterInit(@Nullable Object buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return inPlace(REDUCE_SCATTER).reduce(null, buf, counts, type, op).persist();
  }

  /**
   * Combines {@code count} elements for each rank, and gives each rank its block of the result.
   *
   * @throws MPIException {@code ERR_OP} if the operation does not suit the datatype
   */
  public void reduceScatterBlock(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    reduceScatterBlock(sendbuf, recvbuf, (long) count, type, op);
  }

  /**
   * As {@link #reduceScatterBlock(Object, Object, int, Datatype, Op)}, for any number of elements.
   */
  public void reduceScatterBlock(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    reduction(REDUCE_SCATTER_BLOCK, 0, sendbuf).reduce(sendbuf, recvbuf, count, type, op).run();
  }

  /** Begins {@link #reduceScatterBlock(Object, Object, int, Datatype, Op)}. */
  public Request iReduceScatterBlock(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iReduceScatterBlock((Object) sendbuf, recvbuf, count, type, op);
  }

  /**
   * Begins {@link #reduceScatterBlock(Object, Object, int, Datatype, Op)}, on any kind of buffer.
   */
  public Request iReduceScatterBlock(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    return reduction(REDUCE_SCATTER_BLOCK, 0, sendbuf)
        .reduce(sendbuf, recvbuf, count, type, op)
        .start();
  }

  /**
   * Collective: prepares {@link #reduceScatterBlock(Object, Object, int, Datatype, Op)} for many
   * starts.
   */
  public Prequest reduceScatterBlockInit(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    return reduction(REDUCE_SCATTER_BLOCK, 0, sendbuf)
        .reduce(sendbuf, recvbuf, count, type, op)
        .persist();
  }

  /**
   * A reduceScatterBlock in place: the caller's block of the result starts at index 0.
   *
   * @throws MPIException {@code ERR_OP} if the operation does not suit the datatype
   */
  public void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    reduceScatterBlock(buf, (long) count, type, op);
  }

  /** As {@link #reduceScatterBlock(Object, int, Datatype, Op)}, for any number of elements. */
  public void reduceScatterBlock(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    inPlace(REDUCE_SCATTER_BLOCK).reduce(null, buf, count, type, op).run();
  }

  /** Begins {@link #reduceScatterBlock(Object, int, Datatype, Op)}. */
  public Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iReduceScatterBlock((Object) buf, count, type, op);
  }

  /** Begins {@link #reduceScatterBlock(Object, int, Datatype, Op)}, on any kind of buffer. */
  public Request iReduceScatterBlock(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    return inPlace(REDUCE_SCATTER_BLOCK).reduce(null, buf, count, type, op).start();
  }

  /**
   * Collective: prepares {@link #reduceScatterBlock(Object, int, Datatype, Op)} for many starts.
   */
  public Prequest reduceScatterBlockInit(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    return inPlace(REDUCE_SCATTER_BLOCK).reduce(null, buf, count, type, op).persist();
  }
}
