package mpi;

import org.osgi.annotation.versioning.ProviderType;

/**
 * The OSGi service that gives out sessions. All of a container's sessions share one rank.
 *
 * <p>It is registered while a session can be opened, or open ones wait for a component to come
 * back. The sessions that a bundle has left open close when it releases the service or stops, and
 * when the container begins to stop.
 */
@ProviderType
public interface SessionService {
  /**
   * Opens a session. The container's first returns once every rank of the job has opened one.
   *
   * @throws MPIException if the rank cannot start, or this service has been released
   */
  Session open() throws MPIException;
}
