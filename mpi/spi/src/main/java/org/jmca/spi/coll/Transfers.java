package org.jmca.spi.coll;

import java.util.ArrayList;
import java.util.List;
import org.jmca.base.Counter;
import org.jmca.spi.MpiError;
import org.jmca.spi.RankView;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.Transfer;
import org.jspecify.annotations.Nullable;

/** The sends and receives that a schedule has started since it last waited. Requests are reused. */
final class Transfers {
  private final RankView rank;
  private final Counter betweenHosts;
  private final List<SendRequest> sends = new ArrayList<>();
  private final List<ReceiveRequest> receives = new ArrayList<>();
  private int sendCount;
  private int receiveCount;
  private int sendsDone;
  private int receivesDone;

  Transfers(RankView rank, Counter betweenHosts) {
    this.rank = rank;
    this.betweenHosts = betweenHosts;
  }

  void send(Step step, int tag) {
    if (!rank.peer(step.comm.remote().peer(step.peer)).sameHost()) {
      betweenHosts.increment();
    }
    Data data = step.from;
    long bytes = data.bytes();
    if (trySend(step, tag, bytes)) {
      return;
    }
    if (sendCount == sends.size()) {
      sends.add(new SendRequest());
    }
    SendRequest send = sends.get(sendCount);
    SendRequest.Mode mode = SendRequest.Mode.STANDARD;
    send.prepare(step.comm, step.peer, tag, data.base, data.offset, bytes, data.type, mode);
    rank.pml().send(send);
    sendCount++;
  }

  private boolean trySend(Step step, int tag, long bytes) {
    Data data = step.from;
    try {
      return rank.pml()
          .trySend(step.comm, step.peer, tag, data.base, data.offset, bytes, data.type);
    } catch (MpiError _) {
      // A request fails on both ends, where a message that was never sent would be waited for.
      return false;
    }
  }

  void receive(Step step, int tag) {
    if (receiveCount == receives.size()) {
      receives.add(new ReceiveRequest());
    }
    Data data = step.from;
    ReceiveRequest receive = receives.get(receiveCount);
    receive.prepare(step.comm, step.peer, tag, data.base, data.offset, data.bytes(), data.type);
    rank.pml().receive(receive);
    receiveCount++;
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
      Transfer transfer = i < receiveCount ? receives.get(i) : sends.get(i - receiveCount);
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
