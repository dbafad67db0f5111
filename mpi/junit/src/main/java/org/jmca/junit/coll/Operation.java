package org.jmca.junit.coll;

import java.util.function.LongBinaryOperator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jmca.spi.op.Reduction;

/** The operations that trials reduce with, on longs. */
enum Operation {
  SUM,
  USERS_SUM,
  /** Composes maps {@code x -> a * x + b}: associative, and wrong in any other order. */
  COMPOSITION;

  long apply(long left, long right) {
    if (this != COMPOSITION) {
      return left + right;
    }
    int leftFactor = (int) (left >> 32) | 1;
    int factor = leftFactor * ((int) (right >> 32) | 1);
    int term = leftFactor * (int) right + (int) left;
    return ((long) factor << 32) | Integer.toUnsignedLong(term);
  }

  Reduction on(SimulatedRank rank) {
    return this == SUM ? Predefined.SUM : new Users(rank, this != COMPOSITION, this::apply);
  }

  /** A user's operation on elements of one long. */
  record Users(SimulatedRank rank, boolean isCommutative, LongBinaryOperator function)
      implements Reduction {
    @Override
    public String name() {
      return "a user's operation";
    }

    @Override
    public boolean isUserCode() {
      return true;
    }

    @Override
    public void check(TypeMap type) {
      if (type.size() != Long.BYTES) {
        throw new MpiError(ErrorClass.OP, "it works on single longs, not on " + type);
      }
    }

    @Override
    public void apply(Object in, long inAt, Object inOut, long at, long count, TypeMap type) {
      check(type);
      if (rank.progress.isHeld()) {
        throw new AssertionError("a user's operation ran under the rank's lock");
      }
      for (long i = 0; i < count; i++) {
        long shift = i * type.extent();
        long left = Memory.getLong(in, inAt + shift);
        long right = Memory.getLong(inOut, at + shift);
        Memory.putLong(inOut, at + shift, function.applyAsLong(left, right));
      }
    }
  }
}
