package org.jmca.btl.ofi;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.PeerId;
import org.jmca.spi.btl.BtlContext;
import org.jmca.spi.btl.Route;
import org.jmca.spi.btl.Routes;
import org.jmca.support.wire.Decoder;
import org.jspecify.annotations.Nullable;

/**
 * Keeps receives posted, and hands each message to its outlet or intake. The rank's lock guards it.
 */
final class Inbox extends RetryQueue.Retry implements Buffer.Owner {
  final Streams<Outlet> outlets = new Streams<>();
  final Streams<Intake> intakes = new Streams<>();
  final CompletionQueue completions;

  private final Fabric fabric;
  private final Routes routes;
  private final ArrayDeque<Buffer> unposted = new ArrayDeque<>();
  private final ArrayDeque<Intake> due = new ArrayDeque<>();
  private int held;

  Inbox(Fabric fabric, BtlContext context, Arena arena) throws IOException {
    this.fabric = fabric;
    this.routes = context.routes();

    this.completions =
        new CompletionQueue(
            fabric.endpoint, fabric.buffers, arena, context.guarded(), this::onStrayError);
    for (int count = 0; count < fabric.settings.receiveBuffers(); count++) {
      unposted.add(fabric.buffers.make());
    }
    fabric.retries.add(this);
  }

  /** The next completion, if that is a message. */
  @Nullable Buffer peekMessage() {
    Buffer buffer = completions.peek();
    return buffer != null && buffer.owner == this && buffer.length >= Wire.HEADER ? buffer : null;
  }

  void repost(Buffer buffer) {
    if (!post(buffer)) {
      unposted.add(buffer);
      fabric.retries.add(this);
    }
  }

  /**
   * Keeps a message that has come before its turn, and leaves enough receives for the one that it
   * waits for.
   */
  Buffer hold(Buffer message) {
    if (held < fabric.settings.receiveBuffers() / 2) {
      held++;
      return message;
    }
    Buffer copy = message.copy();
    repost(message);
    return copy;
  }

  void letGo(Buffer message) {
    if (!message.isCopy()) {
      held--;
      repost(message);
    }
  }

  /** Has the next poll deliver what the intake holds. */
  void deliverSoon(Intake intake) {
    due.add(intake);
    fabric.retries.add(this);
  }

  @Override
  boolean attempt() {
    while (!due.isEmpty()) {
      due.removeFirst().takeEarly();
    }
    while (!unposted.isEmpty() && post(unposted.getFirst())) {
      unposted.removeFirst();
    }
    return unposted.isEmpty();
  }

  /** Whatever is not for one of them is a stranger's, or late, or the provider's own. */
  @Override
  public void completed(Buffer message) {
    int kind = message.length < Wire.HEADER ? -1 : Wire.kind(message);
    if (kind >= Wire.FRAGMENT) {
      Intake intake = intakes.get(Wire.id(message));
      if (intake != null) {
        intake.onMessage(message);
        return;
      }
    } else if (kind == Wire.REPLY) {
      Outlet outlet = outlets.get(Wire.id(message));
      if (outlet != null) {
        outlet.onReply(message);
      }
    } else if (kind == Wire.HELLO && Wire.id(message) == fabric.address.secret()) {
      welcome(message);
    }
    repost(message);
  }

  /** Its sender is not known, but hears of a broken connection too. */
  @Override
  public void failed(Buffer buffer, String reason) {
    onStrayError(reason);
    repost(buffer);
  }

  private boolean post(Buffer buffer) {
    long status = fabric.endpoint.receive(buffer);
    if (status != 0 && status != Endpoint.BUSY) {
      throw new MpiError(
          ErrorClass.OTHER, "btl/ofi cannot receive: " + fabric.endpoint.library.describe(status));
    }
    buffer.owner = status == 0 ? this : null;
    return status == 0;
  }

  private void welcome(Buffer hello) {
    byte[] bytes = new byte[hello.length - Wire.HEADER];
    hello.memory.get(hello.start + Wire.HEADER, bytes, 0, bytes.length);
    try {
      Decoder in = new Decoder(bytes);
      Address address = Address.decode(in);
      Route route = routes.route(new PeerId(in.text(), in.int32()));
      Intake intake =
          new Intake(fabric, this, route, fabric.destination(route.peer(), address), in.int64());
      intake.open(intakes.add(intake));
    } catch (IOException | MpiError failure) {
      fabric.log.warn("cannot answer a peer: " + failure.getMessage());
    }
  }

  private void onStrayError(String reason) {
    fabric.log.info("libfabric reports an error: " + reason);
    outlets.all().forEach(outlet -> outlet.verify(reason));
    intakes.all().forEach(Intake::repeatReply);
  }
}
