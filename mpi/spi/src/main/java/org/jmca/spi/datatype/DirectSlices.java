package org.jmca.spi.datatype;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Field;
import java.nio.Buffer;
import org.jmca.spi.datatype.Unchecked.Jdk;

/**
 * Finds the direct buffer that a slice or a view was cut from.
 *
 * <p>The JDK keeps it in a field, and has no call that gives it. Remembering every slice instead
 * would tax each {@code MPI.slice} in a loop for the sake of the few types that reach backwards.
 */
final class DirectSlices {
  private DirectSlices() {}

  /** All of a buffer's bytes, whatever its position and limit. */
  static MemorySegment memoryOf(Buffer buffer) {
    return MemorySegment.ofBuffer(buffer.duplicate().clear());
  }

  /** The buffer itself if it is no slice, or if the JVM does not tell. */
  static Buffer whole(Buffer direct) {
    return attachment(direct) instanceof Buffer whole ? whole : direct;
  }

  static long bytesBefore(Buffer direct) {
    return memoryOf(direct).address() - memoryOf(whole(direct)).address();
  }

  private static Object attachment(Buffer direct) {
    Class<?> owner = direct.isReadOnly() ? direct.getClass().getSuperclass() : direct.getClass();
    if (Unchecked.ALLOWED) {
      return Jdk.UNSAFE.getReference(direct, Jdk.UNSAFE.objectFieldOffset(owner, "att"));
    }
    try {
      Class<?> type = Class.forName("sun.misc.Unsafe", true, ClassLoader.getPlatformClassLoader());
      Field instance = type.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      Object unsafe = instance.get(null);
      Field field = owner.getDeclaredField("att");
      Object offset = type.getMethod("objectFieldOffset", Field.class).invoke(unsafe, field);
      return type.getMethod("getObject", Object.class, long.class).invoke(unsafe, direct, offset);
    } catch (ReflectiveOperationException denied) {
      return direct;
    }
  }
}
