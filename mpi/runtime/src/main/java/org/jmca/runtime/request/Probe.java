package org.jmca.runtime.request;

import org.jmca.runtime.progress.ArrivalCondition;
import org.jmca.spi.Communicator;
import org.jmca.spi.pml.ActivePml;

/** Met once a message has arrived that such a receive would get. */
public record Probe(ActivePml pml, Communicator comm, int source, int tag)
    implements ArrivalCondition {
  @Override
  public boolean isMet() {
    return pml.module().probe(comm, source, tag) != null;
  }
}
