package org.jmca.pml.monitoring;

import org.jmca.spi.Communicator;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.Arrival;
import org.jmca.spi.pml.Channel;
import org.jmca.spi.pml.Envelope;
import org.jmca.spi.pml.Pending;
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
  public Channel bind(Communicator comm, int rank) {
    Channel within = inner.bind(comm, rank);
    return new Channel() {
      @Override
      public boolean send(
          int tag, long signature, Object base, long offset, long bytes, TypeMap type) {
        boolean sent = within.send(tag, signature, base, offset, bytes, type);
        if (sent) {
          tally.count(comm, rank, tag, bytes);
        }
        return sent;
      }

      @Override
      public int receive(int tag, Object base, long offset, int room, int looks) {
        return within.receive(tag, base, offset, room, looks);
      }

      @Override
      public int receivedTag() {
        return within.receivedTag();
      }

      @Override
      public long receivedSignature() {
        return within.receivedSignature();
      }
    };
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
  public Pending pending() {
    return inner.pending();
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
  public void onFragment(Route from, int tag, ModuleMemory data, long offset, int length) {
    inner.onFragment(from, tag, data, offset, length);
  }

  @Override
  public boolean expectsMore() {
    return inner.expectsMore();
  }
}
