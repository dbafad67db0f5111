package org.jmca.spi;

import java.nio.file.Path;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The rank that a component serves. Any thread may call these methods, unless one says otherwise.
 */
@ProviderType
public interface RankView {
  Peer self();

  /** The number of ranks in this job. */
  int worldSize();

  /** The number of this job's ranks on this host. */
  int localSize();

  /** Whether spinning while this rank waits keeps no other rank from running. */
  default boolean hasOwnCore() {
    return localSize() <= Runtime.getRuntime().availableProcessors();
  }

  /** Whether peers may be on other hosts. If not, sockets listen on loopback only. */
  default boolean listensToOtherHosts() {
    return localSize() < worldSize();
  }

  /** The job's owner-only folder on this host. */
  Path jobFolder();

  /** What a peer must prove that it knows before a transport believes it. */
  byte[] secret(PeerId peer);

  /** False for a peer that has been lost or has disconnected: not reaching it is no failure. */
  default boolean dependsOn(Peer peer) {
    return true;
  }

  /** Whether the job goes on when a rank dies. */
  default boolean survivesFailures() {
    return false;
  }

  /** Whether a peer has been declared dead, which is final. */
  default boolean hasLost(int peerIndex) {
    return false;
  }

  /**
   * For a transport that has lost its way to a peer. This rank fails with the cause, or in a job
   * that survives failures the peer is declared dead. It may be called under the lock.
   */
  default void cannotReach(Peer peer, MpiError cause) {
    progress().fail(cause);
  }

  /** Has the listener told of peers of other jobs that leave, until the result is closed. */
  default AutoCloseable onParting(PartingListener listener) {
    return () -> {};
  }

  Progress progress();

  Peer peer(int index);

  /**
   * A peer's doorbell. It is silent until the runtime has found that peer's, which it then does.
   */
  Doorbell doorbell(int peerIndex);

  /**
   * Where the ranks of a job of threads leave objects for each other; null if ranks are processes.
   * A component's keys begin with its framework and name.
   */
  @Nullable ConcurrentMap<String, Object> sharedWithThreads();

  /**
   * Ends the whole job for a mistake of the program's, whatever its error handlers are. It may be
   * called under the lock. It returns only if the rank does not own its JVM; every wait then
   * throws.
   */
  void abort(MpiError mistake);
}
