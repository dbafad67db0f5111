package mpi;

import static org.jmca.spi.coll.Collective.EXSCAN;
import static org.jmca.spi.coll.Collective.SCAN;

import java.nio.Buffer;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jmca.runtime.comm.DistributedGraph;
import org.jmca.runtime.comm.Edges;
import org.jmca.runtime.comm.Recovery;
import org.jmca.runtime.comm.Subsets;
import org.jmca.runtime.comm.Topologies;
import org.jmca.runtime.dynamic.DynamicProcesses;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * A communicator within one group. The methods that make another are collective, and give a rank
 * that joins none a handle that {@link #isNull()}. Topologies keep the order of the ranks, whatever
 * {@code reorder} says.
 */
public class Intracomm extends Comm {
  Intracomm(Session session) {
    super(session);
  }

  @Override
  public Intracomm dup() throws MPIException {
    return duplicate(new Intracomm(session), hints());
  }

  @Override
  public Intracomm dupWithInfo(@Nullable Info info) throws MPIException {
    return duplicate(new Intracomm(session), hintsOf(info));
  }

  @Override
  public Intracomm iDup() throws MPIException {
    return startDuplicate(new Intracomm(session));
  }

  @Override
  public Intracomm shrink() throws MPIException {
    return derive(new Intracomm(session), Recovery::shrink);
  }

  @Override
  public Intracomm clone() {
    return (Intracomm) super.clone();
  }

  /**
   * The ranks of each colour form a communicator, ordered by key and then by their rank here.
   *
   * @param colour not negative, or {@code MPI.UNDEFINED} to join none
   * @throws MPIException {@code ERR_ARG} for another negative colour
   */
  public Intracomm split(int colour, int key) throws MPIException {
    OptionalInt wish = colour == MPI.UNDEFINED ? OptionalInt.empty() : OptionalInt.of(colour);
    return derive(new Intracomm(session), comm -> Subsets.split(comm, wish, key));
  }

  /**
   * The ranks that can share memory form a communicator, ordered as by {@link #split}.
   *
   * @param splitType {@link #TYPE_SHARED}, or {@code MPI.UNDEFINED} to join none
   * @throws MPIException {@code ERR_ARG} for another type
   */
  public Intracomm splitType(int splitType, int key, @Nullable Info info) throws MPIException {
    if (splitType != TYPE_SHARED && splitType != MPI.UNDEFINED) {
      open();
      throw fail(new MpiError(ErrorClass.ARG, "the split type " + splitType + " is unknown"));
    }
    int colour = call(Subsets::sharedMemoryColour);
    OptionalInt wish = splitType == TYPE_SHARED ? OptionalInt.of(colour) : OptionalInt.empty();
    return derive(new Intracomm(session), info, comm -> Subsets.split(comm, wish, key));
  }

  /**
   * A communicator of a group. Ranks may pass different groups, if those do not overlap.
   *
   * @throws MPIException {@code ERR_GROUP} if the group has a process that this communicator lacks
   */
  public Intracomm create(Group group) throws MPIException {
    return derive(new Intracomm(session), comm -> Subsets.create(comm, group.membersFor(session)));
  }

  /**
   * As {@link #create}, but only the group's members need to call it.
   *
   * @param tag keeps apart calls that threads make at once; it never meets a message's tag
   */
  public Intracomm createGroup(Group group, int tag) throws MPIException {
    return derive(
        new Intracomm(session), comm -> Subsets.createGroup(comm, group.membersFor(session), tag));
  }

  /**
   * Arranges the first ranks as a grid.
   *
   * @param dims the number of ranks along each dimension
   * @param periods whether each dimension wraps round
   * @throws MPIException {@code ERR_DIMS} for a length below 1, {@code ERR_ARG} for too few ranks
   */
  public CartComm createCart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
    return derive(new CartComm(session), comm -> Topologies.grid(comm, dims, periods));
  }

  /**
   * Arranges the first ranks as a graph, which every rank passes whole.
   *
   * @param index for each node, the number of edges of the nodes up to and including it
   * @param edges each node's neighbours in turn
   * @throws MPIException {@code ERR_ARG} for more nodes than ranks; {@code ERR_RANK} for an edge to
   *     no node
   */
  public GraphComm createGraph(int[] index, int[] edges, boolean reorder) throws MPIException {
    return derive(new GraphComm(session), comm -> Topologies.graph(comm, index, edges));
  }

  /**
   * Arranges the ranks as a directed graph, of which each rank passes any edges.
   *
   * @param degrees how many of the edges, in turn, start at each of the sources
   * @param destinations where each edge ends
   * @param weights each edge's weight, which is not negative
   * @throws MPIException {@code ERR_RANK} for a rank outside the group; {@code ERR_ARG} if the
   *     arrays do not agree
   */
  public GraphComm createDistGraph(
      int[] sources,
      int[] degrees,
      int[] destinations,
      int @Nullable [] weights,
      @Nullable Info info,
      boolean reorder)
      throws MPIException {
    return derive(
        new GraphComm(session),
        info,
        comm -> Topologies.distributed(comm, sources, degrees, destinations, weights));
  }

  /** As {@link #createDistGraph(int[], int[], int[], int[], Info, boolean)}, without weights. */
  public GraphComm createDistGraph(
      int[] sources, int[] degrees, int[] destinations, @Nullable Info info, boolean reorder)
      throws MPIException {
    return createDistGraph(sources, degrees, destinations, null, info, reorder);
  }

  /**
   * Arranges the ranks as a directed graph. Each passes the edges that end and start at it.
   *
   * @throws MPIException {@code ERR_RANK} for a rank outside the group; {@code ERR_ARG} for a
   *     negative or missing weight
   */
  public GraphComm createDistGraphAdjacent(
      int[] sources,
      int @Nullable [] sourceWeights,
      int[] destinations,
      int @Nullable [] destWeights,
      @Nullable Info info,
      boolean reorder)
      throws MPIException {
    int size = getSize();
    Edges incoming = call(_ -> new Edges(sources, sourceWeights, size));
    Edges outgoing = call(_ -> new Edges(destinations, destWeights, size));
    boolean weighted = sourceWeights != null || destWeights != null;
    DistributedGraph graph = new DistributedGraph(incoming, outgoing, weighted);
    return derive(new GraphComm(session), info, comm -> Topologies.adjacent(comm, graph));
  }

  /** As {@link #createDistGraphAdjacent(int[], int[], int[], int[], Info, boolean)}, unweighted. */
  public GraphComm createDistGraphAdjacent(
      int[] sources, int[] destinations, @Nullable Info info, boolean reorder) throws MPIException {
    return createDistGraphAdjacent(sources, null, destinations, null, info, reorder);
  }

  /**
   * Gives rank {@code i} the combination of the {@code count} elements of the ranks 0 to {@code i}.
   *
   * @throws MPIException {@code ERR_OP} if the operation does not suit the datatype
   */
  public void scan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    scan(sendbuf, recvbuf, (long) count, type, op);
  }

  /** As {@link #scan(Object, Object, int, Datatype, Op)}, for any number of elements. */
  public void scan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    reduction(SCAN, 0, sendbuf).reduce(sendbuf, recvbuf, count, type, op).run();
  }

  /** Begins {@link #scan(Object, Object, int, Datatype, Op)}. */
  public Request iScan(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iScan((Object) sendbuf, recvbuf, count, type, op);
  }

  /** Begins {@link #scan(Object, Object, int, Datatype, Op)}, on any kind of buffer. */
  public Request iScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    return reduction(SCAN, 0, sendbuf).reduce(sendbuf, recvbuf, count, type, op).start();
  }

  /** Collective: prepares {@link #scan(Object, Object, int, Datatype, Op)} for many starts. */
  public Prequest scanInit(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    return reduction(SCAN, 0, sendbuf).reduce(sendbuf, recvbuf, count, type, op).persist();
  }

  /**
   * A scan in place: the {@code count} elements are replaced by the result.
   *
   * @throws MPIException {@code ERR_OP} if the operation does not suit the datatype
   */
  public void scan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
    scan(buf, (long) count, type, op);
  }

  /** As {@link #scan(Object, int, Datatype, Op)}, for any number of elements. */
  public void scan(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
    inPlace(SCAN).reduce(null, buf, count, type, op).run();
  }

  /** Begins {@link #scan(Object, int, Datatype, Op)}. */
  public Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
    return iScan((Object) buf, count, type, op);
  }

  /** Begins {@link #scan(Object, int, Datatype, Op)}, on any kind of buffer. */
  public Request iScan(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
    return inPlace(SCAN).reduce(null, buf, count, type, op).start();
  }

  /** Collective: prepares {@link #scan(Object, int, Datatype, Op)} for many starts. */
  public Prequest scanInit(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    return inPlace(SCAN).reduce(null, buf, count, type, op).persist();
  }

  /**
   * As a scan, but without the caller's own elements. Rank 0's {@code recvbuf} stays untouched.
   *
   * @throws MPIException {@code ERR_OP} if the operation does not suit the datatype
   */
  public void exScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    exScan(sendbuf, recvbuf, (long) count, type, op);
  }

  /** As {@link #exScan(Object, Object, int, Datatype, Op)}, for any number of elements. */
  public void exScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    reduction(EXSCAN, 0, sendbuf).reduce(sendbuf, recvbuf, count, type, op).run();
  }

  /** Begins {@link #exScan(Object, Object, int, Datatype, Op)}. */
  public Request iExScan(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iExScan((Object) sendbuf, recvbuf, count, type, op);
  }

  /** Begins {@link #exScan(Object, Object, int, Datatype, Op)}, on any kind of buffer. */
  public Request iExScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    return reduction(EXSCAN, 0, sendbuf).reduce(sendbuf, recvbuf, count, type, op).start();
  }

  /** Collective: prepares {@link #exScan(Object, Object, int, Datatype, Op)} for many starts. */
  public Prequest exScanInit(
      @Nullable Object sendbuf, @Nullable Object recvbuf, long count, Datatype type, Op op)
      throws MPIException {
    return reduction(EXSCAN, 0, sendbuf).reduce(sendbuf, recvbuf, count, type, op).persist();
  }

  /**
   * An exScan in place. Rank 0's elements stay as they are.
   *
   * @throws MPIException {@code ERR_OP} if the operation does not suit the datatype
   */
  public void exScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
    exScan(buf, (long) count, type, op);
  }

  /** As {@link #exScan(Object, int, Datatype, Op)}, for any number of elements. */
  public void exScan(@Nullable Object buf, long count, Datatype type, Op op) throws MPIException {
    inPlace(EXSCAN).reduce(null, buf, count, type, op).run();
  }

  /** Begins {@link #exScan(Object, int, Datatype, Op)}. */
  public Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iExScan((Object) buf, count, type, op);
  }

  /** Begins {@link #exScan(Object, int, Datatype, Op)}, on any kind of buffer. */
  public Request iExScan(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    return inPlace(EXSCAN).reduce(null, buf, count, type, op).start();
  }

  /** Collective: prepares {@link #exScan(Object, int, Datatype, Op)} for many starts. */
  public Prequest exScanInit(@Nullable Object buf, long count, Datatype type, Op op)
      throws MPIException {
    return inPlace(EXSCAN).reduce(null, buf, count, type, op).persist();
  }

  /** The caller's rank in a topology of the first so many ranks. */
  final int rankAmongFirst(int count) throws MPIException {
    return getRank() < count ? getRank() : MPI.UNDEFINED;
  }

  /** Replaces all of each rank's buffer with the combination of those up to it. */
  public void scan(Object buf, Op op) throws MPIException {
    scan(buf, messageCount(buf), WholeBuffers.typeFor(op, buf), op);
  }

  /** Begins {@link #scan(Object, Op)}. */
  public Request iScan(Object buf, Op op) throws MPIException {
    return iScan(buf, messageCount(buf), WholeBuffers.typeFor(op, buf), op);
  }

  /** Replaces all of each rank's buffer with the combination of those before it. */
  public void exScan(Object buf, Op op) throws MPIException {
    exScan(buf, messageCount(buf), WholeBuffers.typeFor(op, buf), op);
  }

  /** Begins {@link #exScan(Object, Op)}. */
  public Request iExScan(Object buf, Op op) throws MPIException {
    return iExScan(buf, messageCount(buf), WholeBuffers.typeFor(op, buf), op);
  }

  /** Opens a port for {@link #accept} on this rank. Whoever has its name can connect. */
  public static String openPort() throws MPIException {
    return openPort(null);
  }

  /** As {@link #openPort()}; no hint has a meaning. */
  public static String openPort(@Nullable Info info) throws MPIException {
    return Joining.local(DynamicProcesses::openPort);
  }

  /** Closes a port of this rank. Calls that wait at it get {@code ERR_PORT}. */
  public static void closePort(String name) throws MPIException {
    Joining.runLocal(dynamics -> dynamics.closePort(Joining.port(name)));
  }

  /** Collective: waits for a group to {@link #connect} to a port that the root has opened. */
  public Intercomm accept(@Nullable String port, int root) throws MPIException {
    return accept(port, null, root);
  }

  /** As {@link #accept(String, int)}; no hint has a meaning. */
  public Intercomm accept(@Nullable String port, @Nullable Info info, int root)
      throws MPIException {
    return derive(
        new Intercomm(session),
        comm -> session.rank().dynamics().accept(comm, root, () -> Joining.port(port)));
  }

  /**
   * Collective: waits until a group accepts at the port. Only the root's name counts.
   *
   * @throws MPIException {@code ERR_PORT} on every rank, if the port is not open or closes first
   */
  public Intercomm connect(@Nullable String port, int root) throws MPIException {
    return connect(port, null, root);
  }

  /** As {@link #connect(String, int)}. The hint {@code timeout} limits the wait, in seconds. */
  public Intercomm connect(@Nullable String port, @Nullable Info info, int root)
      throws MPIException {
    Supplier<Map<String, String>> hints = () -> Joining.hints(info);
    return derive(
        new Intercomm(session),
        comm -> session.rank().dynamics().connect(comm, root, () -> Joining.port(port), hints));
  }

  /**
   * Lets this user's jobs on this host look a port up by a name, until this job ends.
   *
   * @throws MPIException {@code ERR_SERVICE} if the name is in use
   */
  public static void publishName(String service, String port) throws MPIException {
    publishName(service, null, port);
  }

  /** As {@link #publishName(String, String)}; no hint has a meaning. */
  public static void publishName(String service, @Nullable Info info, String port)
      throws MPIException {
    Joining.runLocal(
        dynamics -> dynamics.names().publish(Joining.service(service), Joining.port(port)));
  }

  /** Withdraws a name that this job has published for this port, or is {@code ERR_SERVICE}. */
  public static void unpublishName(String service, String port) throws MPIException {
    unpublishName(service, null, port);
  }

  /** As {@link #unpublishName(String, String)}; no hint has a meaning. */
  public static void unpublishName(String service, @Nullable Info info, String port)
      throws MPIException {
    Joining.runLocal(
        dynamics -> dynamics.names().unpublish(Joining.service(service), Joining.port(port)));
  }

  /** The port that is published under a name, or {@code ERR_NAME} at once. */
  public static String lookupName(String service) throws MPIException {
    return lookupName(service, null);
  }

  /** As {@link #lookupName(String)}; no hint has a meaning. */
  public static String lookupName(String service, @Nullable Info info) throws MPIException {
    return Joining.local(dynamics -> dynamics.names().lookup(Joining.service(service)));
  }

  /**
   * Collective: starts a job on the root's host, and returns when it has called Init. Only the
   * root's arguments count.
   *
   * @param command a program in any form that {@code jmca run} takes
   * @param info the hints {@code wdir}, {@code path}, {@code env}, {@code host}, {@code hostfile}
   * @param errcodes null, or gets a code for each process
   * @throws MPIException {@code ERR_SPAWN} on every rank, unless all of the processes start
   */
  public Intercomm spawn(
      @Nullable String command,
      String @Nullable [] argv,
      int maxprocs,
      @Nullable Info info,
      int root,
      int @Nullable [] errcodes)
      throws MPIException {
    return spawnMultiple(
        new String[] {command},
        new String[][] {argv},
        new int[] {maxprocs},
        new Info[] {info},
        root,
        errcodes);
  }

  /**
   * As {@link #spawn}, for one job of several programs. {@code argv} and {@code info} may be null.
   */
  public Intercomm spawnMultiple(
      String @Nullable [] commands,
      String @Nullable [][] argv,
      int @Nullable [] maxprocs,
      Info @Nullable [] info,
      int root,
      int @Nullable [] errcodes)
      throws MPIException {
    return derive(
        new Intercomm(session),
        comm ->
            Joining.spawn(
                session,
                comm,
                root,
                () -> Joining.programs(commands, argv, maxprocs, info),
                errcodes));
  }
}
