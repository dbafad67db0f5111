package org.jmca.support.linux;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.net.UnixDomainSocketAddress;
import java.nio.charset.Charset;

/**
 * A Unix datagram socket that carries descriptors, for which the JDK has no means. It needs {@link
 * LinuxAbi#isCallable}.
 *
 * <pre>
 * sockaddr_un | 0 family | 2 path | 110
 * msghdr      | 0 name | 8 its length | 16 no data | 32 control | 40 its length | 48 flags | 56
 * cmsghdr     | 0 length | 8 level | 12 type | 16 descriptor | 20 padding | 24
 * </pre>
 */
final class DescriptorSocket implements AutoCloseable {
  private static final short AF_UNIX = 1;
  private static final int SOCK_DGRAM = 2;
  private static final int SOCK_CLOEXEC = 0x8_0000;
  private static final int SOL_SOCKET = 1;
  private static final int SCM_RIGHTS = 1;
  private static final int MSG_DONTWAIT = 0x40;
  private static final int MSG_CMSG_CLOEXEC = 0x4000_0000;

  private static final int ADDRESS_BYTES = 110;
  private static final long NAME = 0;
  private static final long NAME_LENGTH = 8;
  private static final long CONTROL = 32;
  private static final long CONTROL_LENGTH = 40;
  private static final long MESSAGE_BYTES = 56;
  private static final long LEVEL = 8;
  private static final long TYPE = 12;
  private static final long DESCRIPTOR = 16;
  private static final long CONTROL_USED = 20;
  private static final long CONTROL_BYTES = 24;

  @SuppressWarnings("restricted")
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG));

  private final int socket = checked("socket", AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

  DescriptorSocket() throws IOException {}

  void bind(UnixDomainSocketAddress address) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      checked("bind", socket, encode(address, arena).address(), ADDRESS_BYTES);
    }
  }

  void send(int descriptor, UnixDomainSocketAddress to) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment control = arena.allocate(CONTROL_BYTES, Long.BYTES);
      control.set(JAVA_LONG, 0, CONTROL_USED);
      control.set(JAVA_INT, LEVEL, SOL_SOCKET);
      control.set(JAVA_INT, TYPE, SCM_RIGHTS);
      control.set(JAVA_INT, DESCRIPTOR, descriptor);
      MemorySegment message = messageWith(control, arena);
      message.set(ADDRESS, NAME, encode(to, arena));
      message.set(JAVA_INT, NAME_LENGTH, ADDRESS_BYTES);
      checked("sendmsg", socket, message.address(), MSG_DONTWAIT);
    }
  }

  /** Takes a descriptor that has already arrived. The caller must {@link #close(int)} it. */
  int receive() throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment control = arena.allocate(CONTROL_BYTES, Long.BYTES);
      long message = messageWith(control, arena).address();
      checked("recvmsg", socket, message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
      if (control.get(JAVA_LONG, 0) != CONTROL_USED) {
        throw new IOException("this process has too many open files");
      }
      return control.get(JAVA_INT, DESCRIPTOR);
    }
  }

  @Override
  public void close() {
    close(socket);
  }

  static void close(int descriptor) {
    int _ = call("close", descriptor, 0, 0);
  }

  private static MemorySegment messageWith(MemorySegment control, Arena arena) {
    MemorySegment message = arena.allocate(MESSAGE_BYTES, Long.BYTES);
    message.set(ADDRESS, CONTROL, control);
    message.set(JAVA_LONG, CONTROL_LENGTH, CONTROL_BYTES);
    return message;
  }

  private static MemorySegment encode(UnixDomainSocketAddress address, Arena arena) {
    MemorySegment encoded = arena.allocate(ADDRESS_BYTES, Short.BYTES);
    encoded.set(JAVA_SHORT, 0, AF_UNIX);
    byte[] path = address.getPath().toString().getBytes(fileNames());
    encoded.asSlice(Short.BYTES).copyFrom(MemorySegment.ofArray(path));
    return encoded;
  }

  private static Charset fileNames() {
    return Charset.forName(System.getProperty("native.encoding"), UTF_8);
  }

  private static int checked(String function, long first, long second, long third)
      throws IOException {
    int result = call(function, first, second, third);
    if (result < 0) {
      throw new IOException("passing a descriptor to another namespace failed in " + function);
    }
    return result;
  }

  private static int call(String function, long first, long second, long third) {
    MemorySegment target = Linker.nativeLinker().defaultLookup().findOrThrow(function);
    try {
      return (int) CALL.invokeExact(target, first, second, third);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }
}
