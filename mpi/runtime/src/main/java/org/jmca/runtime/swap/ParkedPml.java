package org.jmca.runtime.swap;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.jmca.runtime.progress.MissingComponent;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.spi.pml.Arrival;
import org.jmca.spi.pml.Envelope;
import org.jmca.spi.pml.Pending;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.pml.PmlState;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * Stands in while a rank has no pml. It keeps the state that the last one handed over, and every
 * call and fragment since, for the next one.
 */
final class ParkedPml implements PmlModule {
  private final Queue<Consumer<PmlModule>> backlog = new ArrayDeque<>();
  private final Progress progress;
  private PmlState state;
  private boolean probed;
  private Progress.@Nullable Source watchdog;

  ParkedPml(PmlState state, Progress progress) {
    this.state = state;
    this.progress = progress;
  }

  /** Fails the rank if traffic waits here for too long. */
  void expect(MissingComponent absence) {
    endWatchdog();
    watchdog = absence.watch(progress, "a message", this::hasTraffic);
  }

  /** The program goes on unobserved, so what wrappers knew of it would turn false. */
  void dropMemos() {
    state = state.withMemos(List.of());
  }

  /** Gives the successor all that has been kept. If it refuses the state, nothing is lost. */
  void passTo(PmlModule successor) {
    successor.takeOver(state);
    endWatchdog();
    try {
      while (!backlog.isEmpty()) {
        backlog.remove().accept(successor);
      }
    } catch (RuntimeException broken) {
      progress.fail(new MpiError(ErrorClass.INTERN, "the new pml failed: " + broken, broken));
    }
  }

  @Override
  public void send(SendRequest request) {
    backlog.add(pml -> pml.send(request));
  }

  @Override
  public void receive(ReceiveRequest request) {
    backlog.add(pml -> pml.receive(request));
  }

  @Override
  public void receive(ReceiveRequest request, Arrival message) {
    backlog.add(pml -> pml.receive(request, message));
  }

  @Override
  public @Nullable Envelope probe(Communicator comm, int source, int tag) {
    probed = true;
    return null;
  }

  @Override
  public @Nullable Arrival matchedProbe(Communicator comm, int source, int tag) {
    probed = true;
    return null;
  }

  @Override
  public void cancel(Transfer request) {
    backlog.add(
        pml -> {
          if (!request.isMet()) {
            pml.cancel(request);
          }
        });
  }

  @Override
  public void abandon(int peer, MpiError cause) {
    backlog.add(pml -> pml.abandon(peer, cause));
  }

  @Override
  public void onFragment(Route from, int tag, ModuleMemory data, long offset, int length) {
    if (data == ModuleMemory.NONE) { // It has landed in its receive.
      backlog.add(pml -> pml.onFragment(from, tag, data, 0, length));
      return;
    }
    MemorySegment copy = MemorySegment.ofArray(new long[Math.ceilDiv(length, Long.BYTES)]);
    data.get(offset, copy, 0, length);
    backlog.add(pml -> pml.onFragment(from, tag, ModuleMemory.checked(copy), 0, length));
  }

  @Override
  public Pending pending() {
    return state.pending();
  }

  @Override
  public PmlState handOver() {
    endWatchdog();
    return state;
  }

  @Override
  public void takeOver(PmlState other) {
    state = other;
  }

  private boolean hasTraffic() {
    return probed
        || !backlog.isEmpty()
        || !pending().posted().isEmpty()
        || pending().inFlight().findAny().isPresent();
  }

  private void endWatchdog() {
    if (watchdog != null) {
      progress.deactivate(watchdog);
      watchdog = null;
    }
  }
}
