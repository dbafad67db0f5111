package org.jmca.spi.op;

/** One plain loop for each operation on ints and longs, as vectorising needs. */
final class IntegerLoops {
  private IntegerLoops() {}

  static void reduce(Predefined op, int[] in, int[] out, int from, int to) {
    switch (op) {
      case MAX -> {
        for (int i = from; i < to; i++) {
          out[i] = Math.max(in[i], out[i]);
        }
      }
      case MIN -> {
        for (int i = from; i < to; i++) {
          out[i] = Math.min(in[i], out[i]);
        }
      }
      case SUM -> {
        for (int i = from; i < to; i++) {
          out[i] = in[i] + out[i];
        }
      }
      case PROD -> {
        for (int i = from; i < to; i++) {
          out[i] = in[i] * out[i];
        }
      }
      case BAND -> {
        for (int i = from; i < to; i++) {
          out[i] = in[i] & out[i];
        }
      }
      case BOR -> {
        for (int i = from; i < to; i++) {
          out[i] = in[i] | out[i];
        }
      }
      case BXOR -> {
        for (int i = from; i < to; i++) {
          out[i] = in[i] ^ out[i];
        }
      }
      default -> {
        for (int i = from; i < to; i++) {
          out[i] = op.truth(in[i] != 0, out[i] != 0);
        }
      }
    }
  }

  static void reduce(Predefined op, long[] in, long[] out, int from, int to) {
    switch (op) {
      case MAX -> {
        for (int i = from; i < to; i++) {
          out[i] = Math.max(in[i], out[i]);
        }
      }
      case MIN -> {
        for (int i = from; i < to; i++) {
          out[i] = Math.min(in[i], out[i]);
        }
      }
      case SUM -> {
        for (int i = from; i < to; i++) {
          out[i] = in[i] + out[i];
        }
      }
      case PROD -> {
        for (int i = from; i < to; i++) {
          out[i] = in[i] * out[i];
        }
      }
      case BAND -> {
        for (int i = from; i < to; i++) {
          out[i] = in[i] & out[i];
        }
      }
      case BOR -> {
        for (int i = from; i < to; i++) {
          out[i] = in[i] | out[i];
        }
      }
      case BXOR -> {
        for (int i = from; i < to; i++) {
          out[i] = in[i] ^ out[i];
        }
      }
      default -> {
        for (int i = from; i < to; i++) {
          out[i] = op.truth(in[i] != 0, out[i] != 0);
        }
      }
    }
  }
}
