package org.jmca.spi.coll;

import org.jmca.spi.Communicator;
import org.jmca.spi.pml.ActivePml;
import org.jmca.spi.pml.Envelope;

/**
 * Looks, once a call has stood still for a while, for a message of its tag that belongs to another
 * call. Ranks that disagree may run different algorithms, in which none asks for what another sent.
 */
final class StrayMessages {
  private static final int LOOKS_PER_CLOCK = 16;
  private static final long PATIENCE_NANOS = 100_000_000;

  private final ActivePml pml;
  private final Outcome outcome;
  private int looks;
  private long since;

  StrayMessages(ActivePml pml, Outcome outcome) {
    this.pml = pml;
    this.outcome = outcome;
  }

  void noteProgress() {
    looks = 0;
  }

  /** For each time that the call is found waiting. It may abandon the call. */
  void noteWaiting(int tag) {
    if (++looks % LOOKS_PER_CLOCK != 0) {
      return;
    }
    long now = System.nanoTime();
    if (looks == LOOKS_PER_CLOCK) {
      since = now;
    } else if (now - since > PATIENCE_NANOS) {
      since = now;
      search(tag);
    }
  }

  void search(int tag) {
    Communicator comm = outcome.comm();
    for (int source = 0; source < comm.remote().size() && !outcome.isAbandoned(); source++) {
      Envelope waiting = pml.module().probe(comm, source, tag);
      if (waiting != null && CallSignature.contradicts(outcome.sound(), waiting.signature())) {
        outcome.reject(outcome.sound(), comm.remote().peer(source), waiting.signature());
      }
    }
  }
}
