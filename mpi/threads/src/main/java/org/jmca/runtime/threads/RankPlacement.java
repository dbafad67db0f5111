package org.jmca.runtime.threads;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jmca.support.linux.Hosts;

/**
 * What sets one rank of a {@link ThreadJob} apart.
 *
 * @param host the name that it gives its host; ranks with different names count as remote
 * @param mca its own parameters, as strong as {@code --mca}
 * @param appNumber the index of its program among those of the job
 */
public record RankPlacement(String host, Map<String, String> mca, int appNumber) {
  public RankPlacement {
    mca = Map.copyOf(mca);
  }

  /** So many ranks of one program on this host. */
  public static List<RankPlacement> alike(int ranks, Map<String, String> mca) {
    if (ranks < 1) {
      throw new IllegalArgumentException("a job needs at least 1 rank, not " + ranks);
    }
    return Collections.nCopies(ranks, new RankPlacement(Hosts.localName(), mca, 0));
  }
}
