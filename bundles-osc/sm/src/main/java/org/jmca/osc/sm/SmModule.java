package org.jmca.osc.sm;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.jmca.osc.sm.Layout.LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jmca.spi.Request;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jmca.spi.osc.OscContext;
import org.jmca.spi.osc.OscModule;
import org.jmca.spi.osc.Signal;
import org.jmca.support.SharedFile;
import org.jspecify.annotations.Nullable;

/** A window in one file, which the first member makes. An access is complete when it returns. */
@SuppressWarnings("NullAway.Init") // connect sets the rest
final class SmModule implements OscModule {
  private final OscContext window;
  private final Path directory;
  private final Layout layout;
  private final MemberDoorbells bells;
  private final int self;
  private Arena arena;
  private MemorySegment file;
  private ModuleMemory parts;
  private Atomics atomics;
  private Locks locks;

  SmModule(OscContext window, Path directory) {
    this.window = window;
    this.directory = directory;
    this.layout = new Layout(window);
    this.bells = new MemberDoorbells(window.rank(), window.comm().local());
    this.self = window.comm().rank();
  }

  @Override
  public String prepare() throws IOException {
    arena = window.scope().own(Arena.ofShared());
    if (self != 0) {
      return "";
    }
    try {
      // Filling the file system before giving up would hurt whoever else uses it.
      if (layout.size() > Files.getFileStore(directory).getUsableSpace()) {
        throw new IOException("too little space is left");
      }
      SharedFile shared =
          window.scope().own(SharedFile.create(directory, window.rank().jobFolder()));
      file = SharedFile.allocate(shared.address(), 0, layout.size(), arena);
      return shared.address();
    } catch (IOException failure) {
      throw new IOException(
          "no shared memory in %s (%s)".formatted(directory, SharedFile.reason(failure)), failure);
    }
  }

  @Override
  public void connect(List<String> addresses) throws IOException {
    if (self != 0) {
      file = SharedFile.attach(addresses.getFirst(), 0, layout.size(), arena);
    }
    // Accesses take no lock, so only the arena can keep one from meeting the window's end.
    parts = ModuleMemory.checked(file);
    atomics = new Atomics(file, layout);
    locks = new Locks(file, layout, window.rank().progress(), bells);
  }

  @Override
  public MemorySegment memory(int member) {
    return file.asSlice(layout.part(member), window.bytes(member));
  }

  @Override
  public boolean needsPolling() {
    return false;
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
    long at = layout.part(target) + address;
    if (isWord(type, bytes, targetType)) {
      file.set(JAVA_LONG_UNALIGNED, at, Memory.getLong(base, offset));
    } else {
      TypeMap.copy(base, offset, type, parts, at, targetType, bytes);
    }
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
    long at = layout.part(target) + address;
    if (isWord(type, bytes, targetType)) {
      Memory.putLong(base, offset, file.get(JAVA_LONG_UNALIGNED, at));
    } else {
      TypeMap.copy(parts, at, targetType, base, offset, type, bytes);
    }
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
    long at = layout.part(target) + address;
    atomics.accumulate(
        op, base, offset, type, result, resultOffset, resultType, bytes, target, at, targetType);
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
    long at = layout.part(target) + address;
    atomics.compareAndSwap(
        base, offset, expected, expectedOffset, result, resultOffset, type, target, at);
  }

  @Override
  public @Nullable Request flush(int target, boolean local) {
    if (local) {
      VarHandle.acquireFence();
    } else {
      VarHandle.fullFence();
    }
    return null;
  }

  @Override
  public Request lock(int target, boolean exclusive, boolean patient) {
    return locks.lock(target, exclusive, patient);
  }

  @Override
  public void unlock(int target, boolean exclusive) {
    locks.unlock(target, exclusive);
  }

  @Override
  public void signal(int target, Signal signal) {
    long _ = (long) LONG.getAndAdd(file, layout.signals(target, self, signal), 1L);
    bells.ring(target);
  }

  @Override
  public long signals(int source, Signal signal) {
    return (long) LONG.getVolatile(file, layout.signals(self, source, signal));
  }

  @Override
  public void stop() {
    window.rank().progress().deactivate(locks);
    atomics.stop();
  }

  private static boolean isWord(TypeMap type, long bytes, TypeMap targetType) {
    return bytes == Long.BYTES && type.isContiguous() && targetType.isContiguous();
  }
}
