package org.jmca.osc.rdma;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.Progress;
import org.jmca.spi.Request;
import org.jmca.spi.btl.RemoteAccess;
import org.jmca.spi.btl.RemoteMemory;
import org.jmca.spi.btl.RemoteMemory.Local;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jmca.spi.osc.Accumulator;
import org.jmca.spi.osc.OscContext;
import org.jmca.spi.osc.OscModule;
import org.jmca.spi.osc.Signal;
import org.jspecify.annotations.Nullable;

/** Turns accesses, locks and signals into a transport's remote operations. It sends no fragment. */
final class RdmaModule implements OscModule {
  private static final VarHandle WORD = JAVA_LONG.varHandle().withInvokeExactBehavior();

  /**
   * Programs reuse a short operand's buffer before they flush, and get away with it in other
   * libraries.
   */
  private static final int MOST_COPIED = 1024;

  private final OscContext window;
  private final Progress progress;
  private final RemoteAccess access;
  private final MemorySegment given;
  private final Agenda agenda;
  private final Accumulator accumulator = new Accumulator();
  private final @Nullable Target[] targets;
  private List<String> addresses = List.of();
  private @Nullable OwnMemory own;
  private boolean isBeingFreed;
  private volatile boolean stopped;

  RdmaModule(OscContext window, RemoteAccess access, MemorySegment given) {
    this.window = window;
    this.progress = window.rank().progress();
    this.access = access;
    this.given = given;
    this.agenda = new Agenda(progress);
    this.targets = new Target[window.comm().size()];
  }

  @Override
  public String prepare() throws IOException {
    OwnMemory made = new OwnMemory(window, access, given);
    own = made;
    window.scope().onClose(() -> withdrawIfNeverUsed(made));
    return made.handles.text();
  }

  @Override
  public void connect(List<String> published) {
    addresses = published;
  }

  @Override
  public @Nullable MemorySegment memory(int member) {
    return member == window.comm().rank() && window.flavor().allocates()
        ? requireNonNull(own).part
        : null;
  }

  /** Most providers serve remote accesses only while their rank polls. */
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
    copy(false, copyIfShort(base, offset, type, bytes), bytes, target, address, targetType);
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
    copy(true, new Local(base, offset, type), bytes, target, address, targetType);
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
    Local operands = copyIfShort(base, offset, type, op == Predefined.NO_OP ? 0 : bytes);
    Local formers = result == null ? null : new Local(result, resultOffset, resultType);
    update(
        new Accumulation.Update(op, operands, null, formers), bytes, target, address, targetType);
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
    MemorySegment bits = Accumulation.room(type.size());
    Memory.toSegment(expected, expectedOffset, bits, 0, type.size());
    Local value = copyIfShort(base, offset, type, type.size());
    update(
        new Accumulation.Update(
            Predefined.REPLACE, value, bits, new Local(result, resultOffset, type)),
        type.size(),
        target,
        address,
        type);
  }

  @Override
  public Progress.@Nullable Condition congestion(int target) {
    return locked(() -> to(target).accesses.congestion());
  }

  @Override
  public @Nullable Request flush(int target, boolean local) {
    return locked(() -> targets[target] == null ? null : to(target).accesses.flush());
  }

  @Override
  public Request lock(int target, boolean exclusive, boolean patient) {
    Target locked = to(target);
    locked.lastLock = RemoteLock.take(locked, exclusive, patient);
    return locked.lastLock;
  }

  @Override
  public void unlock(int target, boolean exclusive) {
    RemoteLock.give(to(target), exclusive);
  }

  @Override
  public void signal(int target, Signal signal) {

    to(target).addAsAccess(ControlBlock.signals(window.comm().rank(), signal), 1);
  }

  @Override
  public long signals(int source, Signal signal) {
    return (long)
        WORD.getVolatile(requireNonNull(own).control, ControlBlock.signals(source, signal));
  }

  @Override
  public boolean canLeave() {
    return Stream.of(targets).filter(Objects::nonNull).noneMatch(Target::mayHoldGateOrLock);
  }

  @Override
  public void memberLeft(int member) {
    to(member).detach();
  }

  @Override
  public void allAreFreeing() {
    isBeingFreed = true;
  }

  @Override
  public void stop() {
    stopped = true;
    agenda.stop();
    Stream.of(targets).filter(Objects::nonNull).forEach(Target::detach);
    if (own != null) {
      own.withdraw(!isBeingFreed);
    }
  }

  private void withdrawIfNeverUsed(OwnMemory memory) {
    if (!stopped) {
      progress.lock();
      try {
        memory.withdraw(false);
      } finally {
        progress.unlock();
      }
    }
  }

  private void copy(
      boolean loads, Local local, long bytes, int member, long address, TypeMap targetType) {
    withTarget(
        member,
        target ->
            target.submit(
                new Copy(
                    target,
                    loads,
                    local,
                    address,
                    new Runs(targetType, 0, bytes),
                    target.accesses.begin())));
  }

  private void update(
      Accumulation.Update update, long bytes, int member, long address, TypeMap targetType) {
    withTarget(
        member,
        target ->
            target.inTurn(
                new Accumulation(target, accumulator, update, address, targetType, bytes)
                    ::nextPiece));
  }

  private Target to(int member) {
    Target target = targets[member];
    if (target == null) {
      OwnMemory.Handles handles = OwnMemory.Handles.parse(addresses.get(member));
      Peer peer = window.route(member).peer();
      try {
        RemoteMemory part = handles.part().length == 0 ? null : access.attach(peer, handles.part());
        target =
            new Target(
                member,
                agenda,
                access.attach(peer, handles.control()),
                part,
                handles.misalignment());
      } catch (IOException failure) {
        throw new MpiError(
            ErrorClass.WIN, "osc/rdma cannot reach " + peer + ": " + failure.getMessage(), failure);
      }
      targets[member] = target;
    }
    return target;
  }

  private void withTarget(int member, Consumer<Target> action) {
    progress.lock();
    try {
      requireRunning();
      action.accept(to(member));
    } finally {
      progress.unlock();
    }
  }

  private void requireRunning() {
    if (stopped) {
      throw new MpiError(ErrorClass.WIN, "the window's osc/rdma has closed");
    }
  }

  private <T extends @Nullable Object> T locked(Supplier<T> call) {
    progress.lock();
    try {
      requireRunning();
      return call.get();
    } finally {
      progress.unlock();
    }
  }

  private static Local copyIfShort(Object base, long offset, TypeMap type, long bytes) {
    if (bytes == 0 || bytes > MOST_COPIED) {
      return new Local(base, offset, type);
    }
    byte[] copy = new byte[(int) bytes];
    TypeMap.copy(base, offset, type, copy, 0, TypeMap.BYTE, bytes);
    return new Local(copy, 0, TypeMap.BYTE);
  }
}
