package org.jmca.runtime.inspect;

import java.util.List;
import java.util.Set;
import org.jmca.runtime.control.Message;

/**
 * On whom a rank depends.
 *
 * @param needs one for each waiting thread
 * @param background peers that could move one of its non-blocking collectives on
 * @param locks the {@linkplain Need#lockName names} of the locks that it holds
 * @param finalizing it waits in Finalize, so its program will never act again
 */
record Stance(List<Need> needs, Set<Integer> background, Set<String> locks, boolean finalizing) {
  static final Stance FREE = new Stance(List.of(), Set.of(), Set.of(), false);

  Message encode() {
    return Message.of(
        needs.stream().map(Need::encode).toList(),
        Need.encodePeers(background),
        List.copyOf(locks),
        finalizing);
  }

  static Stance decode(Message in) {
    return new Stance(
        in.message(0).messages().stream().map(Need::decode).toList(),
        Need.decodePeers(in.message(1)),
        Set.copyOf(in.message(2).texts()),
        Boolean.parseBoolean(in.text(3)));
  }
}
