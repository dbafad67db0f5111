package org.jmca.btl.ofi;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.btl.RemoteMemory;
import org.jmca.spi.btl.RemoteMemory.Listener;
import org.jmca.spi.btl.RemoteMemory.Local;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.op.Predefined;
import org.jspecify.annotations.Nullable;

/** A peer's exposure. Long pieces of native memory move directly, and all else through buffers. */
final class RemoteRegion implements RemoteMemory {
  /** Below this, a copy costs less than a registration. */
  private static final int SHORTEST_DIRECT = 16 << 10;

  /** One operation, from the buffer that it takes to its listener. */
  private final class Operation implements Buffer.Owner {
    final Buffer buffer = fabric.buffers.take();
    final Listener listener;
    Runnable copyOut = () -> {};
    Registrations.@Nullable Registration registration;

    @SuppressWarnings("UnusedVariable") // It keeps the memory from being collected.
    @Nullable Object memory;

    Operation(Listener listener) {
      this.listener = listener;
    }

    /** Returns false if the provider had no room. */
    boolean began(long status) {
      if (status == Endpoint.BUSY) {
        end();
        if (!hasAnswered) {
          timeout.awaitFirstAnswer();
        }
        return false;
      } else if (status == 0) {
        buffer.owner = this;
        target.hold();
        target.nudge();
        return true;
      }
      end();
      timeout.reportSoon(fabric.endpoint.library.describe(status));
      return false;
    }

    @Override
    public void completed(Buffer own) {
      if (!hasAnswered) {
        hasAnswered = true;
        timeout.callOff();
      }
      MpiError error = null;
      try {
        if (!isDetached) {
          copyOut.run();
        }
      } catch (IllegalStateException closed) {
        error =
            new MpiError(
                ErrorClass.BUFFER,
                "its buffer's arena closed before " + target.peer + " had answered",
                closed);
      }
      tell(error);
    }

    /** The listener is not told, so that a launcher has time to name a rank that has died. */
    @Override
    public void failed(Buffer own, String reason) {
      hasAnswered = true;
      endHeld();
      if (!isDetached) {
        timeout.reportSoon(reason);
      }
    }

    /** For one that the provider has not taken. */
    void end() {
      fabric.buffers.give(buffer);
      deregister();
    }

    private void endHeld() {
      target.completed(buffer);
      deregister();
    }

    private void deregister() {
      if (registration != null) {
        registration.close();
      }
    }

    private void tell(@Nullable MpiError error) {
      endHeld();
      if (!isDetached) {
        listener.completed(error);
      }
    }
  }

  private final Fabric fabric;
  private final Atomics atomics;
  private final Destination target;
  private final long address;
  private final long key;
  private final int longestDirect;
  private final PeerTimeout timeout;
  private boolean hasAnswered;
  private boolean isDetached;

  RemoteRegion(Fabric fabric, Atomics atomics, Destination target, long address, long key) {
    this.fabric = fabric;
    this.atomics = atomics;
    this.target = target;
    this.timeout = new PeerTimeout(fabric, target.peer);
    this.address = address;
    this.key = key;
    this.longestDirect = Math.min(Wire.LONGEST_LOAN, fabric.endpoint.provider.longestMessage());
  }

  @Override
  public long put(long at, Local from, long position, long bytes, Listener listener) {
    return move(false, at, from, position, bytes, listener);
  }

  @Override
  public long get(long at, Local to, long position, long bytes, Listener listener) {
    return move(true, at, to, position, bytes, listener);
  }

  @Override
  public int longestAtomic() {
    return atomics.longest;
  }

  @Override
  public boolean supports(Predefined op, Primitive kind) {
    return atomics.find(op, kind) != null;
  }

  @Override
  public boolean fetchAndOp(
      long at,
      Predefined op,
      Primitive kind,
      MemorySegment operands,
      MemorySegment formers,
      Listener listener) {
    return update(
        at, requireNonNull(atomics.find(op, kind)), kind, operands, operands, formers, listener);
  }

  @Override
  public boolean compareAndSwap(
      long at,
      Primitive kind,
      MemorySegment expected,
      MemorySegment values,
      MemorySegment formers,
      Listener listener) {
    return update(at, Atomics.compareAndSwap(kind), kind, expected, values, formers, listener);
  }

  @Override
  public void detach() {
    isDetached = true;
    timeout.callOff();
  }

  private long move(
      boolean loads, long at, Local local, long position, long bytes, Listener listener) {
    if (target.claim() == null) {
      return 0;
    }
    Operation operation = new Operation(listener);
    Buffer buffer = operation.buffer;
    int piece = (int) Math.min(bytes, longestDirect);
    long place =
        piece < SHORTEST_DIRECT ? 0 : reachDirectly(operation, local, position, piece, loads);
    long descriptor = Registrations.descriptorOf(operation.registration);
    if (place == 0) {
      piece = Math.min(piece, fabric.settings.room());
      place = buffer.address;
      descriptor = buffer.descriptor;
      stage(operation, local, position, piece, loads);
    }
    long status =
        loads
            ? fabric.transfers.read(
                buffer, place, descriptor, piece, target.number, address + at, key)
            : fabric.transfers.write(
                buffer, place, descriptor, piece, target.number, address + at, key);
    return operation.began(status) ? piece : 0;
  }

  /** The address of those bytes, if the provider may use it, or else 0. */
  private long reachDirectly(
      Operation operation, Local local, long position, int bytes, boolean written) {
    long offset = local.offset() + position;
    if (!(local.base() instanceof MemorySegment memory)
        || !local.type().isContiguous()
        || !Memory.suitsNetwork(memory, offset, bytes, written)) {
      return 0;
    }
    try {
      operation.registration =
          fabric.endpoint.registrations.forLocalUse(
              memory, memory.address() + offset, bytes, written);
      operation.memory = memory;
      return memory.address() + offset;
    } catch (IOException refused) {
      return 0;
    }
  }

  private static void stage(
      Operation operation, Local local, long position, int bytes, boolean loads) {
    ModuleMemory staging = operation.buffer.memory;
    if (loads) {
      operation.copyOut =
          () -> local.type().unpack(local.base(), local.offset(), position, staging, 0, bytes);
      return;
    }
    try {
      local.type().pack(local.base(), local.offset(), position, staging, 0, bytes);
    } catch (IllegalStateException closed) {
      operation.end();
      throw closed;
    }
  }

  private boolean update(
      long at,
      Atomics.Form form,
      Primitive kind,
      MemorySegment expected,
      MemorySegment operands,
      MemorySegment formers,
      Listener listener) {
    if (target.claim() == null) {
      return false;
    }
    Operation operation = new Operation(listener);
    ModuleMemory staging = operation.buffer.memory;
    int bytes = (int) formers.byteSize();
    int stride = Math.ceilDiv(bytes, Long.BYTES) * Long.BYTES;
    staging.put(0, operands, 0, bytes);
    staging.put(2L * stride, expected, 0, bytes);
    operation.copyOut = () -> staging.get(stride, formers, 0, bytes);
    return operation.began(
        fabric.transfers.update(
            operation.buffer,
            stride,
            bytes / kind.size(),
            form.datatype(),
            form.op(),
            target.number,
            address + at,
            key));
  }
}
