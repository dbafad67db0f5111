package org.jmca.btl.ofi;

import static org.jmca.btl.ofi.Constants.FI_ATOMIC;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import org.jmca.base.Scope;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.Progress;
import org.jmca.spi.btl.BtlContext;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.btl.RemoteAccess;
import org.jmca.support.launch.OutsideFiles;
import org.jmca.support.wire.Decoder;
import org.jspecify.annotations.Nullable;

/** One rank's endpoint. It is always polled, as any peer may begin to send. */
final class OfiModule implements BtlModule, Progress.Source {
  private final Progress progress;
  private final Fabric fabric;
  private final Inbox inbox;
  private final Ticker ticker;
  private final @Nullable Exposures exposures;

  /** By their peers' secrets. {@link #connect} makes them outside the lock. */
  private final Map<Long, Outlet> outlets = new ConcurrentHashMap<>();

  private final Queue<Outlet> unopened = new ConcurrentLinkedQueue<>();
  private volatile boolean hasStopped;

  OfiModule(BtlContext context, Libfabric library, Provider provider, Fabric.Settings settings)
      throws IOException {
    Scope scope = JointClosing.scopeOf(context, provider);
    progress = context.rank().progress();
    Arena arena = scope.own(Arena.ofShared());
    Scope exposedMemory = scope.child("the memory that btl/ofi exposes");
    Scope outlastingEndpoint = scope.child("the note of the provider's file");
    Endpoint endpoint;
    try (JvmSignals _ = new JvmSignals()) {
      int operations = settings.sendBuffers() + settings.receiveBuffers();
      endpoint =
          new Endpoint(library, provider, scope, arena, context.rank().worldSize(), operations);
    }
    Path file = endpoint.sharedFile();
    if (file != null) {
      outlastingEndpoint.own(OutsideFiles.note(context.rank().jobFolder(), file));
    }
    fabric = new Fabric(context, settings, endpoint, arena);
    inbox = new Inbox(fabric, context, arena);
    Atomics atomics =
        provider.offers(FI_ATOMIC) && fabric.mayTouchUserMemory
            ? new Atomics(fabric.transfers, Math.max(Wire.LEAST_ROOM, settings.room()))
            : null;
    exposures = atomics == null || atomics.longest == 0 ? null : new Exposures(fabric, atomics);
    if (exposures != null) {
      exposedMemory.onClose(exposures::releaseAll);
    }
    ticker = context.scope().own(new Ticker(progress, settings.pollInterval()));
    context.scope().onClose(this::stopIfRunning);
  }

  @Override
  public byte[] address() {
    return fabric.address.encode().toBytes();
  }

  @Override
  public void start() {
    progress.activate(this);
  }

  @Override
  public boolean reaches(Peer peer, byte[] address) {
    try {
      return fabric.address.reaches(Address.decode(new Decoder(address)), peer);
    } catch (ProtocolException _) {
      return false;
    }
  }

  @Override
  public BtlEndpoint connect(Peer peer, byte[] encoded) throws IOException {
    Address address = Address.decode(new Decoder(encoded));
    Outlet fresh = new Outlet(fabric, peer, address);
    Outlet known = outlets.putIfAbsent(address.secret(), fresh);
    if (known != null) {
      return known;
    }
    unopened.add(fresh);
    progress.wake();
    return fresh;
  }

  @Override
  public @Nullable RemoteAccess remoteAccess() {
    return exposures;
  }

  @Override
  public int poll() {
    int events = inbox.completions.dispatch() + fabric.retries.attemptAll();
    for (; !unopened.isEmpty(); events++) {
      open(unopened.remove());
    }
    if (events != 0) {
      ticker.noteTraffic();
    }
    return events;
  }

  @Override
  public void willSleep() {
    ticker.arm();
  }

  @Override
  public void release(Peer peer) {
    if (!fabric.stopped) {
      Predicate<Outlet> isToPeer = outlet -> outlet.peer.index() == peer.index();
      outlets.values().removeIf(isToPeer);
      unopened.removeIf(isToPeer);
      inbox.outlets.remove(isToPeer).forEach(Outlet::release);
      inbox
          .intakes
          .remove(intake -> intake.route.peer().index() == peer.index())
          .forEach(Intake::release);
      fabric.release(peer);
    }
  }

  @Override
  public void stop() {
    fabric.stopped = true;
    hasStopped = true;
    progress.deactivate(this);
    inbox.intakes.all().forEach(intake -> intake.route.withdraw(intake));
    inbox.completions.revoke();
    fabric.buffers.revoke();
  }

  /** A container may close the scope with no warning, and no call may then reach the library. */
  private void stopIfRunning() {
    if (!hasStopped) {
      progress.lock();
      try {
        stop();
      } finally {
        progress.unlock();
      }
    }
  }

  private void open(Outlet outlet) {
    try {
      outlet.open(fabric.destination(outlet.peer, outlet.address), inbox.outlets.add(outlet));
    } catch (IOException failure) {
      String detail =
          "%s cannot reach %s through libfabric: %s"
              .formatted(fabric.rank.self(), outlet.peer, failure.getMessage());
      fabric.rank.cannotReach(outlet.peer, new MpiError(ErrorClass.PROC_ABORTED, detail, failure));
    }
  }
}
