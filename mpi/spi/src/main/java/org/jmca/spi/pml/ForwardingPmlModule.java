package org.jmca.spi.pml;

import org.jmca.spi.Communicator;
import org.jmca.spi.MpiError;
import org.jmca.spi.btl.Landing;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;
import org.jspecify.annotations.Nullable;

/**
 * What a wrapper extends. It passes every call to the module within, so a wrapper overrides only
 * what it is interested in. It binds no channel, so that each message comes by as a request; a
 * wrapper that can follow a {@link Channel} overrides {@link #bind} too.
 */
public abstract class ForwardingPmlModule implements PmlModule {
  /** The module within. */
  protected final PmlModule inner;

  protected ForwardingPmlModule(PmlModule inner) {
    this.inner = inner;
  }

  @Override
  public void send(SendRequest request) {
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
  public void abandon(int peer, MpiError cause) {
    inner.abandon(peer, cause);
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
  public boolean findLanding(Route from, int tag, int length, Landing place) {
    return inner.findLanding(from, tag, length, place);
  }

  @Override
  public boolean expectsMore() {
    return inner.expectsMore();
  }
}
