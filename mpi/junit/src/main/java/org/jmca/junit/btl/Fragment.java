package org.jmca.junit.btl;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.SplittableRandom;

/** A fragment on its way, whose bytes follow from a seed. */
record Fragment(int tag, int length, long seed) {
  void writeTo(MemorySegment buffer, long offset) {
    MemorySegment.copy(bytes(), 0, buffer, ValueLayout.JAVA_BYTE, offset, length);
  }

  void assertIs(String which, int foundTag, MemorySegment found) {
    assertEquals(length, found.byteSize(), () -> "the length of " + which);
    assertEquals(tag, foundTag, () -> "the tag of " + which);
    assertArrayEquals(bytes(), found.toArray(ValueLayout.JAVA_BYTE), () -> "the bytes of " + which);
  }

  byte[] bytes() {
    byte[] bytes = new byte[length];
    new SplittableRandom(seed).nextBytes(bytes);
    return bytes;
  }
}
