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
import org.jmca.support.linux.LinuxAbi;

/** The inherited socket in {@code PMI_FD}, which the JDK has no means to open: libc serves it. */
final class DescriptorWire implements Wire {
  private static final short POLLIN = 1;
  private static final int EINTR = 4;
  private static final short POLLHUP = 0x10;
  private static final int F_GETFD = 1;
  private static final int AF_UNIX = 1;
  private static final boolean LINUX = System.getProperty("os.name").equals("Linux");
  private static final int EAGAIN = LINUX ? 11 : 35;

  /** Where the kernel cannot be asked, a request counts as unread for this long. */
  private static final long UNREAD_NANOS = 20_000_000;

  private final int descriptor;
  private final MethodHandle call = link();
  private final MemorySegment send = find("send");
  private final MemorySegment recv = find("recv");
  private final MemorySegment poll = find("poll");
  private final MemorySegment ioctl = find("ioctl");
  private volatile long lastSent = System.nanoTime();

  DescriptorWire(int descriptor) {
    this.descriptor = descriptor;
  }

  /**
   * Whether the descriptor is a live Unix socket that came through exec. If the launcher's has been
   * closed, its number is free for whatever the JVM, a library or the program opens.
   */
  boolean isInherited() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment address = arena.allocate(JAVA_SHORT);
      MemorySegment length = arena.allocateFrom(JAVA_INT, Short.BYTES);
      call(find("getsockname"), descriptor, address.address(), length.address());
      // The BSDs have the address's length in its first byte.
      int family = LINUX ? address.get(JAVA_SHORT, 0) : address.get(JAVA_BYTE, 1);
      MemorySegment watched = pollEntry(arena);
      call(poll, watched.address(), 1, 0);
      boolean hungUp = (watched.get(JAVA_SHORT, Integer.BYTES + Short.BYTES) & POLLHUP) != 0;
      boolean closesOnExec = call(find("fcntl"), descriptor, F_GETFD, 0) != 0;
      return family == AF_UNIX && !hungUp && !closesOnExec;
    } catch (IOException noSocket) {
      return false;
    }
  }

  @Override
  public void send(byte[] line) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment rest = arena.allocateFrom(JAVA_BYTE, line);
      while (rest.byteSize() > 0) {
        rest = rest.asSlice(Math.max(0, call(send, descriptor, rest.address(), rest.byteSize())));
      }
      lastSent = System.nanoTime();
    }
  }

  @Override
  public boolean receive(ByteBuffer into, int patienceMillis) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      if (call(poll, pollEntry(arena).address(), 1, patienceMillis) <= 0) {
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
    LinuxAbi abi = LinuxAbi.current();
    if (abi == null) {
      return System.nanoTime() - lastSent < UNREAD_NANOS;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment queued = arena.allocate(JAVA_INT);
      call(ioctl, descriptor, abi.siocoutq(), queued.address());
      return queued.get(JAVA_INT, 0) > 0;
    }
  }

  /** A struct pollfd. */
  private MemorySegment pollEntry(Arena arena) {
    MemorySegment watched = arena.allocate(JAVA_LONG);
    watched.set(JAVA_INT, 0, descriptor);
    watched.set(JAVA_SHORT, Integer.BYTES, POLLIN);
    return watched;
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

  /** Linking a signature takes tens of milliseconds, so all functions share one. */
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
