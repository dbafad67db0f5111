package org.jmca.runtime.hook;

import static org.jmca.spi.Communicator.ANY_SOURCE;
import static org.jmca.spi.Communicator.ANY_TAG;

import java.util.ArrayList;
import java.util.List;
import org.jmca.runtime.comm.Communicators;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.request.Probe;
import org.jmca.spi.pml.Arrival;
import org.jmca.spi.pml.Envelope;

/** Finds the unreceived messages that a receive would have got, but for one part of each. */
final class NearMisses {
  private static final int MOST = 3;

  private NearMisses() {}

  /** Each is the rest of a sentence that starts with the receiver's name. */
  static List<String> of(List<Probe> sought, List<Arrival> unexpected, Communicators known) {
    List<String> found = new ArrayList<>();
    for (Arrival arrival : unexpected) {
      Envelope envelope = arrival.envelope();
      for (Probe probe : sought) {
        List<String> parts = differences(probe, arrival);
        if (envelope.tag() >= 0 && parts.size() == 1 && found.size() < MOST) {
          found.add(
              "has a message of %d bytes from rank %d %s: only the %s differs"
                  .formatted(
                      envelope.bytes(),
                      arrival.peer(),
                      WaitReader.envelope(envelope.tag(), nameOf(envelope.communicator(), known)),
                      parts.getFirst()));
          break;
        }
      }
    }
    return found.stream().distinct().toList();
  }

  private static List<String> differences(Probe probe, Arrival arrival) {
    List<String> parts = new ArrayList<>();
    if (probe.tag() != ANY_TAG && probe.tag() != arrival.envelope().tag()) {
      parts.add("tag");
    }
    if (probe.source() != ANY_SOURCE
        && probe.comm().remote().peer(probe.source()) != arrival.peer()) {
      parts.add("source");
    }
    if (probe.comm().id() != arrival.envelope().communicator()) {
      parts.add("communicator");
    }
    return parts;
  }

  private static String nameOf(long id, Communicators known) {
    return known.live().stream()
        .map(OpenCommunicator::view)
        .filter(comm -> comm.id() == id)
        .map(Object::toString)
        .findAny()
        .orElse("a communicator that it does not have");
  }
}
