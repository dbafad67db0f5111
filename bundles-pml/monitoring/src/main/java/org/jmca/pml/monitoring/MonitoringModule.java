package org.jmca.pml.monitoring;

import org.jmca.spi.Communicator;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.Channel;
import org.jmca.spi.pml.ForwardingPmlModule;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.pml.SendRequest;

/** Counts each send as it begins, so one that a successor takes over is counted once. */
final class MonitoringModule extends ForwardingPmlModule {

  private final Tally tally;

  MonitoringModule(PmlModule inner, Tally tally) {
    super(inner);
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
}
