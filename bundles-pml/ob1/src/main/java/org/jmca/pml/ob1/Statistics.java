package org.jmca.pml.ob1;

import org.jmca.base.Context;
import org.jmca.base.Counter;

/** What tools can read of ob1's traffic. */
final class Statistics {
  final Counter eagerSends;
  final Counter rendezvousSends;
  final Counter unexpectedMessages;
  final Counter unexpectedBytes;
  final Counter unexpectedBytesPeak;

  Statistics(Context context) {
    eagerSends = context.counter("eager_sends", "Messages sent before they were matched.");
    rendezvousSends = context.counter("rendezvous_sends", "Messages that waited to be matched.");
    unexpectedMessages =
        context.counter("unexpected_messages", "Messages that came before their receive.");
    unexpectedBytes = context.counter("unexpected_bytes", "Data of unreceived messages held now.");
    unexpectedBytesPeak =
        context.counter("unexpected_bytes_peak", "The most data of unreceived messages ever held.");
  }
}
