package mpi;

import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.comm.Subsets;
import org.jmca.runtime.comm.Topologies;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.Collective;
import org.jspecify.annotations.Nullable;

/**
 * A communicator within one group, with the collective calls. Every member makes each of them, in
 * the same order. A call may send from the array that it receives into. Displacements count array
 * elements, whatever the datatype.
 */
public class Intracomm extends Comm {
  Intracomm(@Nullable OpenCommunicator comm) {
    super(comm);
  }

  /** What {@link #Create} gives a rank outside the group. */
  private static Intracomm outside(Group group) {
    Intracomm outside = new Intracomm(null);
    outside.exclude(group);
    return outside;
  }

  /** A communicator for each colour, ordered by key. {@link MPI#UNDEFINED} gives null. */
  public @Nullable Intracomm Split(int color, int key) throws MPIException {
    // The runtime takes no negative colour, so a colour is known by the first rank that has it.
    int[] colours = new int[Size()];
    Allgather(new int[] {color}, 0, 1, MPI.INT, colours, 0, 1, MPI.INT);
    OptionalInt colour =
        IntStream.range(0, colours.length)
            .filter(rank -> color != MPI.UNDEFINED && colours[rank] == color)
            .findFirst();
    return make(() -> Subsets.split(open(), colour, key), Intracomm::new);
  }

  /**
   * A communicator of a group, whose members must all call this. Any other rank may too, and gets
   * one that tells only the group, and that its {@link #Rank} is {@link MPI#UNDEFINED}.
   */
  public Intracomm Create(Group group) throws MPIException {
    Intracomm made = make(() -> Subsets.createGroup(open(), group.members(), 0), Intracomm::new);
    return made == null ? outside(group) : made;
  }

  /** A grid, in which ranks keep their order; null for a rank that is left over. */
  public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder)
      throws MPIException {
    return make(() -> Topologies.grid(open(), dims, periods), Cartcomm::new);
  }

  /**
   * A graph, in which ranks keep their order; null for a rank that is left over.
   *
   * @param index for each node, the number of edges of the nodes up to and including it
   */
  public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
    return make(() -> Topologies.graph(open(), index, edges), Graphcomm::new);
  }

  /** Returns once every rank has called it. */
  public void Barrier() throws MPIException {
    try {
      open().collectives().call(Collective.BARRIER, 0, false).run();
      FreedReceives.deliver();
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }

  /** Copies the root's data to every other rank, whose count may be larger than the root's. */
  public void Bcast(@Nullable Object buf, int offset, int count, Datatype type, int root)
      throws MPIException {
    Layout data = Layout.of(buf, offset, count, type);
    run(Collective.BCAST, data, data, null, root);
  }

  /** Collects a block from each rank at the root. */
  public void Gather(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    run(
        Collective.GATHER,
        Layout.of(sendbuf, sendoffset, sendcount, sendtype),
        Layout.of(recvbuf, recvoffset, recvcount, recvtype),
        null,
        root);
  }

  /** As {@link #Gather}, with blocks that differ. */
  public void Gatherv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int @Nullable [] recvcounts,
      int @Nullable [] recvdispls,
      Datatype recvtype,
      int root)
      throws MPIException {
    run(
        Collective.GATHERV,
        Layout.of(sendbuf, sendoffset, sendcount, sendtype),
        Layout.of(recvbuf, recvoffset, recvcounts, recvdispls, recvtype),
        null,
        root);
  }

  /** Gives each rank its block of the root's data. */
  public void Scatter(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    run(
        Collective.SCATTER,
        Layout.of(sendbuf, sendoffset, sendcount, sendtype),
        Layout.of(recvbuf, recvoffset, recvcount, recvtype),
        null,
        root);
  }

  /** As {@link #Scatter}, with blocks that differ. */
  public void Scatterv(
      @Nullable Object sendbuf,
      int sendoffset,
      int @Nullable [] sendcounts,
      int @Nullable [] senddispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    run(
        Collective.SCATTERV,
        Layout.of(sendbuf, sendoffset, sendcounts, senddispls, sendtype),
        Layout.of(recvbuf, recvoffset, recvcount, recvtype),
        null,
        root);
  }

  /** Collects a block from each rank at every rank. */
  public void Allgather(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    run(
        Collective.ALLGATHER,
        Layout.of(sendbuf, sendoffset, sendcount, sendtype),
        Layout.of(recvbuf, recvoffset, recvcount, recvtype),
        null,
        0);
  }

  /** As {@link #Allgather}, with blocks that differ. */
  public void Allgatherv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int @Nullable [] recvcounts,
      int @Nullable [] recvdispls,
      Datatype recvtype)
      throws MPIException {
    run(
        Collective.ALLGATHERV,
        Layout.of(sendbuf, sendoffset, sendcount, sendtype),
        Layout.of(recvbuf, recvoffset, recvcounts, recvdispls, recvtype),
        null,
        0);
  }

  /** Gives each rank its block from every rank. */
  public void Alltoall(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    run(
        Collective.ALLTOALL,
        Layout.of(sendbuf, sendoffset, sendcount, sendtype),
        Layout.of(recvbuf, recvoffset, recvcount, recvtype),
        null,
        0);
  }

  /** As {@link #Alltoall}, with blocks that differ. */
  public void Alltoallv(
      @Nullable Object sendbuf,
      int sendoffset,
      int @Nullable [] sendcounts,
      int @Nullable [] senddispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int @Nullable [] recvcounts,
      int @Nullable [] recvdispls,
      Datatype recvtype)
      throws MPIException {
    run(
        Collective.ALLTOALLV,
        Layout.of(sendbuf, sendoffset, sendcounts, senddispls, sendtype),
        Layout.of(recvbuf, recvoffset, recvcounts, recvdispls, recvtype),
        null,
        0);
  }

  /** Combines all ranks' data, item by item, at the root. */
  public void Reduce(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op,
      int root)
      throws MPIException {
    run(
        Collective.REDUCE,
        Layout.of(sendbuf, sendoffset, count, datatype),
        Layout.of(recvbuf, recvoffset, count, datatype),
        op,
        root);
  }

  /** As {@link #Reduce}, at every rank. */
  public void Allreduce(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op)
      throws MPIException {
    run(
        Collective.ALLREDUCE,
        Layout.of(sendbuf, sendoffset, count, datatype),
        Layout.of(recvbuf, recvoffset, count, datatype),
        op,
        0);
  }

  /** Combines the data of the ranks up to and including this one. */
  public void Scan(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op)
      throws MPIException {
    run(
        Collective.SCAN,
        Layout.of(sendbuf, sendoffset, count, datatype),
        Layout.of(recvbuf, recvoffset, count, datatype),
        op,
        0);
  }

  /** Combines all ranks' data, and gives each rank so many items of the result. */
  public void Reduce_scatter(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      Datatype datatype,
      Op op)
      throws MPIException {
    if (recvcounts.length < Size()) {
      throw new MPIException("the call needs a count for each of " + Size() + " ranks");
    }
    run(
        Collective.REDUCE_SCATTER,
        new Layout(new Slice(sendbuf, sendoffset, 0, datatype), recvcounts, null),
        Layout.of(recvbuf, recvoffset, recvcounts[open().view().rank()], datatype),
        op,
        0);
  }

  @Override
  Comm like(OpenCommunicator duplicate) {
    return new Intracomm(duplicate);
  }

  private void run(Collective collective, Layout send, Layout receive, @Nullable Op op, int root) {
    OpenCommunicator comm = open();
    boolean scatters = collective == Collective.SCATTER || collective == Collective.SCATTERV;
    Slice onEveryRank = (scatters ? receive : send).first();
    try {
      if (onEveryRank.isParcel()) {
        new SerializedCollective(comm, send, receive).run(collective, root, op);
      } else {
        new PrimitiveCollective(comm, send, receive).run(collective, root, op);
      }
      FreedReceives.deliver();
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }

  private static <C extends Comm> @Nullable C make(
      Supplier<@Nullable OpenCommunicator> maker, Function<OpenCommunicator, C> handle) {
    OpenCommunicator made = MPIException.<@Nullable OpenCommunicator>guard(maker);
    return made == null ? null : handle.apply(made);
  }
}
