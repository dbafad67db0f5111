package org.jmca.runtime.inspect;

import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jmca.runtime.control.Message;

/**
 * What other ranks' programs must do before a wait can end.
 *
 * @param choices one peer of each of these sets must act
 * @param lock the name of a window's lock that all its holders must give up, or empty
 */
record Need(Set<Set<Integer>> choices, String lock) {
  /** Of a wait that ends by itself, or that is not understood. */
  static final Need NOTHING = new Need(Set.of(), "");

  static Need anyOf(Set<Integer> peers) {
    return peers.isEmpty() ? NOTHING : new Need(Set.of(peers), "");
  }

  static Need allOf(Set<Integer> peers) {
    return new Need(peers.stream().map(Set::of).collect(Collectors.toSet()), "");
  }

  /** The name of one member's lock in a window, as held exclusively or in any way. */
  static String lockName(String windowKey, int peer, boolean exclusive) {
    return windowKey + "/" + peer + (exclusive ? "/exclusive" : "");
  }

  Set<Integer> peers() {
    Set<Integer> all = new HashSet<>();
    choices.forEach(all::addAll);
    return all;
  }

  Message encode() {
    return Message.of(choices.stream().map(Need::encodePeers).toList(), lock);
  }

  static Need decode(Message in) {
    return new Need(
        in.message(0).messages().stream().map(Need::decodePeers).collect(Collectors.toSet()),
        in.text(1));
  }

  static Message encodePeers(Set<Integer> peers) {
    return Message.of(peers.toArray());
  }

  static Set<Integer> decodePeers(Message in) {
    return in.texts().stream().map(Integer::valueOf).collect(Collectors.toSet());
  }
}
