package org.jmca.runtime.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.concurrent.ConcurrentMap;
import org.jmca.runtime.ending.JobEnding;
import org.jmca.spi.Doorbell;
import org.jmca.spi.MpiError;
import org.jmca.spi.PartingListener;
import org.jmca.spi.Peer;
import org.jmca.spi.PeerId;
import org.jmca.spi.Progress;
import org.jmca.spi.RankView;
import org.jmca.spi.ptl.JobInfo;
import org.jspecify.annotations.Nullable;

/** This rank, as its components see it. */
public final class LocalRank implements RankView {
  private static final String DOORBELL_KEY = "runtime/doorbell/";

  private final JobInfo job;
  private final Peers peers;
  private final Router router;
  private final Progress progress;
  private final boolean listensToOtherHosts;
  private final @Nullable ConcurrentMap<String, Object> sharedWithThreads;
  private final JobEnding ending;
  private volatile boolean ownCore;

  public LocalRank(
      LauncherConnection launcher,
      Peers peers,
      Router router,
      Progress progress,
      JobEnding ending,
      boolean listensToOtherHosts) {
    this.job = launcher.job();
    this.sharedWithThreads = launcher.module().sharedWithThreads();
    this.peers = peers;
    this.router = router;
    this.progress = progress;
    this.ending = ending;
    this.listensToOtherHosts = listensToOtherHosts;
  }

  /** Lets the other ranks of this JVM wake this one. */
  public void offerToThreads(Doorbell own) {
    if (sharedWithThreads != null) {
      sharedWithThreads.put(DOORBELL_KEY + job.rank(), own);
    }
  }

  /** That is known only once the host's ranks have met. */
  public void setOwnCore(boolean own) {
    ownCore = own;
  }

  @Override
  public Peer self() {
    return peers.self();
  }

  @Override
  public int worldSize() {
    return job.size();
  }

  @Override
  public int localSize() {
    return job.localRanks().size();
  }

  @Override
  public boolean hasOwnCore() {
    return ownCore;
  }

  @Override
  public boolean listensToOtherHosts() {
    return listensToOtherHosts;
  }

  @Override
  public Path jobFolder() {
    return job.folder();
  }

  @Override
  public byte[] secret(PeerId peer) {
    return peers.secret(peer).getBytes(UTF_8);
  }

  @Override
  public boolean dependsOn(Peer peer) {
    return router.dependsOn(peer);
  }

  @Override
  public boolean survivesFailures() {
    return router.lost().areSurvived();
  }

  @Override
  public boolean hasLost(int peerIndex) {
    return router.lost().contains(peerIndex);
  }

  @Override
  public void cannotReach(Peer peer, MpiError cause) {
    router.lost().suspect(peer.index(), cause);
  }

  @Override
  public AutoCloseable onParting(PartingListener listener) {
    return router.onParting(listener);
  }

  @Override
  public Progress progress() {
    return progress;
  }

  @Override
  public Peer peer(int index) {
    return peers.get(index);
  }

  @Override
  public Doorbell doorbell(int peerIndex) {
    return sharedWithThreads != null
            && sharedWithThreads.get(DOORBELL_KEY + peerIndex) instanceof Doorbell ofThread
        ? ofThread
        : router.doorbell(peerIndex);
  }

  @Override
  public @Nullable ConcurrentMap<String, Object> sharedWithThreads() {
    return sharedWithThreads;
  }

  @Override
  public void abort(MpiError mistake) {
    progress.fail(mistake);
    ending.abort(mistake.errorClass().code(), "found a mistake: " + mistake.detail());
  }
}
