package org.jmca.runtime.comm;

import java.util.function.UnaryOperator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/**
 * A leader's exchanges of bytes with the other group's. If a death in its own group keeps it from
 * one that the other expects, it sends no bytes instead, and the call fails there too.
 */
final class LeaderTrades {
  private final UnaryOperator<byte[]> swap;
  private int expected;

  LeaderTrades(UnaryOperator<byte[]> swap) {
    this.swap = swap;
  }

  /** Both leaders know that so many more trades are to follow. */
  void expect(int trades) {
    expected = trades;
  }

  byte[] trade(byte[] told) {
    int left = expected - 1;
    expected = 0;
    byte[] heard = swap.apply(told);
    if (heard.length == 0) {
      throw new MpiError(ErrorClass.PROC_FAILED, "a rank of the other group has died");
    }
    expected = left;
    return heard;
  }

  void giveUp() {
    try {
      if (expected > 0) {
        var _ = swap.apply(new byte[0]);
      }
    } catch (MpiError _) {
      // The other leader has died too, and the first error is the one to report.
    }
  }
}
