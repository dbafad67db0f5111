package org.jmca.api;

import mpi.MPIException;
import mpi.Session;
import mpi.SessionService;
import org.jmca.base.McaException;
import org.jmca.base.Scope;
import org.jmca.runtime.RankLease;
import org.jmca.runtime.osgi.SharedRank;
import org.jmca.spi.MpiError;

/** One bundle's use of the service, which no session of that bundle outlives. */
final class BundleSessions implements SessionService {
  private final SharedRank rank;
  private final Scope scope;

  BundleSessions(SharedRank rank, String bundle) {
    this.rank = rank;
    this.scope = new Scope("the session service of " + bundle);
  }

  @Override
  public Session open() throws MPIException {
    try {
      // A child leaves no trace in its parent, however many sessions a bundle opens and closes.
      Scope ofSession = scope.child("a session");
      try {
        RankLease lease = rank.lease();
        return ofSession.own(Session.over(lease.rank(), () -> release(lease, ofSession)));
      } catch (RuntimeException failure) {
        ofSession.close();
        throw failure;
      }
    } catch (MpiError | McaException failure) {
      MPIException error = new MPIException("Cannot open a session: " + failure.getMessage());
      error.initCause(failure);
      throw error;
    }
  }

  void close() {
    scope.close();
  }

  private static void release(RankLease lease, Scope ofSession) {
    try (ofSession) {
      lease.release().run();
    }
  }
}
