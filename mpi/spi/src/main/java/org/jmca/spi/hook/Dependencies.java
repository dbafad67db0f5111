package org.jmca.spi.hook;

import java.util.List;
import java.util.Set;

/**
 * On whom a rank depends.
 *
 * @param needs one for each waiting thread
 * @param background peers that could move one of its non-blocking collectives on
 * @param locks the {@linkplain Need#lockName names} of the locks that it holds
 * @param finalizing it waits in Finalize, so its program will never act again
 */
public record Dependencies(
    List<Need> needs, Set<Integer> background, Set<String> locks, boolean finalizing) {
  public static final Dependencies NONE = new Dependencies(List.of(), Set.of(), Set.of(), false);
}
