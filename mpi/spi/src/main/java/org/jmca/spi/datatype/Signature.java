package org.jmca.spi.datatype;

/**
 * The sequence of primitive values in a packed stream.
 *
 * <p>An instance sums up one element, or any other stretch of a stream, so that stretches can be
 * joined and repeated without being listed.
 *
 * @param values how many primitive values there are
 * @param hash the values' kinds, read as the digits of a number modulo {@link #PRIME}
 * @param scale the radix to the power of {@code values}
 */
record Signature(long values, long hash, long scale) {
  static final Signature EMPTY = new Signature(0, 0, 1);

  private static final long PRIME = (1L << 61) - 1;
  private static final long RADIX = 0x1F35_7A9C_4E6B_D821L;

  static Signature of(Primitive kind) {
    return new Signature(1, kind.ordinal() + 1L, RADIX);
  }

  Signature then(Signature next) {
    return new Signature(
        values + next.values,
        (multiply(hash, next.scale) + next.hash) % PRIME,
        multiply(scale, next.scale));
  }

  Signature times(long count) {
    Signature result = EMPTY;
    for (int bit = 63 - Long.numberOfLeadingZeros(count); bit >= 0; bit--) {
      result = result.then(result);
      if ((count >> bit & 1) != 0) {
        result = result.then(this);
      }
    }
    return result;
  }

  private static long multiply(long a, long b) {
    long low = a * b;
    return ((Math.multiplyHigh(a, b) << 3 | low >>> 61) + (low & PRIME)) % PRIME;
  }
}
