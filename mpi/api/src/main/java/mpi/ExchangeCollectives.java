package mpi;

import static org.jmca.spi.coll.Collective.ALLGATHER;
import static org.jmca.spi.coll.Collective.ALLGATHERV;
import static org.jmca.spi.coll.Collective.ALLTOALL;
import static org.jmca.spi.coll.Collective.ALLTOALLV;
import static org.jmca.spi.coll.Collective.ALLTOALLW;
import static org.jmca.spi.coll.Collective.BARRIER;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The collectives in which every rank hears from every other. */
abstract class ExchangeCollectives extends RootedCollectives {
  ExchangeCollectives(Session session) {
    super(session);
  }

  /** Returns once every rank has called it. */
  public void barrier() throws MPIException {
    if (!BoundCalls.barrier(open())) {
      collective(BARRIER).run();
    }
  }

  /** Begins {@link #barrier()}. */
  public Request iBarrier() throws MPIException {
    return collective(BARRIER).start();
  }

  /** Collective: prepares {@link #barrier()} for many starts. */
  public Prequest barrierInit() throws MPIException {
    return collective(BARRIER).persist();
  }

  /**
   * Gives every rank each rank's elements, in rank order; {@code recvcount} counts those of one
   * rank.
   *
   * @throws MPIException {@code ERR_TRUNCATE} for a block that is longer than its room
   */
  public void allGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    allGather(sendbuf, (long) sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /**
   * As {@link #allGather(Object, int, Datatype, Object, int, Datatype)}, for any number of
   * elements.
   */
  public void allGather(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    if (!BoundCalls.exchange(
        open(), ALLGATHER, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype)) {
      collective(ALLGATHER)
          .send(sendbuf, sendcount, sendtype)
          .receive(recvbuf, recvcount, recvtype)
          .run();
    }
  }

  /** Begins {@link #allGather(Object, int, Datatype, Object, int, Datatype)}. */
  public Request iAllGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return iAllGather((Object) sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /**
   * Begins {@link #allGather(Object, int, Datatype, Object, int, Datatype)}, on any kind of buffer.
   */
  public Request iAllGather(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    return collective(ALLGATHER)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .start();
  }

  /**
   * Collective: prepares {@link #allGather(Object, int, Datatype, Object, int, Datatype)} for many
   * starts.
   */
  public Prequest allGatherInit(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    return collective(ALLGATHER)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .persist();
  }

  /**
   * An allGather in place: the caller's own elements start at element {@code rank * count}.
   *
   * @throws MPIException {@code ERR_TRUNCATE} for a block that is longer than its room
   */
  public void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
    allGather(buf, (long) count, type);
  }

  /** As {@link #allGather(Object, int, Datatype)}, for any number of elements. */
  public void allGather(@Nullable Object buf, long count, Datatype type) throws MPIException {
    inPlace(ALLGATHER).receive(buf, count, type).run();
  }

  /** Begins {@link #allGather(Object, int, Datatype)}. */
  public Request iAllGather(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iAllGather((Object) buf, count, type);
  }

  /** Begins {@link #allGather(Object, int, Datatype)}, on any kind of buffer. */
  public Request iAllGather(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return inPlace(ALLGATHER).receive(buf, count, type).start();
  }

  /** Collective: prepares {@link #allGather(Object, int, Datatype)} for many starts. */
  public Prequest allGatherInit(@Nullable Object buf, long count, Datatype type)
      throws MPIException {
    return inPlace(ALLGATHER).receive(buf, count, type).persist();
  }

  /**
   * An allGather of another number of elements from each rank. Displacements count extents of the
   * datatype.
   *
   * @throws MPIException {@code ERR_ARG} for an array with too few entries; {@code ERR_TRUNCATE}
   *     for a block that is longer than its room
   */
  public void allGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    collective(ALLGATHERV)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, displs, recvtype)
        .run();
  }

  /** Begins {@link #allGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}. */
  public Request iAllGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    return iAllGatherv((Object) sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype);
  }

  /**
   * Begins {@link #allGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}, on any kind
   * of buffer.
   */
  public Request iAllGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    return collective(ALLGATHERV)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, displs, recvtype)
        .start();
  }

  /**
   * Collective: prepares {@link #allGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}
   * for many starts.
   */
  public Prequest allGathervInit(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    return collective(ALLGATHERV)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, displs, recvtype)
        .persist();
  }

  /**
   * An allGatherv in place: the caller's own elements are where they belong. Displacements count
   * extents of the datatype.
   *
   * @throws MPIException {@code ERR_ARG} for an array with too few entries; {@code ERR_TRUNCATE}
   *     for a block that is longer than its room
   */
  public void allGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
      throws MPIException {
    inPlace(ALLGATHERV).receive(recvbuf, recvcount, displs, recvtype).run();
  }

  /** Begins {@link #allGatherv(Object, int[], int[], Datatype)}. */
  public Request iAllGatherv(
      @Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
      throws MPIException {
    return iAllGatherv((Object) recvbuf, recvcount, displs, recvtype);
  }

  /** Begins {@link #allGatherv(Object, int[], int[], Datatype)}, on any kind of buffer. */
  public Request iAllGatherv(
      @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
      throws MPIException {
    return inPlace(ALLGATHERV).receive(recvbuf, recvcount, displs, recvtype).start();
  }

  /** Collective: prepares {@link #allGatherv(Object, int[], int[], Datatype)} for many starts. */
  public Prequest allGathervInit(
      @Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
      throws MPIException {
    return inPlace(ALLGATHERV).receive(recvbuf, recvcount, displs, recvtype).persist();
  }

  /**
   * Sends block {@code i} to rank {@code i}, and receives block {@code i} from it. The counts are
   * those of one block.
   *
   * @throws MPIException {@code ERR_TRUNCATE} for a block that is longer than its room
   */
  public void allToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    allToAll(sendbuf, (long) sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /**
   * As {@link #allToAll(Object, int, Datatype, Object, int, Datatype)}, for any number of elements.
   */
  public void allToAll(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    if (!BoundCalls.exchange(
        open(), ALLTOALL, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype)) {
      collective(ALLTOALL)
          .send(sendbuf, sendcount, sendtype)
          .receive(recvbuf, recvcount, recvtype)
          .run();
    }
  }

  /** Begins {@link #allToAll(Object, int, Datatype, Object, int, Datatype)}. */
  public Request iAllToAll(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return iAllToAll((Object) sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /**
   * Begins {@link #allToAll(Object, int, Datatype, Object, int, Datatype)}, on any kind of buffer.
   */
  public Request iAllToAll(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    return collective(ALLTOALL)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .start();
  }

  /**
   * Collective: prepares {@link #allToAll(Object, int, Datatype, Object, int, Datatype)} for many
   * starts.
   */
  public Prequest allToAllInit(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    return collective(ALLTOALL)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .persist();
  }

  /**
   * An allToAll in place: each block of {@code count} elements is replaced by the one received.
   *
   * @throws MPIException {@code ERR_TRUNCATE} for a block that is longer than its room
   */
  public void allToAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    allToAll(buf, (long) count, type);
  }

  /** As {@link #allToAll(Object, int, Datatype)}, for any number of elements. */
  public void allToAll(@Nullable Object buf, long count, Datatype type) throws MPIException {
    inPlace(ALLTOALL).receive(buf, count, type).run();
  }

  /** Begins {@link #allToAll(Object, int, Datatype)}. */
  public Request iAllToAll(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return inPlace(ALLTOALL).receive(buf, count, type).start();
  }

  /** Collective: prepares {@link #allToAll(Object, int, Datatype)} for many starts. */
  public Prequest allToAllInit(@Nullable Object buf, long count, Datatype type)
      throws MPIException {
    return inPlace(ALLTOALL).receive(buf, count, type).persist();
  }

  /**
   * An allToAll whose blocks differ in length. Displacements count extents of the datatype.
   *
   * @throws MPIException {@code ERR_ARG} for an array with too few entries; {@code ERR_TRUNCATE}
   *     for a block that is longer than its room
   */
  public void allToAllv(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    collective(ALLTOALLV)
        .send(sendbuf, sendcount, sdispls, sendtype)
        .receive(recvbuf, recvcount, rdispls, recvtype)
        .run();
  }

  /** Begins {@link #allToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}. */
  public Request iAllToAllv(
      @Nullable Buffer sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return iAllToAllv(
        (Object) sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype);
  }

  /**
   * Begins {@link #allToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}, on
   * any kind of buffer.
   */
  public Request iAllToAllv(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return collective(ALLTOALLV)
        .send(sendbuf, sendcount, sdispls, sendtype)
        .receive(recvbuf, recvcount, rdispls, recvtype)
        .start();
  }

  /**
   * Collective: prepares {@link #allToAllv(Object, int[], int[], Datatype, Object, int[], int[],
   * Datatype)} for many starts.
   */
  public Prequest allToAllvInit(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return collective(ALLTOALLV)
        .send(sendbuf, sendcount, sdispls, sendtype)
        .receive(recvbuf, recvcount, rdispls, recvtype)
        .persist();
  }

  /**
   * An allToAllv in place: each block is replaced by the one received. Displacements count extents
   * of the datatype.
   *
   * @throws MPIException {@code ERR_ARG} for an array with too few entries; {@code ERR_TRUNCATE}
   *     for a block that is longer than its room
   */
  public void allToAllv(@Nullable Object buf, int[] counts, int[] displs, Datatype type)
      throws MPIException {
    inPlace(ALLTOALLV).receive(buf, counts, displs, type).run();
  }

  /** Begins {@link #allToAllv(Object, int[], int[], Datatype)}. */
  public Request iAllToAllv(@Nullable Object buf, int[] counts, int[] displs, Datatype type)
      throws MPIException {
    return inPlace(ALLTOALLV).receive(buf, counts, displs, type).start();
  }

  /** Collective: prepares {@link #allToAllv(Object, int[], int[], Datatype)} for many starts. */
  public Prequest allToAllvInit(@Nullable Object buf, int[] counts, int[] displs, Datatype type)
      throws MPIException {
    return inPlace(ALLTOALLV).receive(buf, counts, displs, type).persist();
  }

  /**
   * An allToAll whose blocks differ in length and datatype. Displacements count bytes.
   *
   * @throws MPIException {@code ERR_ARG} for an array with too few entries; {@code ERR_TRUNCATE}
   *     for a block that is longer than its room
   */
  public void allToAllw(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    collective(ALLTOALLW)
        .send(sendbuf, sendcount, sdispls, sendtypes)
        .receive(recvbuf, recvcount, rdispls, recvtypes)
        .run();
  }

  /**
   * Begins {@link #allToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}.
   */
  public Request iAllToAllw(
      @Nullable Buffer sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Buffer recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    return iAllToAllw(
        (Object) sendbuf, sendcount, sdispls, sendtypes, recvbuf, recvcount, rdispls, recvtypes);
  }

  /**
   * Begins {@link #allToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])},
   * on any kind of buffer.
   */
  public Request iAllToAllw(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    return collective(ALLTOALLW)
        .send(sendbuf, sendcount, sdispls, sendtypes)
        .receive(recvbuf, recvcount, rdispls, recvtypes)
        .start();
  }

  /**
   * Collective: prepares {@link #allToAllw(Object, int[], int[], Datatype[], Object, int[], int[],
   * Datatype[])} for many starts.
   */
  public Prequest allToAllwInit(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    return collective(ALLTOALLW)
        .send(sendbuf, sendcount, sdispls, sendtypes)
        .receive(recvbuf, recvcount, rdispls, recvtypes)
        .persist();
  }

  /**
   * An allToAllw in place: each block is replaced by the one received. Displacements count bytes.
   *
   * @throws MPIException {@code ERR_ARG} for an array with too few entries; {@code ERR_TRUNCATE}
   *     for a block that is longer than its room
   */
  public void allToAllw(@Nullable Object buf, int[] counts, int[] displs, Datatype[] types)
      throws MPIException {
    inPlace(ALLTOALLW).receive(buf, counts, displs, types).run();
  }

  /** Begins {@link #allToAllw(Object, int[], int[], Datatype[])}. */
  public Request iAllToAllw(@Nullable Object buf, int[] counts, int[] displs, Datatype[] types)
      throws MPIException {
    return inPlace(ALLTOALLW).receive(buf, counts, displs, types).start();
  }

  /** Collective: prepares {@link #allToAllw(Object, int[], int[], Datatype[])} for many starts. */
  public Prequest allToAllwInit(@Nullable Object buf, int[] counts, int[] displs, Datatype[] types)
      throws MPIException {
    return inPlace(ALLTOALLW).receive(buf, counts, displs, types).persist();
  }
}
