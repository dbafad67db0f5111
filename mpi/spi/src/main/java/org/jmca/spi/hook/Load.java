package org.jmca.spi.hook;

import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * A rank's queues and its traffic.
 *
 * @param posted receives that no message has matched
 * @param unexpected messages that no receive has matched
 * @param sending sends that have not completed
 * @param receiving receives that have matched and not completed
 * @param flows by the peer's index, in ascending order
 */
public record Load(
    int posted, int unexpected, int sending, int receiving, Map<Integer, Flow> flows) {
  /** The fragments exchanged with one peer, and the transport that sends to it now, if any. */
  public record Flow(long sent, long received, String transport) {
    static final Flow NONE = new Flow(0, 0, "");
  }

  public Flow with(int peer) {
    return flows.getOrDefault(peer, Flow.NONE);
  }

  public long total(ToLongFunction<Flow> count) {
    return flows.values().stream().mapToLong(count).sum();
  }
}
