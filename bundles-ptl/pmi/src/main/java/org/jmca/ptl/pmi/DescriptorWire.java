package org.jmca.ptl.pmi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;

/** The inherited socket in {@code PMI_FD}, which the JDK has no means to open: libc serves it. */
final class DescriptorWire implements Wire {
  private static final short POLLIN = 1;
  private static final int EINTR = 4;
  private static final int EAGAIN = 11;
  private static final long SIOCOUTQ = 0x5411;

  private final int descriptor;
  private final MethodHandle call = link();
  private final MemorySegment send = find("send");
  private final MemorySegment recv = find("recv");
  private final MemorySegment poll = find("poll");
  private final MemorySegment ioctl = find("ioctl");

  DescriptorWire(int descriptor) {
    this.descriptor = descriptor;
  }

  @Override
  public void send(byte[] line) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment rest = arena.allocateFrom(JAVA_BYTE, line);
      while (rest.byteSize() > 0) {
        rest = rest.asSlice(Math.max(0, call(send, descriptor, rest.address(), rest.byteSize())));
      }
    }
  }

  @Override
  public boolean receive(ByteBuffer into, int patienceMillis) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment watched = arena.allocate(JAVA_LONG); // A struct pollfd.
      watched.set(JAVA_INT, 0, descriptor);
      watched.set(JAVA_SHORT, Integer.BYTES, POLLIN);
      if (call(poll, watched.address(), 1, patienceMillis) <= 0) {
        return false;
      }
      MemorySegment bytes = arena.allocate(into.remaining());
      int count = call(recv, descriptor, bytes.address(), bytes.byteSize());
      if (count == 0) {
        throw new EOFException("the connection was closed");
      }
      into.put(bytes.asSlice(0, Math.max(0, count)).toArray(JAVA_BYTE));
      return count > 0;
    }
  }

  @Override
  public boolean isBacklogged() throws IOException {
    if (!System.getProperty("os.name").equals("Linux")) {
      return false;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment queued = arena.allocate(JAVA_INT);
      call(ioctl, descriptor, SIOCOUTQ, queued.address());
      return queued.get(JAVA_INT, 0) > 0;
    }
  }

  /** A negative result asks for another try. */
  private int call(MemorySegment function, long first, long second, long third) throws IOException {
    int result;
    int errno;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment state = arena.allocate(JAVA_LONG, 2);
      result = (int) call.invokeExact(function, state, first, second, third, 0L);
      errno = state.get(JAVA_INT, 0);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
    if (result < 0 && errno != EINTR && errno != EAGAIN) {
      throw new IOException("PMI_FD=" + descriptor + " is no open socket (errno " + errno + ")");
    }
    return result;
  }

  /** Linking a signature takes tens of milliseconds, so all four functions share one. */
  @SuppressWarnings("restricted")
  private static MethodHandle link() {
    return Linker.nativeLinker()
        .downcallHandle(
            FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
            Linker.Option.captureCallState("errno"));
  }

  private static MemorySegment find(String name) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(name);
  }
}
