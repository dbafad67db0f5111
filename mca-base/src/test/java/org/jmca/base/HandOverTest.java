package org.jmca.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.jmca.base.host.LiveSelection;
import org.jmca.base.host.McaHost;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A framework whose swap rule moves state. */
@Timeout(120)
class HandOverTest {

  /** Its module is a count. */
  public interface Meter extends Component {
    Framework<Meter> FRAMEWORK =
        Framework.of("meter", Meter.class, "Counts.")
            .swappedBy(
                SwapRule.handingOver(AtomicLong.class, AtomicLong::get, HandOverTest::restore));
  }

  @McaComponent(framework = "meter", name = "first", priority = 2)
  public static final class First implements Meter {}

  @McaComponent(framework = "meter", name = "second", priority = 1)
  public static final class Second implements Meter {}

  @AutoClose private final McaHost host = McaHost.ofClasses(First.class, Second.class);
  private final LiveSelection<AtomicLong> meter =
      host.select(Meter.FRAMEWORK, "a count", (_, _) -> Offer.of(new AtomicLong()));

  private static void restore(AtomicLong successor, long count) {
    if (count < 0) {
      throw new IllegalStateException("a negative count");
    }
    if (count == Long.MAX_VALUE) {
      throw new OutOfMemoryError("a pretended one");
    }
    successor.set(count);
  }

  @Test
  void noCallIsLostBetweenTwoModules() {
    AtomicLong calls = new AtomicLong();
    try (ExecutorService callers = Executors.newFixedThreadPool(3)) {
      for (int i = 0; i < 3; i++) {
        callers.execute(
            () -> {
              while (!callers.isShutdown()) {
                meter.call(
                    count -> {
                      Thread.yield();
                      return count.incrementAndGet();
                    });
                calls.incrementAndGet();
              }
            });
      }
      for (int swap = 0; swap < 200 || calls.get() < 1000; swap++) {
        host.stop("meter/first");
        host.start("meter/first");
      }
    }
    long counted = meter.call(AtomicLong::get);
    assertThat(counted).isEqualTo(calls.get());
  }

  @Test
  void aSuccessorThatRefusesTheStateLeavesTheOldModuleInUse() {
    AtomicLong before =
        meter.call(
            count -> {
              count.set(-1);
              return count;
            });
    assertThatThrownBy(() -> host.stop("meter/first")).hasMessageContaining("a negative count");
    assertThat(meter.<AtomicLong, RuntimeException>call(count -> count)).isSameAs(before);
  }

  @Test
  void anErrorInTheHandOverLeavesNoCallWaiting() {
    meter.call(count -> count.getAndSet(Long.MAX_VALUE));
    assertThatThrownBy(() -> host.stop("meter/first")).isInstanceOf(OutOfMemoryError.class);
    long kept = meter.call(AtomicLong::get);
    assertThat(kept).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void aSwapFromWithinACallIsRefusedAndDoesNotHang() {
    assertThatThrownBy(() -> meter.call(_ -> host.stop("meter/first")))
        .hasMessageContaining("still under way");
    assertThat(host.stop("meter/first")).startsWith("stopped");
  }
}
