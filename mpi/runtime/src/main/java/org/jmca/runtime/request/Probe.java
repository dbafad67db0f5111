package org.jmca.runtime.request;

import org.jmca.spi.Communicator;
import org.jmca.spi.Progress;
import org.jmca.spi.RankView;

/** Met once a message has arrived that such a receive would get. */
public record Probe(RankView rank, Communicator comm, int source, int tag)
    implements Progress.Condition {
  @Override
  public boolean isMet() {
    return rank.pml().probe(comm, source, tag) != null;
  }
}
