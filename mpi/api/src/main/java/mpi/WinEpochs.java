package mpi;

import org.jmca.runtime.osc.Window;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/** The synchronisation of a {@link Win}. A call that the epoch forbids is {@code ERR_RMA_SYNC}. */
abstract class WinEpochs extends WinRequests {
  WinEpochs(Session session, Window window) {
    super(session, window);
  }

  /**
   * Collective: completes all accesses, and allows new ones unless {@code MODE_NOSUCCEED} is set.
   */
  public void fence(int assertion) throws MPIException {
    run(window -> window.active().fence(assertion));
  }

  /** Lets a group access this rank's part, until {@link #waitFor}. It does not wait. */
  public void post(Group group, int assertion) throws MPIException {
    run(window -> window.active().post(group.membersFor(session), assertion));
  }

  /** Allows accesses to a group, until {@link #complete}. The first to each waits for its post. */
  public void start(Group group, int assertion) throws MPIException {
    run(window -> window.active().start(group.membersFor(session), assertion));
  }

  /** Completes the accesses since {@link #start}. */
  public void complete() throws MPIException {
    run(window -> window.active().complete());
  }

  /** Waits until every rank that {@link #post} named has called {@link #complete}. */
  public void waitFor() throws MPIException {
    run(window -> window.active().endExposure(true));
  }

  /** As {@link #waitFor}, but returns false instead of waiting. */
  public boolean test() throws MPIException {
    return call(window -> window.active().endExposure(false));
  }

  /** Waits for a member's lock, which is {@code MPI.LOCK_EXCLUSIVE} or {@code MPI.LOCK_SHARED}. */
  public void lock(int lockType, int rank, int assertion) throws MPIException {
    try {
      open().passive().lock(isExclusive(lockType), rank, assertion);
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  /** Completes the accesses to a member, and gives its lock back. */
  public void unlock(int rank) throws MPIException {
    try {
      open().passive().unlock(rank);
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  /** Waits for a shared lock of every member. It is not collective. */
  public void lockAll(int assertion) throws MPIException {
    run(window -> window.passive().lockAll(assertion));
  }

  /** Completes all accesses, and gives back the locks of {@link #lockAll}. */
  public void unlockAll() throws MPIException {
    run(window -> window.passive().unlockAll());
  }

  /** Completes the accesses to a locked member, here and there. */
  public void flush(int targetRank) throws MPIException {
    try {
      open().passive().flush(targetRank, false);
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  /** As {@link #flush}, for every locked member. */
  public void flushAll() throws MPIException {
    run(window -> window.passive().flushAll(false));
  }

  /** Waits until the accesses to a locked member are done with this rank's buffers. */
  public void flushLocal(int targetRank) throws MPIException {
    try {
      open().passive().flush(targetRank, true);
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  /** As {@link #flushLocal}, for every locked member. */
  public void flushLocalAll() throws MPIException {
    run(window -> window.passive().flushAll(true));
  }

  /** Orders this thread's own loads and stores in the window with those of others. */
  public void sync() throws MPIException {
    run(window -> window.passive().sync());
  }

  private static boolean isExclusive(int lockType) {
    if (lockType != MPI.LOCK_EXCLUSIVE && lockType != MPI.LOCK_SHARED) {
      throw new MpiError(
          ErrorClass.LOCKTYPE, lockType + " is neither LOCK_EXCLUSIVE nor LOCK_SHARED");
    }
    return lockType == MPI.LOCK_EXCLUSIVE;
  }
}
