package org.jmca.spi.hook;

import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What other ranks' programs must do before a wait can end.
 *
 * @param choices one peer of each of these sets must act
 * @param lock the name of a window's lock that all its holders must give up, or empty
 */
public record Need(Set<Set<Integer>> choices, String lock) {
  /** Of a wait that ends by itself, or that is not understood. */
  public static final Need NOTHING = new Need(Set.of(), "");

  public static Need anyOf(Set<Integer> peers) {
    return peers.isEmpty() ? NOTHING : new Need(Set.of(peers), "");
  }

  public static Need allOf(Set<Integer> peers) {
    return new Need(peers.stream().map(Set::of).collect(Collectors.toSet()), "");
  }

  /** The name of one member's lock in a window, as held exclusively or in any way. */
  public static String lockName(String windowKey, int peer, boolean exclusive) {
    return windowKey + "/" + peer + (exclusive ? "/exclusive" : "");
  }

  public Set<Integer> peers() {
    Set<Integer> all = new HashSet<>();
    choices.forEach(all::addAll);
    return all;
  }
}
