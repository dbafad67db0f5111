package mpi;

import org.jmca.runtime.comm.Recovery;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/**
 * The calls by which a program goes on when ranks die, in a job of {@code jmca run --with-ft ulfm}.
 */
abstract class FailureMitigation extends ObjectFutures {
  FailureMitigation(Session session) {
    super(session);
  }

  /**
   * Has all present and later communication on it fail with {@code ERR_REVOKED}, on every member.
   * One member calls it, and may die afterwards. Only {@link #agree} and {@link Comm#shrink} still
   * work.
   */
  public void revoke() throws MPIException {
    run(Recovery::revoke);
  }

  /** Whether this rank knows that a member has revoked it. */
  public boolean isRevoked() throws MPIException {
    return call(Recovery::isRevoked);
  }

  /**
   * Collective over the survivors: all get the bitwise AND of their flags, or on an
   * intercommunicator of the remote group's. It ends whoever dies, and works on a revoked
   * communicator.
   *
   * @throws MPIException {@code ERR_PROC_FAILED} on every survivor, if a member has died and not
   *     all of them have {@linkplain #ackFailed acknowledged} that. {@link #getFailed} then has it
   */
  public int agree(int flags) throws MPIException {
    return call(comm -> Recovery.agree(comm, flags));
  }

  /**
   * Begins {@link #agree} on the array's first element, which gets the result. So it does if the
   * request fails with {@code ERR_PROC_FAILED}.
   */
  public Request iAgree(int[] flags) throws MPIException {
    if (flags == null || flags.length == 0) {
      open();
      throw fail(new MpiError(ErrorClass.BUFFER, "iAgree needs an array of one int"));
    }
    return new Request(this, call(comm -> Recovery.startAgreement(comm, flags)));
  }

  /**
   * The members that this rank knows to be dead, of both groups of an intercommunicator. A later
   * call gives the same in the same order, and then any others.
   */
  public Group getFailed() throws MPIException {
    return new Group(session, call(Recovery::failed));
  }

  /**
   * Acknowledges the first {@code count} members of {@link #getFailed}, or all if there are fewer.
   * Those no longer fail a receive from any source, or an agreement.
   *
   * @return how many are acknowledged, by this call or an earlier one
   */
  public int ackFailed(int count) throws MPIException {
    return call(comm -> Recovery.acknowledge(comm, count));
  }
}
