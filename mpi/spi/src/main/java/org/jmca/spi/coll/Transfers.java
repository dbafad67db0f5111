package org.jmca.spi.coll;

import java.util.ArrayList;
import java.util.List;
import org.jmca.base.Counter;
import org.jmca.spi.MpiError;
import org.jmca.spi.RankView;
import org.jmca.spi.Request;
import org.jmca.spi.pml.ActivePml;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.Transfer;
import org.jspecify.annotations.Nullable;

/** The sends and receives that a schedule has started since it last waited. Requests are reused. */
final class Transfers implements Request.Listener {
  private final RankView rank;
  private final ActivePml pml;
  private final Counter betweenHosts;
  private final Outcome outcome;
  private final List<SendRequest> sends = new ArrayList<>();
  private final List<ReceiveRequest> receives = new ArrayList<>();
  Runnable onCompletion = Execution.NOBODY;
  private int sendCount;
  private int receiveCount;
  private int sendsDone;
  private int receivesDone;

  Transfers(RankView rank, ActivePml pml, Counter betweenHosts, Outcome outcome) {
    this.rank = rank;
    this.pml = pml;
    this.outcome = outcome;
    this.betweenHosts = betweenHosts;
  }

  /** Without {@code intact} data, only the news of the failure goes. */
  void send(Step step, int tag, boolean intact) {
    if (!rank.peer(step.comm.remote().peer(step.peer)).sameHost()) {
      betweenHosts.increment();
    }
    Data data = step.from;
    long bytes = intact ? data.bytes() : 0;
    Object base = intact ? data.base : Blocks.NOTHING;
    long offset = intact ? data.offset : 0;
    long signature = intact ? expected(step) : outcome.signature();
    if (trySend(step, tag, signature, base, offset, bytes)) {
      return;
    }
    if (sendCount == sends.size()) {
      sends.add(new SendRequest());
      sends.getLast().listen(this);
    }
    SendRequest send = sends.get(sendCount);
    SendRequest.Mode mode = SendRequest.Mode.STANDARD;
    send.prepare(step.comm, step.peer, tag, base, offset, bytes, data.type, mode);
    send.sign(signature);
    pml.module().send(send);
    sendCount++;
  }

  private boolean trySend(
      Step step, int tag, long signature, Object base, long offset, long bytes) {
    try {
      return pml.channel(step.comm, step.peer)
          .send(tag, signature, base, offset, bytes, step.from.type);
    } catch (MpiError _) {
      // A request fails on both ends, where a message that was never sent would be waited for.
      return false;
    }
  }

  void receive(Step step, int tag) {
    if (receiveCount == receives.size()) {
      receives.add(new ReceiveRequest());
      receives.getLast().listen(this);
    }
    Data data = step.from;
    ReceiveRequest receive = receives.get(receiveCount);
    receive.prepare(step.comm, step.peer, tag, data.base, data.offset, data.bytes(), data.type);
    receive.sign(expected(step));
    pml.module().receive(receive);
    receiveCount++;
  }

  private long expected(Step step) {
    return step.signature == 0 ? outcome.sound() : step.signature;
  }

  /** At once, since after another call's message the rest may never come. */
  @Override
  public void completed(Request request) {
    onCompletion.run();
    MpiError error = request.error();
    if (error != null && error.errorClass().isFault()) {
      outcome.fail(error);
    }
    if (!(request instanceof ReceiveRequest receive)) {
      return;
    }
    long theirs = receive.matchedSignature();
    // It is 0 if the receive was cancelled.
    if (theirs != 0 && !CallSignature.agree(receive.signature(), theirs)) {
      outcome.reject(receive.signature(), receive.comm().remote().peer(receive.rank()), theirs);
    }
  }

  /** Those that have not matched then complete without their peers taking part in the call. */
  void cancel() {
    for (int i = 0; i < receiveCount + sendCount; i++) {
      if (!transfer(i).isMet()) {
        pml.module().cancel(transfer(i));
      }
    }
  }

  private Transfer transfer(int index) {
    return index < receiveCount ? receives.get(index) : sends.get(index - receiveCount);
  }

  /** The first that has not completed, if any. */
  @Nullable Transfer pending() {
    for (; receivesDone < receiveCount; receivesDone++) {
      if (!receives.get(receivesDone).isMet()) {
        return receives.get(receivesDone);
      }
    }
    for (; sendsDone < sendCount; sendsDone++) {
      if (!sends.get(sendsDone).isMet()) {
        return sends.get(sendsDone);
      }
    }
    return null;
  }

  /** Once none is pending: frees the requests for reuse, and returns the first failure. */
  @Nullable MpiError collect() {
    MpiError failure = null;
    for (int i = 0; i < receiveCount + sendCount; i++) {
      Transfer transfer = transfer(i);
      transfer.forgetBuffer();
      failure = failure == null ? transfer.error() : failure;
    }
    sendCount = 0;
    receiveCount = 0;
    sendsDone = 0;
    receivesDone = 0;
    return failure;
  }
}
