package mpi;

import static org.jmca.spi.coll.Collective.BCAST;
import static org.jmca.spi.coll.Collective.GATHER;
import static org.jmca.spi.coll.Collective.GATHERV;
import static org.jmca.spi.coll.Collective.SCATTER;
import static org.jmca.spi.coll.Collective.SCATTERV;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * The collectives in which one rank, the root, gives or gets all the data. A root outside the group
 * is {@code ERR_ROOT}. What only the root needs may be anything, even null, on the other ranks.
 */
abstract class RootedCollectives extends PointToPoint {
  RootedCollectives(Session session) {
    super(session);
  }

  /**
   * Copies {@code count} elements from the root's buffer into every other rank's.
   *
   * @throws MPIException {@code ERR_ROOT} for a root outside the group; {@code ERR_TRUNCATE} for a
   *     block that is longer than its room
   */
  public void bcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
    bcast(buf, (long) count, type, root);
  }

  /** As {@link #bcast(Object, int, Datatype, int)}, for any number of elements. */
  public void bcast(@Nullable Object buf, long count, Datatype type, int root) throws MPIException {
    if (!BoundCalls.bcast(open(), buf, count, type, root)) {
      rooted(BCAST, root).either(buf, count, type).run();
    }
  }

  /** Begins {@link #bcast(Object, int, Datatype, int)}. */
  public Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iBcast((Object) buf, count, type, root);
  }

  /** Begins {@link #bcast(Object, int, Datatype, int)}, on any kind of buffer. */
  public Request iBcast(@Nullable Object buf, long count, Datatype type, int root)
      throws MPIException {
    return rooted(BCAST, root).either(buf, count, type).start();
  }

  /** Collective: prepares {@link #bcast(Object, int, Datatype, int)} for many starts. */
  public Prequest bcastInit(@Nullable Object buf, long count, Datatype type, int root)
      throws MPIException {
    return rooted(BCAST, root).either(buf, count, type).persist();
  }

  /**
   * Puts each rank's elements into the root's {@code recvbuf}, in rank order; {@code recvcount}
   * counts those of one rank.
   *
   * @throws MPIException {@code ERR_ROOT} for a root outside the group; {@code ERR_TRUNCATE} for a
   *     block that is longer than its room
   */
  public void gather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    gather(sendbuf, (long) sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /**
   * As {@link #gather(Object, int, Datatype, Object, int, Datatype, int)}, for any number of
   * elements.
   */
  public void gather(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    rooted(GATHER, root)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .run();
  }

  /** Begins {@link #gather(Object, int, Datatype, Object, int, Datatype, int)}. */
  public Request iGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return iGather((Object) sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /**
   * Begins {@link #gather(Object, int, Datatype, Object, int, Datatype, int)}, on any kind of
   * buffer.
   */
  public Request iGather(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return rooted(GATHER, root)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .start();
  }

  /**
   * Collective: prepares {@link #gather(Object, int, Datatype, Object, int, Datatype, int)} for
   * many starts.
   */
  public Prequest gatherInit(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return rooted(GATHER, root)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .persist();
  }

  /**
   * Gathers in place: the root passes room for all, with its own {@code count} elements where they
   * belong, and the others pass just theirs.
   *
   * @throws MPIException {@code ERR_ROOT} for a root outside the group; {@code ERR_TRUNCATE} for a
   *     block that is longer than its room
   */
  public void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
    gather(buf, (long) count, type, root);
  }

  /** As {@link #gather(Object, int, Datatype, int)}, for any number of elements. */
  public void gather(@Nullable Object buf, long count, Datatype type, int root)
      throws MPIException {
    rootedInPlace(GATHER, root).either(buf, count, type).run();
  }

  /** Begins {@link #gather(Object, int, Datatype, int)}. */
  public Request iGather(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iGather((Object) buf, count, type, root);
  }

  /** Begins {@link #gather(Object, int, Datatype, int)}, on any kind of buffer. */
  public Request iGather(@Nullable Object buf, long count, Datatype type, int root)
      throws MPIException {
    return rootedInPlace(GATHER, root).either(buf, count, type).start();
  }

  /** Collective: prepares {@link #gather(Object, int, Datatype, int)} for many starts. */
  public Prequest gatherInit(@Nullable Object buf, long count, Datatype type, int root)
      throws MPIException {
    return rootedInPlace(GATHER, root).either(buf, count, type).persist();
  }

  /**
   * Gathers another number of elements from each rank. Displacements count extents of the datatype.
   *
   * @throws MPIException {@code ERR_ROOT} for a root outside the group; {@code ERR_ARG} for an
   *     array with too few entries; {@code ERR_TRUNCATE} for a block that is longer than its room
   */
  public void gatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype,
      int root)
      throws MPIException {
    rooted(GATHERV, root)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, displs, recvtype)
        .run();
  }

  /** Begins {@link #gatherv(Object, int, Datatype, Object, int[], int[], Datatype, int)}. */
  public Request iGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype,
      int root)
      throws MPIException {
    return iGatherv(
        (Object) sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, root);
  }

  /**
   * Begins {@link #gatherv(Object, int, Datatype, Object, int[], int[], Datatype, int)}, on any
   * kind of buffer.
   */
  public Request iGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype,
      int root)
      throws MPIException {
    return rooted(GATHERV, root)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, displs, recvtype)
        .start();
  }

  /**
   * Collective: prepares {@link #gatherv(Object, int, Datatype, Object, int[], int[], Datatype,
   * int)} for many starts.
   */
  public Prequest gathervInit(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype,
      int root)
      throws MPIException {
    return rooted(GATHERV, root)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, displs, recvtype)
        .persist();
  }

  /**
   * The root's side of a gatherv in place: its own elements are where they belong. Displacements
   * count extents of the datatype.
   *
   * @throws MPIException {@code ERR_ROOT} for a root outside the group; {@code ERR_ARG} for an
   *     array with too few entries; {@code ERR_TRUNCATE} for a block that is longer than its room
   */
  public void gatherv(
      @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
      throws MPIException {
    rootedInPlace(GATHERV, root).receive(recvbuf, recvcount, displs, recvtype).run();
  }

  /** Begins {@link #gatherv(Object, int[], int[], Datatype, int)}. */
  public Request iGatherv(
      @Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
      throws MPIException {
    return iGatherv((Object) recvbuf, recvcount, displs, recvtype, root);
  }

  /** Begins {@link #gatherv(Object, int[], int[], Datatype, int)}, on any kind of buffer. */
  public Request iGatherv(
      @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
      throws MPIException {
    return rootedInPlace(GATHERV, root).receive(recvbuf, recvcount, displs, recvtype).start();
  }

  /** Collective: prepares {@link #gatherv(Object, int[], int[], Datatype, int)} for many starts. */
  public Prequest gathervInit(
      @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
      throws MPIException {
    return rootedInPlace(GATHERV, root).receive(recvbuf, recvcount, displs, recvtype).persist();
  }

  /**
   * The side of a gatherv for a rank that is not the root.
   *
   * @throws MPIException {@code ERR_ROOT} for a root outside the group; {@code ERR_TRUNCATE} for a
   *     block that is longer than its room
   */
  public void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root)
      throws MPIException {
    rootedInPlace(GATHERV, root).send(sendbuf, sendcount, sendtype).run();
  }

  /** Begins {@link #gatherv(Object, int, Datatype, int)}. */
  public Request iGatherv(@Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root)
      throws MPIException {
    return iGatherv((Object) sendbuf, sendcount, sendtype, root);
  }

  /** Begins {@link #gatherv(Object, int, Datatype, int)}, on any kind of buffer. */
  public Request iGatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root)
      throws MPIException {
    return rootedInPlace(GATHERV, root).send(sendbuf, sendcount, sendtype).start();
  }

  /** Collective: prepares {@link #gatherv(Object, int, Datatype, int)} for many starts. */
  public Prequest gathervInit(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root)
      throws MPIException {
    return rootedInPlace(GATHERV, root).send(sendbuf, sendcount, sendtype).persist();
  }

  /**
   * Deals the root's {@code sendbuf} out in rank order; {@code sendcount} counts the elements for
   * one rank.
   *
   * @throws MPIException {@code ERR_ROOT} for a root outside the group; {@code ERR_TRUNCATE} for a
   *     block that is longer than its room
   */
  public void scatter(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    scatter(sendbuf, (long) sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /**
   * As {@link #scatter(Object, int, Datatype, Object, int, Datatype, int)}, for any number of
   * elements.
   */
  public void scatter(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    rooted(SCATTER, root)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .run();
  }

  /** Begins {@link #scatter(Object, int, Datatype, Object, int, Datatype, int)}. */
  public Request iScatter(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return iScatter((Object) sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /**
   * Begins {@link #scatter(Object, int, Datatype, Object, int, Datatype, int)}, on any kind of
   * buffer.
   */
  public Request iScatter(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return rooted(SCATTER, root)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .start();
  }

  /**
   * Collective: prepares {@link #scatter(Object, int, Datatype, Object, int, Datatype, int)} for
   * many starts.
   */
  public Prequest scatterInit(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return rooted(SCATTER, root)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .persist();
  }

  /**
   * Scatters in place: the root passes all the data and keeps its own where it is, and the others
   * get {@code count} elements at index 0.
   *
   * @throws MPIException {@code ERR_ROOT} for a root outside the group; {@code ERR_TRUNCATE} for a
   *     block that is longer than its room
   */
  public void scatter(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    scatter(buf, (long) count, type, root);
  }

  /** As {@link #scatter(Object, int, Datatype, int)}, for any number of elements. */
  public void scatter(@Nullable Object buf, long count, Datatype type, int root)
      throws MPIException {
    rootedInPlace(SCATTER, root).either(buf, count, type).run();
  }

  /** Begins {@link #scatter(Object, int, Datatype, int)}. */
  public Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iScatter((Object) buf, count, type, root);
  }

  /** Begins {@link #scatter(Object, int, Datatype, int)}, on any kind of buffer. */
  public Request iScatter(@Nullable Object buf, long count, Datatype type, int root)
      throws MPIException {
    return rootedInPlace(SCATTER, root).either(buf, count, type).start();
  }

  /** Collective: prepares {@link #scatter(Object, int, Datatype, int)} for many starts. */
  public Prequest scatterInit(@Nullable Object buf, long count, Datatype type, int root)
      throws MPIException {
    return rootedInPlace(SCATTER, root).either(buf, count, type).persist();
  }

  /**
   * Scatters another number of elements to each rank. Displacements count extents of the datatype.
   *
   * @throws MPIException {@code ERR_ROOT} for a root outside the group; {@code ERR_ARG} for an
   *     array with too few entries; {@code ERR_TRUNCATE} for a block that is longer than its room
   */
  public void scatterv(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] displs,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    rooted(SCATTERV, root)
        .send(sendbuf, sendcount, displs, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .run();
  }

  /** Begins {@link #scatterv(Object, int[], int[], Datatype, Object, int, Datatype, int)}. */
  public Request iScatterv(
      @Nullable Buffer sendbuf,
      int[] sendcount,
      int[] displs,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return iScatterv(
        (Object) sendbuf, sendcount, displs, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /**
   * Begins {@link #scatterv(Object, int[], int[], Datatype, Object, int, Datatype, int)}, on any
   * kind of buffer.
   */
  public Request iScatterv(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] displs,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return rooted(SCATTERV, root)
        .send(sendbuf, sendcount, displs, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .start();
  }

  /**
   * Collective: prepares {@link #scatterv(Object, int[], int[], Datatype, Object, int, Datatype,
   * int)} for many starts.
   */
  public Prequest scattervInit(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] displs,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return rooted(SCATTERV, root)
        .send(sendbuf, sendcount, displs, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .persist();
  }

  /**
   * The root's side of a scatterv in place: its own elements stay where they are. Displacements
   * count extents of the datatype.
   *
   * @throws MPIException {@code ERR_ROOT} for a root outside the group; {@code ERR_ARG} for an
   *     array with too few entries; {@code ERR_TRUNCATE} for a block that is longer than its room
   */
  public void scatterv(
      @Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
      throws MPIException {
    rootedInPlace(SCATTERV, root).send(sendbuf, sendcount, displs, sendtype).run();
  }

  /** Begins {@link #scatterv(Object, int[], int[], Datatype, int)}. */
  public Request iScatterv(
      @Nullable Buffer sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
      throws MPIException {
    return iScatterv((Object) sendbuf, sendcount, displs, sendtype, root);
  }

  /** Begins {@link #scatterv(Object, int[], int[], Datatype, int)}, on any kind of buffer. */
  public Request iScatterv(
      @Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
      throws MPIException {
    return rootedInPlace(SCATTERV, root).send(sendbuf, sendcount, displs, sendtype).start();
  }

  /**
   * Collective: prepares {@link #scatterv(Object, int[], int[], Datatype, int)} for many starts.
   */
  public Prequest scattervInit(
      @Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
      throws MPIException {
    return rootedInPlace(SCATTERV, root).send(sendbuf, sendcount, displs, sendtype).persist();
  }

  /**
   * The side of a scatterv for a rank that is not the root.
   *
   * @throws MPIException {@code ERR_ROOT} for a root outside the group; {@code ERR_TRUNCATE} for a
   *     block that is longer than its room
   */
  public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root)
      throws MPIException {
    rootedInPlace(SCATTERV, root).receive(recvbuf, recvcount, recvtype).run();
  }

  /** Begins {@link #scatterv(Object, int, Datatype, int)}. */
  public Request iScatterv(@Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root)
      throws MPIException {
    return iScatterv((Object) recvbuf, recvcount, recvtype, root);
  }

  /** Begins {@link #scatterv(Object, int, Datatype, int)}, on any kind of buffer. */
  public Request iScatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root)
      throws MPIException {
    return rootedInPlace(SCATTERV, root).receive(recvbuf, recvcount, recvtype).start();
  }

  /** Collective: prepares {@link #scatterv(Object, int, Datatype, int)} for many starts. */
  public Prequest scattervInit(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root)
      throws MPIException {
    return rootedInPlace(SCATTERV, root).receive(recvbuf, recvcount, recvtype).persist();
  }
}
