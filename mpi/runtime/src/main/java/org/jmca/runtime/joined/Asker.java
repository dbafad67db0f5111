package org.jmca.runtime.joined;

import java.util.ArrayList;
import java.util.List;
import org.jmca.runtime.control.Message;
import org.jmca.runtime.route.Peers;
import org.jmca.spi.Peer;
import org.jmca.spi.PeerId;

/** A request between jobs starts with its sender's job and rank. */
final class Asker {
  static final int FIELDS = 2;

  private Asker() {}

  static Message request(Peers peers, Object... more) {
    PeerId self = peers.self().id();
    List<Object> fields = new ArrayList<>(List.of(self.job(), self.rank()));
    fields.addAll(List.of(more));
    return Message.ofAll(fields);
  }

  static Peer of(Peers peers, Message request) {
    return peers.get(peers.indexOf(new PeerId(request.text(0), request.integer(1))));
  }
}
