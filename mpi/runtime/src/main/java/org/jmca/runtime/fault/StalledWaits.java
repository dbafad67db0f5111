package org.jmca.runtime.fault;

import org.jmca.runtime.progress.Obstacles;
import org.jmca.runtime.request.Completions;
import org.jmca.runtime.request.Probe;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.pml.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/** The waits that a fault ends with no request failing: probes, and receives that stay posted. */
record StalledWaits(Faults faults) implements Obstacles {
  @Override
  public boolean standInWayOf(Progress.Condition condition) {
    return condition instanceof Completions several
        ? several.isHopeless(this::errorOf)
        : errorOf(condition) != null;
  }

  @Override
  public void interrupt(Progress.Condition condition) {
    if (condition instanceof Completions several && several.isHopeless(this::errorOf)) {
      several.endEarly(this::errorOf);
    }
    MpiError error = errorOf(condition);
    if (error != null) {
      throw error;
    }
  }

  private @Nullable MpiError errorOf(Progress.Condition condition) {
    if (condition instanceof Probe probe) {
      return faults.ofUnmatched(probe.comm(), probe.source(), probe.tag());
    }
    return condition instanceof ReceiveRequest receive
            && !receive.isMet()
            && receive.outlastsFailures()
            && receive.matchedSource() == Communicator.ANY_SOURCE
        ? faults.ofAnySource(receive.comm(), ErrorClass.PROC_FAILED_PENDING)
        : null;
  }
}
