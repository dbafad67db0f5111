package org.jmca.runtime.objects;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.spi.Communicator;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.coll.CallSignature;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Outcome;
import org.jmca.spi.coll.Withdrawal;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.ActivePml;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one collective on objects, whose lengths their receivers do not know. As in any
 * collective, they carry the call's signature, or the news that it has failed.
 */
public final class ObjectTransfers {
  /** Stands for an object that a failure has kept from being made or received. */
  static final MemorySegment MISSING = MemorySegment.ofArray(new byte[0]);

  final Outcome outcome;
  private final ActivePml pml;
  private final Progress progress;
  private final Communicator comm;
  private final int tag;
  private final long signature;
  private final List<SendRequest> sends = new ArrayList<>();

  ObjectTransfers(
      ActivePml pml, Progress progress, OpenCommunicator open, Collective function, int root) {
    this.pml = pml;
    this.progress = progress;
    this.comm = open.view();
    this.tag = open.collectives().nextObjectTag();
    this.signature = CallSignature.of(function, root == Communicator.ROOT ? comm.rank() : root);
    this.outcome = new Outcome(function, comm, signature);
  }

  /** The bytes that a completed, allocating receive got. */
  public static MemorySegment contents(ReceiveRequest request) {
    return request.base() instanceof byte[] array
        ? MemorySegment.ofArray(array)
        : (MemorySegment) request.base();
  }

  /** Only starts it. The bytes must not change. */
  void send(int dest, MemorySegment bytes) {
    if (outcome.isAbandoned()) {
      return;
    }
    SendRequest request = new SendRequest();
    request.prepare(
        comm, dest, tag, bytes, 0, bytes.byteSize(), TypeMap.BYTE, SendRequest.Mode.STANDARD);
    request.sign(bytes.equals(MISSING) ? outcome.signature() : signature);
    sends.add(request);
    locked(() -> pml.module().send(request));
  }

  MemorySegment receive(int source) {
    if (outcome.isAbandoned()) {
      return MISSING;
    }
    ReceiveRequest request = new ReceiveRequest();
    request.prepareAllocating(comm, source, tag);
    locked(
        () -> {
          pml.module().receive(request);
          progress.await(request);
        });
    long theirs = request.matchedSignature();
    if (theirs != 0 && !outcome.accepts(source, theirs)) {
      return MISSING;
    }
    return isSound(request.error()) ? contents(request) : MISSING;
  }

  /** Waits for the sends, or else lets nobody wait for this rank. */
  void finish() {
    locked(
        () -> {
          sends.stream().filter(SendRequest::isMet).forEach(send -> isSound(send.error()));
          if (outcome.isAbandoned()) {
            sends.stream().filter(send -> !send.isMet()).forEach(pml.module()::cancel);
            if (!outcome.isInterrupted()) {
              new Withdrawal(pml, comm, tag, outcome).tellAll();
            }
          }
          for (SendRequest send : sends) {
            progress.await(send);
            boolean _ = isSound(send.error());
          }
        });
  }

  private boolean isSound(@Nullable MpiError error) {
    if (error != null) {
      outcome.fail(error);
    }
    return error == null;
  }

  private void locked(Runnable action) {
    progress.lock();
    try {
      action.run();
    } finally {
      progress.unlock();
    }
  }
}
