package org.jmca.runtime.swap;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jmca.runtime.progress.Absence;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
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

/**
 * Stands in while a rank has no pml. It keeps the state that the last one handed over, and every
 * call and fragment since, for the next one.
 */
final class ParkedPml implements PmlModule {
  private final Queue<Consumer<PmlModule>> backlog = new ArrayDeque<>();
  private final Progress progress;
  private PmlState state;
  private boolean probed;
  private Progress.@Nullable Source vigil;

  ParkedPml(PmlState state, Progress progress) {
    this.state = state;
    this.progress = progress;
  }

  /** Fails the rank if traffic waits here for too long. */
  void expect(Absence absence) {
    endVigil();
    vigil = absence.watch(progress, "a message", this::hasTraffic);
  }

  /** Gives the successor all that has been kept. If it refuses the state, nothing is lost. */
  void passTo(PmlModule successor) {
    successor.takeOver(state);
    endVigil();
    try {
      while (!backlog.isEmpty()) {
        backlog.remove().accept(successor);
      }
    } catch (RuntimeException broken) {
      progress.fail(new MpiError(ErrorClass.INTERN, "the new pml failed: " + broken, broken));
    }
  }

  @Override
  public boolean trySend(
      Communicator comm, int dest, int tag, Object base, long offset, long bytes, TypeMap type) {
    return false;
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
  public void onFragment(Route from, int tag, MemorySegment data, long offset, int length) {
    MemorySegment copy = MemorySegment.ofArray(new long[Math.ceilDiv(length, Long.BYTES)]);
    MemorySegment.copy(data, offset, copy, 0, length);
    backlog.add(pml -> pml.onFragment(from, tag, copy, 0, length));
  }

  @Override
  public PmlState snapshot() {
    return state;
  }

  @Override
  public PmlState handOver() {
    endVigil();
    return state;
  }

  @Override
  public void takeOver(PmlState other) {
    state = other;
  }

  private boolean hasTraffic() {
    return probed
        || !backlog.isEmpty()
        || !state.posted().isEmpty()
        || state.pairs().stream().anyMatch(ParkedPml::isBusy);
  }

  private static boolean isBusy(PmlState.Pair pair) {
    return Stream.of(
            pair.queued(), pair.announced(), pair.streaming(), pair.accepting(), pair.incoming())
        .anyMatch(transfers -> !transfers.isEmpty());
  }

  private void endVigil() {
    if (vigil != null) {
      progress.deactivate(vigil);
      vigil = null;
    }
  }
}
