package mpi;

import static mpi.MPIException.guard;

import org.jmca.runtime.comm.Intercommunicators;
import org.jmca.runtime.comm.OpenCommunicator;

/** A communicator between two groups. Sources and destinations are ranks of the remote one. */
public final class Intercomm extends Comm {
  Intercomm(OpenCommunicator comm) {
    super(comm);
  }

  /** The number of ranks in the remote group. */
  public int Remote_size() throws MPIException {
    return view().remote().size();
  }

  /** The remote group. */
  public Group Remote_group() throws MPIException {
    return new Group(view().remote());
  }

  /**
   * Collective: one communicator of both groups, in which the one that says {@code high} is last.
   */
  public Intracomm Merge(boolean high) throws MPIException {
    return new Intracomm(guard(() -> Intercommunicators.merge(open(), high)));
  }

  @Override
  Comm like(OpenCommunicator duplicate) {
    return new Intercomm(duplicate);
  }
}
