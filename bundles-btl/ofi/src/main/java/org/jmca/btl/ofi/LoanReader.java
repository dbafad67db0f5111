package org.jmca.btl.ofi;

import java.io.IOException;
import org.jmca.spi.btl.Landing;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;
import org.jspecify.annotations.Nullable;

/**
 * Reads a peer's loans, one at a time: to where they belong, or else through a buffer. The rank's
 * lock guards it.
 */
final class LoanReader extends RetryQueue.Retry implements Buffer.Owner {
  private final Fabric fabric;
  private final Route route;
  private final Destination lender;
  private final Runnable onDelivered;
  private final Landing landing = new Landing();
  private Registrations.@Nullable Registration local;
  private boolean lands;
  private boolean isBusy;
  private boolean isReleased;
  private int tag;
  private int length;
  private long remoteAddress;
  private long key;

  LoanReader(Fabric fabric, Route route, Destination lender, Runnable onDelivered) {
    this.fabric = fabric;
    this.route = route;
    this.lender = lender;
    this.onDelivered = onDelivered;
  }

  /** Whether a loan has yet to be delivered. After a failure that stays so. */
  boolean isBusy() {
    return isBusy;
  }

  void begin(Buffer loan) {
    isBusy = true;
    tag = Wire.tag(loan);
    remoteAddress = loan.word(Wire.FIRST);
    key = loan.word(Wire.SECOND);
    length = Math.clamp(loan.word(Wire.THIRD), 0, Wire.LONGEST_LOAN);
    lands = fabric.mayTouchUserMemory && route.findLanding(tag, length, landing) && register();
    fabric.retries.attempt(this);
  }

  void release() {
    isReleased = true;
  }

  @Override
  boolean attempt() {
    Buffer buffer = isReleased ? null : lands ? takeForContext() : fabric.buffers.takeForLoan();
    if (buffer == null) {
      return isReleased;
    }
    long place = lands ? landing.address() : buffer.address;
    long descriptor = lands ? Registrations.descriptorOf(local) : buffer.descriptor;
    long status =
        fabric.transfers.read(buffer, place, descriptor, length, lender.number, remoteAddress, key);
    if (status == 0) {
      buffer.owner = this;
    } else if (status == Endpoint.BUSY) {
      giveBack(buffer);
    } else {
      failed(buffer, fabric.endpoint.library.describe(status));
    }
    return status != Endpoint.BUSY;
  }

  @Override
  public void completed(Buffer buffer) {
    if (!isReleased) {
      boolean _ = route.deliver(tag, lands ? ModuleMemory.NONE : buffer.memory, 0, length);
    }
    end(buffer);
    isBusy = false;
    if (!isReleased) {
      onDelivered.run();
    }
  }

  @Override
  public void failed(Buffer buffer, String reason) {
    end(buffer);
    lender.breakFor(reason);
  }

  private boolean register() {
    try {
      local = fabric.endpoint.registrations.forLocalUse(landing, landing.address(), length, true);
      return true;
    } catch (IOException refused) {
      fabric.log.warn(refused.getMessage() + "; long messages are copied where that happens");
      return false;
    }
  }

  private @Nullable Buffer takeForContext() {
    return fabric.buffers.peek() == null ? null : fabric.buffers.take();
  }

  private void end(Buffer buffer) {
    giveBack(buffer);
    if (local != null) {
      local.close();
      local = null;
    }
    landing.clear();
  }

  private void giveBack(Buffer buffer) {
    if (lands) {
      fabric.buffers.give(buffer);
    } else {
      fabric.buffers.giveAfterLoan();
    }
  }
}
