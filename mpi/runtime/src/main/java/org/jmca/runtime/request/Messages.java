package org.jmca.runtime.request;

import static org.jmca.spi.Communicator.ANY_SOURCE;
import static org.jmca.spi.Communicator.ANY_TAG;
import static org.jmca.spi.Communicator.PROC_NULL;

import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.function.LongSupplier;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress.Condition;
import org.jmca.spi.Request;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.Rows;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.Arrival;
import org.jmca.spi.pml.Envelope;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.SendRequest.Mode;
import org.jmca.spi.pml.Transfer;
import org.jmca.support.thread.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * A rank's point-to-point calls, for any thread. They check ranks and tags, serve {@code
 * PROC_NULL}, and take the rank's lock. The caller has checked the buffer against the count.
 */
public final class Messages {
  private static final long WITHDRAWAL_NANOS = 3_000_000_000L;
  private static final Duration LINGERING = Duration.ofSeconds(2);

  /** Makes the caller's own status object, so that a blocking receive allocates nothing else. */
  @FunctionalInterface
  public interface Receipt<T> {
    T of(int source, int tag, long bytes, long signature);
  }

  /** What a probe of {@code PROC_NULL} finds. */
  public static final Arrival NO_PROC =
      new Arrival(-1, new Envelope(0, PROC_NULL, ANY_TAG, 0), null, 0);

  private final PmlSlot pml;
  private final ProgressEngine progress;
  private final boolean survivesFailures;
  // Blocking calls reuse these; one that finds them taken by another thread makes its own.
  private SendRequest ownSend = new SendRequest();
  private ReceiveRequest ownReceive = new ReceiveRequest();
  private final SendRequest sent = new SendRequest();
  private boolean ownSendTaken;
  private boolean ownReceiveTaken;

  // Under the lock. See awaitBeside.
  private final IdentityHashMap<Condition, Condition> awaitedBeside = new IdentityHashMap<>();

  public Messages(ProgressEngine progress, PmlSlot pml, boolean survivesFailures) {
    this.survivesFailures = survivesFailures;
    this.pml = pml;
    this.progress = progress;
    sent.complete();
    progress.onCancelled(this::withdraw);
  }

  public static void checkDestination(Communicator comm, int dest, int tag) {
    if (tag < 0 || ((dest < 0 || dest >= comm.remote().size()) && dest != PROC_NULL)) {
      throw badEnvelope(comm, "destination", dest, tag, tag < 0);
    }
  }

  public static void checkSource(Communicator comm, int source, int tag) {
    if (tag < ANY_TAG
        || source >= comm.remote().size()
        || (source < 0 && source != ANY_SOURCE && source != PROC_NULL)) {
      throw badEnvelope(comm, "source", source, tag, tag < ANY_TAG);
    }
  }

  public void send(
      Communicator comm,
      int dest,
      int tag,
      Object base,
      long offset,
      long count,
      TypeMap type,
      Mode mode) {
    checkDestination(comm, dest, tag);
    if (dest == PROC_NULL) {
      return;
    }
    progress.lock();
    try {
      long bytes = count * type.size();
      sendLocked(
          comm, dest, tag, Rows.shapeOf(base, bytes, type), base, offset, bytes, type, mode, null);
    } finally {
      progress.unlock();
    }
  }

  /** A standard send of all of an array or a segment, with a signature. */
  public void sendSigned(Communicator comm, int dest, int tag, long signature, Object base) {
    checkDestination(comm, dest, tag);
    if (dest == PROC_NULL) {
      return;
    }
    progress.lock();
    try {
      sendLocked(
          comm,
          dest,
          tag,
          signature,
          base,
          0,
          Memory.byteSize(base),
          TypeMap.BYTE,
          Mode.STANDARD,
          null);
    } finally {
      progress.unlock();
    }
  }

  /** Begins {@link #sendSigned}. */
  public SendRequest startSigned(
      Communicator comm, int dest, int tag, long signature, Object base) {
    SendRequest request = new SendRequest();
    request.prepare(comm, dest, tag, base, 0, Memory.byteSize(base), TypeMap.BYTE, Mode.STANDARD);
    request.sign(signature);
    start(request);
    return request;
  }

  public <T> T receive(
      Communicator comm,
      int source,
      int tag,
      Object base,
      long offset,
      long count,
      TypeMap type,
      Receipt<T> receipt) {
    checkSource(comm, source, tag);
    progress.lock();
    try {
      ReceiveRequest request = takeReceive();
      request.prepare(comm, source, tag, base, offset, count * type.size(), type);
      post(request);
      return finish(request, receipt);
    } finally {
      progress.unlock();
    }
  }

  public <T> T sendReceive(
      Communicator comm,
      int dest,
      int sendTag,
      Object sendBase,
      long sendOffset,
      long sendCount,
      TypeMap sendType,
      int source,
      int receiveTag,
      Object receiveBase,
      long receiveOffset,
      long receiveCount,
      TypeMap receiveType,
      Receipt<T> receipt) {
    checkDestination(comm, dest, sendTag);
    checkSource(comm, source, receiveTag);
    progress.lock();
    try {
      ReceiveRequest request = takeReceive();
      long room = receiveCount * receiveType.size();
      request.prepare(comm, source, receiveTag, receiveBase, receiveOffset, room, receiveType);
      post(request);
      try {
        if (dest != PROC_NULL) {
          long bytes = sendCount * sendType.size();
          long shape = Rows.shapeOf(sendBase, bytes, sendType);
          sendLocked(
              comm,
              dest,
              sendTag,
              shape,
              sendBase,
              sendOffset,
              bytes,
              sendType,
              Mode.STANDARD,
              request);
        }
      } catch (MpiError failure) {
        if (failure.errorClass() == ErrorClass.PROC_FAILED) {
          linger(request);
        }
        cancelLocked(request);
        if (progress.failure() == null) {
          // A receive that has matched goes on, and must not fill its buffer after the call.
          progress.await(request);
          request.forgetBuffer();
          ownReceiveTaken &= request != ownReceive;
        }
        throw failure;
      }
      return finish(request, receipt);
    } finally {
      progress.unlock();
    }
  }

  /** The result that all sends share which have left at once. */
  public SendRequest sent() {
    return sent;
  }

  /** Starts a send whose envelope has been checked. */
  public SendRequest startSend(
      Communicator comm,
      int dest,
      int tag,
      Object base,
      long offset,
      long bytes,
      TypeMap type,
      Mode mode) {
    long shape = Rows.shapeOf(base, bytes, type);
    if (mode == Mode.STANDARD && dest != PROC_NULL) {
      progress.lock();
      try {
        if (pml.channel(comm, dest).send(tag, shape, base, offset, bytes, type)) {
          return sent;
        }
      } catch (MpiError _) {
        // The request meets the same fault, and reports it when it is waited for.
      } finally {
        progress.unlock();
      }
    }
    SendRequest request = new SendRequest();
    request.prepare(comm, dest, tag, base, offset, bytes, type, mode);
    request.sign(shape);
    start(request);
    return request;
  }

  /** Starts a prepared send. The caller may have given it a listener. */
  public void start(SendRequest request) {
    checkDestination(request.comm(), request.rank(), request.tag());
    progress.lock();
    try {
      if (request.rank() == PROC_NULL) {
        request.complete();
        return;
      }
      progress.checkAlive();
      pml.module().send(request);
      if (!request.isMet()) {
        // A program that only sends must still take in credit and acceptances.
        progress.poll();
      }
    } finally {
      progress.unlock();
    }
  }

  /** Starts a prepared receive. */
  public void start(ReceiveRequest request) {
    checkSource(request.comm(), request.rank(), request.tag());
    progress.lock();
    try {
      post(request);
    } finally {
      progress.unlock();
    }
  }

  /** Starts a prepared receive of a message that a matched probe has taken. */
  public void start(ReceiveRequest request, Arrival message) {
    progress.lock();
    try {
      if (message == NO_PROC) {
        completeFromNobody(request);
      } else {
        progress.checkAlive();
        MpiError loss = pml.probed().remove(message);
        if (loss == null) {
          pml.module().receive(request, message);
        } else {
          request.fail(loss);
        }
      }
    } finally {
      progress.unlock();
    }
  }

  /** The message that such a receive would get; null only if {@code wait} is false. */
  public @Nullable Envelope probe(Communicator comm, int source, int tag, boolean wait) {
    checkSource(comm, source, tag);
    if (source == PROC_NULL) {
      return NO_PROC.envelope();
    }
    progress.lock();
    try {
      return find(comm, source, tag, wait) ? pml.module().probe(comm, source, tag) : null;
    } finally {
      progress.unlock();
    }
  }

  /** As {@link #probe}, but no other receive can get the message. */
  public @Nullable Arrival matchedProbe(Communicator comm, int source, int tag, boolean wait) {
    checkSource(comm, source, tag);
    if (source == PROC_NULL) {
      return NO_PROC;
    }
    progress.lock();
    try {
      Arrival message =
          find(comm, source, tag, wait) ? pml.module().matchedProbe(comm, source, tag) : null;
      if (message != null) {
        pml.probed().add(message, comm);
      }
      return message;
    } finally {
      progress.unlock();
    }
  }

  /** Tries to cancel a started transfer, which must still be waited for. */
  public void cancel(Transfer request) {
    progress.lock();
    try {
      cancelLocked(request);
    } finally {
      progress.unlock();
    }
    progress.wake();
  }

  /**
   * Waits for a request, or any condition on requests. The request's error is left to the caller.
   */
  public void await(Condition condition) {
    progress.lock();
    try {
      progress.await(condition);
    } finally {
      progress.unlock();
    }
  }

  public boolean test(Condition condition) {
    progress.lock();
    try {
      return progress.test(condition);
    } finally {
      progress.unlock();
    }
  }

  /** Does a call's work that needs no lock, such as file access, and counts it as time in MPI. */
  public long unlocked(LongSupplier work) {
    progress.beginUnlockedWork();
    try {
      return work.getAsLong();
    } finally {
      progress.endUnlockedWork();
    }
  }

  /** Throws a completed request's error, if it has one, with the caller's stack. */
  public static void checkOutcome(Request request) {
    MpiError error = request.error();
    if (error != null) {
      throw error.again();
    }
  }

  private void sendLocked(
      Communicator comm,
      int dest,
      int tag,
      long signature,
      Object base,
      long offset,
      long bytes,
      TypeMap type,
      Mode mode,
      @Nullable ReceiveRequest otherHalf) {
    if (mode == Mode.STANDARD
        && pml.channel(comm, dest).send(tag, signature, base, offset, bytes, type)) {
      return;
    }
    // The credit that would keep this send from waiting for its receive may have arrived.
    progress.drain();
    progress.checkAlive();
    SendRequest request = ownSendTaken ? new SendRequest() : ownSend;
    ownSendTaken = true;
    request.prepare(comm, dest, tag, base, offset, bytes, type, mode);
    request.sign(signature);
    pml.module().send(request);
    if (survivesFailures && otherHalf != null && !request.isMet()) {
      withdrawIfOtherHalfFails(request, otherHalf);
    }
    progress.await(request);
    request.forgetBuffer();
    ownSendTaken &= request != ownSend;
    checkOutcome(request);
  }

  private void withdrawIfOtherHalfFails(SendRequest send, ReceiveRequest receive) {
    awaitBeside(send, new Completions(this, new Request[] {send, receive}, true).allOrFault());
    MpiError fault = receive.error();
    if (!send.isMet() && fault != null) {
      linger(send);
      send.failIfCancelled(fault);
      cancelLocked(send);
    }
  }

  /**
   * The living partner of a failed sendRecv may be about to do its part, or may have gone to
   * recover.
   */
  private void linger(Transfer half) {
    Deadline deadline = Deadline.after(LINGERING);
    awaitBeside(half, () -> half.isMet() || deadline.hasPassed());
  }

  /** A wait that withdraws this transfer if it is cancelled. */
  private void awaitBeside(Transfer half, Condition condition) {
    awaitedBeside.put(condition, half);
    try {
      progress.await(condition);
    } finally {
      awaitedBeside.remove(condition);
    }
  }

  private ReceiveRequest takeReceive() {
    if (ownReceiveTaken) {
      return new ReceiveRequest();
    }
    ownReceiveTaken = true;
    return ownReceive;
  }

  private void post(ReceiveRequest request) {
    if (request.rank() == PROC_NULL) {
      completeFromNobody(request);
    } else {
      progress.checkAlive();
      pml.module().receive(request);
    }
  }

  private <T> T finish(ReceiveRequest request, Receipt<T> receipt) {
    progress.await(request);
    request.forgetBuffer();
    ownReceiveTaken &= request != ownReceive;
    checkOutcome(request);
    return receipt.of(
        request.matchedSource(), request.matchedTag(), request.end(), request.matchedSignature());
  }

  private boolean find(Communicator comm, int source, int tag, boolean wait) {
    Condition arrived = new Probe(pml, comm, source, tag);
    if (wait) {
      progress.await(arrived);
      return true;
    }
    return progress.test(arrived);
  }

  /** A transfer that has matched goes on, and the call must not leave it with the buffer. */
  private void withdraw(Condition cancelled) {
    Condition abandoned = awaitedBeside.getOrDefault(cancelled, cancelled);
    if (abandoned instanceof Transfer transfer) {
      cancelLocked(transfer);
      // Not for ever, as the pml that would end it may be gone.
      long deadline = System.nanoTime() + WITHDRAWAL_NANOS;
      while (!progress.test(transfer) && deadline - System.nanoTime() > 0) {
        Thread.onSpinWait();
      }
    }
    if (abandoned == ownSend) {
      ownSend = new SendRequest();
      ownSendTaken = false;
    } else if (abandoned == ownReceive) {
      ownReceive = new ReceiveRequest();
      ownReceiveTaken = false;
    }
  }

  private void cancelLocked(Transfer request) {
    if (!request.isMet() && progress.failure() == null) {
      pml.module().cancel(request);
    }
  }

  private static void completeFromNobody(ReceiveRequest request) {
    request.match(PROC_NULL, ANY_TAG, 0);
    request.complete();
  }

  private static MpiError badEnvelope(
      Communicator comm, String role, int rank, int tag, boolean tagIsBad) {
    return tagIsBad
        ? new MpiError(ErrorClass.TAG, "tag " + tag + " is negative")
        : new MpiError(
            ErrorClass.RANK,
            "%s %d is not one of the %d ranks of %s"
                .formatted(role, rank, comm.remote().size(), comm));
  }
}
