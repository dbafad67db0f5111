package org.jmca.spi;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A process that this rank can talk to, itself included. A rank has one object for each. */
public final class Peer {
  private final int index;
  private final PeerId id;
  private final boolean sameJob;
  private final boolean sameHost;
  private final boolean self;
  private final Supplier<String> hostLookup;
  private volatile @Nullable String host;

  public Peer(int index, PeerId id, PeerId ownId, boolean sameHost, Supplier<String> hostLookup) {
    this.index = index;
    this.id = id;
    this.sameJob = id.job().equals(ownId.job());
    this.sameHost = sameHost;
    this.self = sameJob && id.rank() == ownId.rank();
    this.hostLookup = hostLookup;
  }

  /**
   * Its place in this rank's table of peers. The ranks of this job come first, in order; other
   * jobs' follow as they become known. No index is given out twice.
   */
  public int index() {
    return index;
  }

  public PeerId id() {
    return id;
  }

  public boolean sameJob() {
    return sameJob;
  }

  public boolean sameHost() {
    return sameHost;
  }

  public boolean self() {
    return self;
  }

  /** The name of its machine. The first call may ask the launcher, so not under the rank's lock. */
  public String host() {
    String known = host;
    if (known == null) {
      known = hostLookup.get();
      host = known;
    }
    return known;
  }

  /**
   * How messages name it: "rank 3", with its job and, once known, its host if they are not ours.
   */
  @Override
  public String toString() {
    String known = host;
    return "rank "
        + id.rank()
        + (sameJob ? "" : " of job " + id.job())
        + (sameHost || known == null ? "" : " on " + known);
  }
}
