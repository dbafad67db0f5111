package org.jmca.spi.op;

/** One plain loop for each operation on real and complex numbers, as vectorising needs. */
final class FloatingLoops {
  private FloatingLoops() {}

  static void reduce(Predefined op, float[] in, float[] out, int from, int to) {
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
      default -> {
        for (int i = from; i < to; i++) {
          out[i] = in[i] * out[i];
        }
      }
    }
  }

  static void reduce(Predefined op, double[] in, double[] out, int from, int to) {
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
      default -> {
        for (int i = from; i < to; i++) {
          out[i] = in[i] * out[i];
        }
      }
    }
  }

  static void complex(Predefined op, float[] in, float[] out, int from, int to) {
    if (op == Predefined.SUM) {
      reduce(op, in, out, from, to);
      return;
    }
    for (int i = from; i < to; i += 2) {
      float real = in[i] * out[i] - in[i + 1] * out[i + 1];
      out[i + 1] = in[i] * out[i + 1] + in[i + 1] * out[i];
      out[i] = real;
    }
  }

  static void complex(Predefined op, double[] in, double[] out, int from, int to) {
    if (op == Predefined.SUM) {
      reduce(op, in, out, from, to);
      return;
    }
    for (int i = from; i < to; i += 2) {
      double real = in[i] * out[i] - in[i + 1] * out[i + 1];
      out[i + 1] = in[i] * out[i + 1] + in[i + 1] * out[i];
      out[i] = real;
    }
  }
}
