package mpi;

import static mpi.MPIException.guard;

import org.jmca.runtime.Rank;
import org.jmca.runtime.comm.Graph;
import org.jmca.runtime.comm.OpenCommunicator;

/** A communicator whose ranks are the nodes of a graph. */
public final class Graphcomm extends Intracomm {
  Graphcomm(OpenCommunicator comm) {
    super(comm);
  }

  /** The graph. */
  public GraphParms Get() throws MPIException {
    GraphParms parms = new GraphParms();
    parms.index = graph().index();
    parms.edges = graph().edges();
    return parms;
  }

  /** A rank's neighbours. */
  public int[] Neighbours(int rank) throws MPIException {
    return guard(() -> graph().neighbours(rank));
  }

  /** This process's rank in such a graph, or {@link MPI#UNDEFINED} if it would be left over. */
  public int Map(int[] index, int[] edges) throws MPIException {
    return Rank() < guard(() -> new Graph(index, edges, Size())).size() ? Rank() : MPI.UNDEFINED;
  }

  @Override
  Comm like(OpenCommunicator duplicate) {
    return new Graphcomm(duplicate);
  }

  private Graph graph() {
    return last().topology(Graph.class);
  }
}
