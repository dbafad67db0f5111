package org.jmca.runtime.inspect;

import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jmca.runtime.control.Message;

/**
 * A rank's queues and its traffic.
 *
 * @param posted receives that no message has matched
 * @param unexpected messages that no receive has matched
 * @param sending sends that have not completed
 * @param receiving receives that have matched and not completed
 * @param flows by the peer's index
 */
record Load(
    int posted, int unexpected, int sending, int receiving, NavigableMap<Integer, Flow> flows) {
  /** The fragments exchanged with one peer, and the transport that sends to it now, if any. */
  record Flow(long sent, long received, String transport) {
    static final Flow NONE = new Flow(0, 0, "");
  }

  Flow with(int peer) {
    return flows.getOrDefault(peer, Flow.NONE);
  }

  long total(ToLongFunction<Flow> count) {
    return flows.values().stream().mapToLong(count).sum();
  }

  Message encode() {
    List<Message> each =
        flows.keySet().stream()
            .map(p -> Message.of(p, with(p).sent(), with(p).received(), with(p).transport()))
            .toList();
    return Message.of(posted, unexpected, sending, receiving, each);
  }

  static Load decode(Message in) {
    NavigableMap<Integer, Flow> flows = new TreeMap<>();
    for (Message flow : in.message(4).messages()) {
      flows.put(flow.integer(0), new Flow(flow.number(1), flow.number(2), flow.text(3)));
    }
    return new Load(in.integer(0), in.integer(1), in.integer(2), in.integer(3), flows);
  }
}
