package org.jmca.spi.datatype;

import java.lang.reflect.Array;
import org.jmca.spi.datatype.Unchecked.Jdk;

/** Arrays that are about to be filled. Clearing a long one would take longer than receiving it. */
public final class FreshArrays {
  private FreshArrays() {}

  /** Its elements are arbitrary, so the program may see it only once all are written. */
  public static Object of(Class<?> element, int length) {
    return Unchecked.ALLOWED ? uncleared(element, length) : Array.newInstance(element, length);
  }

  /** Only the optimising compiler leaves the clearing out, and only for a constant type. */
  private static Object uncleared(Class<?> element, int length) {
    if (element == double.class) {
      return Jdk.UNSAFE.allocateUninitializedArray(double.class, length);
    } else if (element == float.class) {
      return Jdk.UNSAFE.allocateUninitializedArray(float.class, length);
    } else if (element == long.class) {
      return Jdk.UNSAFE.allocateUninitializedArray(long.class, length);
    } else if (element == int.class) {
      return Jdk.UNSAFE.allocateUninitializedArray(int.class, length);
    } else if (element == byte.class) {
      return Jdk.UNSAFE.allocateUninitializedArray(byte.class, length);
    }
    return Array.newInstance(element, length);
  }
}
