package mpi;

import org.jmca.runtime.comm.Intercommunicators;
import org.jmca.runtime.comm.Recovery;
import org.jspecify.annotations.Nullable;

/**
 * A communicator between two groups. Sources, destinations and roots are ranks of the remote group.
 * In a collective with a root, the root passes {@code MPI.ROOT} and the rest of its group {@code
 * MPI.PROC_NULL}. No collective works in place.
 */
public final class Intercomm extends Comm {
  Intercomm(Session session) {
    super(session);
  }

  @Override
  public Intercomm dup() throws MPIException {
    return duplicate(new Intercomm(session), hints());
  }

  @Override
  public Intercomm dupWithInfo(@Nullable Info info) throws MPIException {
    return duplicate(new Intercomm(session), hintsOf(info));
  }

  @Override
  public Intercomm iDup() throws MPIException {
    return startDuplicate(new Intercomm(session));
  }

  @Override
  public Intercomm shrink() throws MPIException {
    return derive(new Intercomm(session), Recovery::shrink);
  }

  @Override
  public Intercomm clone() {
    return (Intercomm) super.clone();
  }

  /** The group that spawned this job, or a handle that {@link #isNull()}. */
  public static Intercomm getParent() throws MPIException {
    return Session.any(MPI.COMM_WORLD.session).parent();
  }

  /** The number of ranks in the remote group. */
  public int getRemoteSize() throws MPIException {
    return open().view().remote().size();
  }

  /** The remote group. */
  public Group getRemoteGroup() throws MPIException {
    return new Group(session, open().view().remote());
  }

  /** Collective: one communicator of both groups. A group that alone passes true comes last. */
  public Intracomm merge(boolean high) throws MPIException {
    return derive(new Intracomm(session), comm -> Intercommunicators.merge(comm, high));
  }
}
