package mpi;

import static org.jmca.spi.coll.Collective.NEIGHBOR_ALLGATHER;
import static org.jmca.spi.coll.Collective.NEIGHBOR_ALLGATHERV;
import static org.jmca.spi.coll.Collective.NEIGHBOR_ALLTOALL;
import static org.jmca.spi.coll.Collective.NEIGHBOR_ALLTOALLV;
import static org.jmca.spi.coll.Collective.NEIGHBOR_ALLTOALLW;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * The collectives among the neighbours of a topology; without one they are {@code ERR_TOPOLOGY}. In
 * a grid, blocks come in pairs per dimension, the lower neighbour first, and a block for a missing
 * neighbour stays untouched.
 */
abstract class NeighbourCollectives extends ReductionCollectives {
  NeighbourCollectives(Session session) {
    super(session);
  }

  /**
   * Sends the same elements to every neighbour, and receives a block of {@code recvcount} from
   * each.
   *
   * @throws MPIException {@code ERR_TOPOLOGY} without a topology; {@code ERR_TRUNCATE} for a block
   *     that is longer than its room
   */
  public void neighborAllGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    neighborAllGather(sendbuf, (long) sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /**
   * As {@link #neighborAllGather(Object, int, Datatype, Object, int, Datatype)}, for any number of
   * elements.
   */
  public void neighborAllGather(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    collective(NEIGHBOR_ALLGATHER)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .run();
  }

  /** Begins {@link #neighborAllGather(Object, int, Datatype, Object, int, Datatype)}. */
  public Request iNeighborAllGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return iNeighborAllGather((Object) sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /**
   * Begins {@link #neighborAllGather(Object, int, Datatype, Object, int, Datatype)}, on any kind of
   * buffer.
   */
  public Request iNeighborAllGather(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    return collective(NEIGHBOR_ALLGATHER)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .start();
  }

  /**
   * Collective: prepares {@link #neighborAllGather(Object, int, Datatype, Object, int, Datatype)}
   * for many starts.
   */
  public Prequest neighborAllGatherInit(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    return collective(NEIGHBOR_ALLGATHER)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .persist();
  }

  /**
   * A neighborAllGather whose blocks differ in length. Displacements count extents of the datatype.
   *
   * @throws MPIException {@code ERR_TOPOLOGY} without a topology; {@code ERR_ARG} for an array with
   *     too few entries; {@code ERR_TRUNCATE} for a block that is longer than its room
   */
  public void neighborAllGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    collective(NEIGHBOR_ALLGATHERV)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, displs, recvtype)
        .run();
  }

  /** Begins {@link #neighborAllGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}. */
  public Request iNeighborAllGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    return iNeighborAllGatherv(
        (Object) sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype);
  }

  /**
   * Begins {@link #neighborAllGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}, on
   * any kind of buffer.
   */
  public Request iNeighborAllGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    return collective(NEIGHBOR_ALLGATHERV)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, displs, recvtype)
        .start();
  }

  /**
   * Collective: prepares {@link #neighborAllGatherv(Object, int, Datatype, Object, int[], int[],
   * Datatype)} for many starts.
   */
  public Prequest neighborAllGathervInit(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] displs,
      Datatype recvtype)
      throws MPIException {
    return collective(NEIGHBOR_ALLGATHERV)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, displs, recvtype)
        .persist();
  }

  /**
   * Sends a block to each neighbour, and receives one from each. The counts are those of one block.
   *
   * @throws MPIException {@code ERR_TOPOLOGY} without a topology; {@code ERR_TRUNCATE} for a block
   *     that is longer than its room
   */
  public void neighborAllToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    neighborAllToAll(sendbuf, (long) sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /**
   * As {@link #neighborAllToAll(Object, int, Datatype, Object, int, Datatype)}, for any number of
   * elements.
   */
  public void neighborAllToAll(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    collective(NEIGHBOR_ALLTOALL)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .run();
  }

  /** Begins {@link #neighborAllToAll(Object, int, Datatype, Object, int, Datatype)}. */
  public Request iNeighborAllToAll(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return iNeighborAllToAll((Object) sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /**
   * Begins {@link #neighborAllToAll(Object, int, Datatype, Object, int, Datatype)}, on any kind of
   * buffer.
   */
  public Request iNeighborAllToAll(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    return collective(NEIGHBOR_ALLTOALL)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .start();
  }

  /**
   * Collective: prepares {@link #neighborAllToAll(Object, int, Datatype, Object, int, Datatype)}
   * for many starts.
   */
  public Prequest neighborAllToAllInit(
      @Nullable Object sendbuf,
      long sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      long recvcount,
      Datatype recvtype)
      throws MPIException {
    return collective(NEIGHBOR_ALLTOALL)
        .send(sendbuf, sendcount, sendtype)
        .receive(recvbuf, recvcount, recvtype)
        .persist();
  }

  /**
   * A neighborAllToAll whose blocks differ in length. Displacements count extents of the datatype.
   *
   * @throws MPIException {@code ERR_TOPOLOGY} without a topology; {@code ERR_ARG} for an array with
   *     too few entries; {@code ERR_TRUNCATE} for a block that is longer than its room
   */
  public void neighborAllToAllv(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    collective(NEIGHBOR_ALLTOALLV)
        .send(sendbuf, sendcount, sdispls, sendtype)
        .receive(recvbuf, recvcount, rdispls, recvtype)
        .run();
  }

  /**
   * Begins {@link #neighborAllToAllv(Object, int[], int[], Datatype, Object, int[], int[],
   * Datatype)}.
   */
  public Request iNeighborAllToAllv(
      @Nullable Buffer sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return iNeighborAllToAllv(
        (Object) sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype);
  }

  /**
   * Begins {@link #neighborAllToAllv(Object, int[], int[], Datatype, Object, int[], int[],
   * Datatype)}, on any kind of buffer.
   */
  public Request iNeighborAllToAllv(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return collective(NEIGHBOR_ALLTOALLV)
        .send(sendbuf, sendcount, sdispls, sendtype)
        .receive(recvbuf, recvcount, rdispls, recvtype)
        .start();
  }

  /**
   * Collective: prepares {@link #neighborAllToAllv(Object, int[], int[], Datatype, Object, int[],
   * int[], Datatype)} for many starts.
   */
  public Prequest neighborAllToAllvInit(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    return collective(NEIGHBOR_ALLTOALLV)
        .send(sendbuf, sendcount, sdispls, sendtype)
        .receive(recvbuf, recvcount, rdispls, recvtype)
        .persist();
  }

  /**
   * A neighborAllToAll whose blocks differ in length and datatype. Displacements count bytes.
   *
   * @throws MPIException {@code ERR_TOPOLOGY} without a topology; {@code ERR_ARG} for an array with
   *     too few entries; {@code ERR_TRUNCATE} for a block that is longer than its room
   */
  public void neighborAllToAllw(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    collective(NEIGHBOR_ALLTOALLW)
        .send(sendbuf, sendcount, sdispls, sendtypes)
        .receive(recvbuf, recvcount, rdispls, recvtypes)
        .run();
  }

  /**
   * Begins {@link #neighborAllToAllw(Object, int[], int[], Datatype[], Object, int[], int[],
   * Datatype[])}.
   */
  public Request iNeighborAllToAllw(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    return collective(NEIGHBOR_ALLTOALLW)
        .send(sendbuf, sendcount, sdispls, sendtypes)
        .receive(recvbuf, recvcount, rdispls, recvtypes)
        .start();
  }

  /**
   * Collective: prepares {@link #neighborAllToAllw(Object, int[], int[], Datatype[], Object, int[],
   * int[], Datatype[])} for many starts.
   */
  public Prequest neighborAllToAllwInit(
      @Nullable Object sendbuf,
      int[] sendcount,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      int[] recvcount,
      int[] rdispls,
      Datatype[] recvtypes)
      throws MPIException {
    return collective(NEIGHBOR_ALLTOALLW)
        .send(sendbuf, sendcount, sdispls, sendtypes)
        .receive(recvbuf, recvcount, rdispls, recvtypes)
        .persist();
  }
}
