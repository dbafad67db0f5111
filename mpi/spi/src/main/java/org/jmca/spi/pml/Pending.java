package org.jmca.spi.pml;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a pml has not finished. Every list is oldest first for each peer.
 *
 * @param posted receives that no message has matched
 * @param unexpected messages that no receive has matched
 * @param unmatched sends whose envelope has left, and which wait for a receive
 * @param moving all other sends, and the receives that have matched
 * @param owed the peers to which an envelope, or a word about a cancellation, has yet to leave
 */
public record Pending(
    List<ReceiveRequest> posted,
    List<Arrival> unexpected,
    List<SendRequest> unmatched,
    List<Transfer> moving,
    Set<Integer> owed) {
  /** The sends that have begun and the receives that have matched, but not completed. */
  public Stream<Transfer> inFlight() {
    return Stream.concat(unmatched.stream(), moving.stream());
  }

  /** Whether nothing more will leave unless something arrives or is called. */
  public boolean isAtRest() {
    return moving.isEmpty() && owed.isEmpty();
  }
}
