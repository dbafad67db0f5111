package mpi;

import org.jmca.runtime.comm.DistributedGraph;
import org.jmca.runtime.comm.Graph;
import org.jspecify.annotations.Nullable;

/**
 * A communicator whose ranks form a graph or a distributed graph. Asking one kind what only the
 * other knows is {@code ERR_TOPOLOGY}.
 */
public final class GraphComm extends Intracomm {
  GraphComm(Session session) {
    super(session);
  }

  @Override
  public GraphComm dup() throws MPIException {
    return duplicate(new GraphComm(session), hints());
  }

  @Override
  public GraphComm dupWithInfo(@Nullable Info info) throws MPIException {
    return duplicate(new GraphComm(session), hintsOf(info));
  }

  @Override
  public GraphComm iDup() throws MPIException {
    return startDuplicate(new GraphComm(session));
  }

  @Override
  public GraphComm clone() {
    return (GraphComm) super.clone();
  }

  /** The whole graph. */
  public GraphParms getDims() throws MPIException {
    return call(comm -> new GraphParms(comm.topology(Graph.class)));
  }

  /** Any rank's neighbours in a graph. */
  public int[] getNeighbors(int rank) throws MPIException {
    return call(comm -> comm.topology(Graph.class).neighbours(rank));
  }

  /** The caller's edges in a distributed graph. */
  public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
    return call(comm -> new DistGraphNeighbors(comm.topology(DistributedGraph.class)));
  }

  /** The rank that the caller would have in another graph, or {@code MPI.UNDEFINED}. */
  public int map(int[] index, int[] edges) throws MPIException {
    return call(comm -> rankAmongFirst(new Graph(index, edges, comm.view().size()).size()));
  }
}
