package org.jmca.cli.job;

import java.net.InetAddress;
import java.nio.channels.spi.SelectorProvider;

/**
 * Starts the parts of the JDK that every job needs, while the launcher plans and selects its plm.
 */
public final class JdkWarmUp implements Runnable {
  private JdkWarmUp() {}

  public static void start() {
    Thread.ofPlatform().name("jmca-warm-up").daemon().start(new JdkWarmUp());
  }

  @Override
  public void run() {
    try {
      var _ = SelectorProvider.provider(); // It opens every jar of the class path.
      Signals.warmUp();
      var _ = InetAddress.getLoopbackAddress();
    } catch (ReflectiveOperationException | RuntimeException | Error _) {
      // The launcher meets the same failure when it needs that part.
    }
  }
}
