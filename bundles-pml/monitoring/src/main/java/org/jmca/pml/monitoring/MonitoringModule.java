package org.jmca.pml.monitoring;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.Communicator;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.Arrival;
import org.jmca.spi.pml.Envelope;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.pml.PmlState;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.Transfer;
import org.jspecify.annotations.Nullable;

/** Counts each send as it begins, so one that a successor takes over is counted once. */
final class MonitoringModule implements PmlModule {
  private final PmlModule inner;
  private final Tally tally;

  MonitoringModule(PmlModule inner, Tally tally) {
    this.inner = inner;
    this.tally = tally;
  }

  @Override
  public boolean trySend(
      Communicator comm, int dest, int tag, Object base, long offset, long bytes, TypeMap type) {
    boolean sent = inner.trySend(comm, dest, tag, base, offset, bytes, type);
    if (sent) {
      tally.count(comm, dest, tag, bytes);
    }
    return sent;
  }

  @Override
  public boolean trySendSigned(
      Communicator comm,
      int dest,
      int tag,
      long signature,
      Object base,
      long offset,
      long bytes,
      TypeMap type) {
    boolean sent = inner.trySendSigned(comm, dest, tag, signature, base, offset, bytes, type);
    if (sent) {
      tally.count(comm, dest, tag, bytes);
    }
    return sent;
  }

  @Override
  public void send(SendRequest request) {
    // First, as a request that completes at once may be reused by its listener.
    tally.count(request.comm(), request.rank(), request.tag(), request.bytes());
    inner.send(request);
  }

  @Override
  public void receive(ReceiveRequest request) {
    inner.receive(request);
  }

  @Override
  public void receive(ReceiveRequest request, Arrival message) {
    inner.receive(request, message);
  }

  @Override
  public @Nullable Envelope probe(Communicator comm, int source, int tag) {
    return inner.probe(comm, source, tag);
  }

  @Override
  public @Nullable Arrival matchedProbe(Communicator comm, int source, int tag) {
    return inner.matchedProbe(comm, source, tag);
  }

  @Override
  public void cancel(Transfer request) {
    inner.cancel(request);
  }

  @Override
  public PmlState snapshot() {
    return inner.snapshot();
  }

  @Override
  public PmlState handOver() {
    return inner.handOver();
  }

  @Override
  public void takeOver(PmlState state) {
    inner.takeOver(state);
  }

  @Override
  public void onFragment(Route from, int tag, MemorySegment data, long offset, int length) {
    inner.onFragment(from, tag, data, offset, length);
  }
}
