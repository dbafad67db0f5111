package org.jmca.osc.pt2pt;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jmca.osc.pt2pt.Channels.Channel;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.Request;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jmca.spi.osc.Flavor;
import org.jmca.spi.osc.OscContext;
import org.jmca.spi.osc.OscModule;
import org.jmca.spi.osc.Signal;
import org.jspecify.annotations.Nullable;

/** Turns accesses into messages, and hands arrived ones to whichever side they are for. */
final class Pt2ptModule implements OscModule {
  private static final int ALIGNMENT = 64;

  private final OscContext window;
  private final Progress progress;
  private final Channels channels;
  private final LockTable locks;
  private final Wire arrived = new Wire();

  /** Written under the lock, and read without it, so that an access need not take it twice. */
  private final AtomicReferenceArray<Progress.@Nullable Condition> congested;

  private @Nullable MemorySegment allocated;
  private boolean stopped;

  Pt2ptModule(OscContext window) {
    this.window = window;
    this.progress = window.rank().progress();
    this.channels = new Channels(window);
    this.locks = new LockTable(progress);
    this.congested = new AtomicReferenceArray<>(window.comm().size());
  }

  @Override
  public String prepare() throws IOException {
    if (window.flavor().allocates()) {
      long bytes = window.bytes(window.comm().rank());
      try {
        allocated = window.scope().own(Arena.ofShared()).allocate(bytes, ALIGNMENT);
      } catch (OutOfMemoryError refused) {
        throw new IOException("the system refuses " + bytes + " bytes", refused);
      }
    }
    return "";
  }

  @Override
  public void connect(List<String> addresses) {
    // Routes connect when they are first used.
  }

  @Override
  public @Nullable MemorySegment memory(int member) {
    return member == window.comm().rank() ? allocated : null;
  }

  @Override
  public boolean needsPolling() {
    return true;
  }

  @Override
  public void put(
      Object base,
      long offset,
      TypeMap type,
      long bytes,
      int target,
      long address,
      TypeMap targetType) {
    boolean typed = !targetType.isContiguous();
    Message put = new Message(Wire.PUT, address, bytes, Wire.flag(typed));
    put.carrying(base, offset, type, bytes, 1);
    issue(target, put, typed ? targetType : null, null, 0, type);
  }

  @Override
  public void get(
      Object base,
      long offset,
      TypeMap type,
      long bytes,
      int target,
      long address,
      TypeMap targetType) {
    boolean typed = !targetType.isContiguous();
    Message get = new Message(Wire.GET, address, bytes, Wire.flag(typed));
    issue(target, get, typed ? targetType : null, base, offset, type);
  }

  @Override
  public void accumulate(
      Predefined op,
      Object base,
      long offset,
      TypeMap type,
      @Nullable Object result,
      long resultOffset,
      TypeMap resultType,
      long bytes,
      int target,
      long address,
      TypeMap targetType) {
    int tag = result == null ? Wire.ACCUMULATE : Wire.GET_ACCUMULATE;
    Message access = new Message(tag, address, bytes, op.ordinal());
    if (op != Predefined.NO_OP) {
      int valueSize = (int) Objects.requireNonNull(targetType.element()).size();
      access.carrying(base, offset, type, bytes, valueSize);
    }
    issue(target, access, targetType, result, resultOffset, resultType);
  }

  @Override
  public void compareAndSwap(
      Object base,
      long offset,
      Object expected,
      long expectedOffset,
      Object result,
      long resultOffset,
      TypeMap type,
      int target,
      long address) {
    int size = (int) type.size();
    byte[] both = new byte[2 * size];
    Memory.copy(expected, expectedOffset, both, 0, size);
    Memory.copy(base, offset, both, size, size);
    Message swap = new Message(Wire.SWAP, address, size, 0).carrying(both);
    issue(
        target, swap, window.flavor() == Flavor.DYNAMIC ? type : null, result, resultOffset, type);
  }

  @Override
  public Progress.@Nullable Condition congestion(int target) {
    if (congested.get(target) == null) {
      return null;
    }
    progress.lock();
    try {
      if (!channels.to(target).origin.isAhead()) {
        congested.set(target, null);
      }
      return congested.get(target);
    } finally {
      progress.unlock();
    }
  }

  @Override
  public @Nullable Request flush(int target, boolean local) {
    progress.lock();
    try {
      requireRunning();
      Channel channel = channels.ifUsed(target);
      return channel == null ? null : channel.origin.flush(local);
    } finally {
      progress.unlock();
    }
  }

  @Override
  public Request lock(int target, boolean exclusive, boolean patient) {
    return channels.to(target).origin.lock(exclusive, patient);
  }

  @Override
  public void unlock(int target, boolean exclusive) {
    channels.to(target).requests.send(Wire.UNLOCK, 0, 0);
  }

  @Override
  public void signal(int target, Signal signal) {
    channels.to(target).requests.send(Wire.SIGNAL, 0, signal.ordinal());
  }

  @Override
  public long signals(int source, Signal signal) {
    return channels.to(source).signals[signal.ordinal()];
  }

  @Override
  public void onFragment(int tag, MemorySegment data, long offset, int length) {
    Wire fragment = arrived.wrap(data, offset, length);
    Channel from = channels.to(fragment.source());
    switch (tag) {
      case Wire.TYPE -> from.target.onType(fragment);
      case Wire.REPLY -> from.origin.onReply(fragment);
      case Wire.REFUSAL -> from.origin.onRefusal(fragment);
      case Wire.MISMATCH -> from.origin.onMismatch(fragment);
      case Wire.FLUSH -> from.answers.send(Wire.FLUSHED, fragment.value(), 0);
      case Wire.FLUSHED -> from.origin.confirm(fragment.value());
      case Wire.LOCK ->
          locks.request(from.answers, fragment.value() == Wire.YES, fragment.detail() == Wire.YES);
      case Wire.VERDICT -> from.origin.onVerdict(fragment);
      case Wire.UNLOCK -> locks.release();
      case Wire.SIGNAL -> from.signals[fragment.detail()]++;
      default -> from.target.onAccess(tag, fragment);
    }
    // The view must not keep a transport's memory reachable.
    arrived.wrap(MemorySegment.NULL, 0, 0);
  }

  @Override
  public void stop() {
    stopped = true;
    progress.deactivate(channels);
    progress.deactivate(locks);
  }

  private void issue(
      int target,
      Message access,
      @Nullable TypeMap targetType,
      @Nullable Object result,
      long resultOffset,
      TypeMap resultType) {
    progress.lock();
    try {
      requireRunning();
      Origin origin = channels.to(target).origin;
      origin.issue(access, targetType, result, resultOffset, resultType);
      if (origin.isAhead()) {
        congested.set(target, origin.caughtUp());
      }
    } finally {
      progress.unlock();
    }
  }

  private void requireRunning() {
    if (stopped) {
      throw new MpiError(ErrorClass.WIN, "the window's osc/pt2pt has closed");
    }
  }
}
