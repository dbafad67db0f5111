package org.jmca.runtime.objects;

import java.lang.foreign.MemorySegment;
import org.jmca.runtime.Messages;
import org.jmca.spi.Communicator;
import org.jmca.spi.RankView;
import org.jmca.spi.Request;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;

/** Messages whose length the receiver does not know, on a tag that no program can use. */
public final class Parcels {
  // One tag is enough: every receive names its source, and a pair's messages keep their order.
  private static final int TAG = -16;

  private final RankView view;
  private final Messages messages;
  private final Communicator comm;

  Parcels(RankView view, Messages messages, Communicator comm) {
    this.view = view;
    this.messages = messages;
    this.comm = comm;
  }

  /** The bytes that a completed, allocating receive got. */
  public static MemorySegment contents(ReceiveRequest request) {
    return request.base() instanceof byte[] array
        ? MemorySegment.ofArray(array)
        : (MemorySegment) request.base();
  }

  Request startSend(int dest, MemorySegment bytes) {
    SendRequest request = new SendRequest();
    request.prepare(
        comm, dest, TAG, bytes, 0, bytes.byteSize(), TypeMap.BYTE, SendRequest.Mode.STANDARD);
    locked(() -> view.pml().send(request));
    return request;
  }

  void send(int dest, MemorySegment bytes) {
    await(startSend(dest, bytes));
  }

  MemorySegment receive(int source) {
    ReceiveRequest request = new ReceiveRequest();
    request.prepareAllocating(comm, source, TAG);
    locked(() -> view.pml().receive(request));
    await(request);
    return contents(request);
  }

  void await(Request request) {
    messages.await(request);
    Messages.checkOutcome(request);
  }

  private void locked(Runnable action) {
    view.progress().lock();
    try {
      action.run();
    } finally {
      view.progress().unlock();
    }
  }
}
