package org.jmca.spi.op;

/** One plain loop for each operation on bytes, chars and shorts, as vectorising needs. */
final class NarrowLoops {
  private NarrowLoops() {}

  static void unsigned(Predefined op, byte[] in, byte[] out, int from, int to) {
    switch (op) {
      case MAX -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) Math.max(in[i] & 0xFF, out[i] & 0xFF);
        }
      }
      case MIN -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) Math.min(in[i] & 0xFF, out[i] & 0xFF);
        }
      }
      default -> reduce(op, in, out, from, to);
    }
  }

  static void reduce(Predefined op, byte[] in, byte[] out, int from, int to) {
    switch (op) {
      case MAX -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) Math.max(in[i], out[i]);
        }
      }
      case MIN -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) Math.min(in[i], out[i]);
        }
      }
      case SUM -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) (in[i] + out[i]);
        }
      }
      case PROD -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) (in[i] * out[i]);
        }
      }
      case BAND -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) (in[i] & out[i]);
        }
      }
      case BOR -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) (in[i] | out[i]);
        }
      }
      case BXOR -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) (in[i] ^ out[i]);
        }
      }
      default -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) op.truth(in[i] != 0, out[i] != 0);
        }
      }
    }
  }

  static void reduce(Predefined op, char[] in, char[] out, int from, int to) {
    switch (op) {
      case MAX -> {
        for (int i = from; i < to; i++) {
          out[i] = (char) Math.max(in[i], out[i]);
        }
      }
      case MIN -> {
        for (int i = from; i < to; i++) {
          out[i] = (char) Math.min(in[i], out[i]);
        }
      }
      case SUM -> {
        for (int i = from; i < to; i++) {
          out[i] = (char) (in[i] + out[i]);
        }
      }
      case PROD -> {
        for (int i = from; i < to; i++) {
          out[i] = (char) (in[i] * out[i]);
        }
      }
      case BAND -> {
        for (int i = from; i < to; i++) {
          out[i] = (char) (in[i] & out[i]);
        }
      }
      case BOR -> {
        for (int i = from; i < to; i++) {
          out[i] = (char) (in[i] | out[i]);
        }
      }
      case BXOR -> {
        for (int i = from; i < to; i++) {
          out[i] = (char) (in[i] ^ out[i]);
        }
      }
      default -> {
        for (int i = from; i < to; i++) {
          out[i] = (char) op.truth(in[i] != 0, out[i] != 0);
        }
      }
    }
  }

  static void reduce(Predefined op, short[] in, short[] out, int from, int to) {
    switch (op) {
      case MAX -> {
        for (int i = from; i < to; i++) {
          out[i] = (short) Math.max(in[i], out[i]);
        }
      }
      case MIN -> {
        for (int i = from; i < to; i++) {
          out[i] = (short) Math.min(in[i], out[i]);
        }
      }
      case SUM -> {
        for (int i = from; i < to; i++) {
          out[i] = (short) (in[i] + out[i]);
        }
      }
      case PROD -> {
        for (int i = from; i < to; i++) {
          out[i] = (short) (in[i] * out[i]);
        }
      }
      case BAND -> {
        for (int i = from; i < to; i++) {
          out[i] = (short) (in[i] & out[i]);
        }
      }
      case BOR -> {
        for (int i = from; i < to; i++) {
          out[i] = (short) (in[i] | out[i]);
        }
      }
      case BXOR -> {
        for (int i = from; i < to; i++) {
          out[i] = (short) (in[i] ^ out[i]);
        }
      }
      default -> {
        for (int i = from; i < to; i++) {
          out[i] = (short) op.truth(in[i] != 0, out[i] != 0);
        }
      }
    }
  }
}
