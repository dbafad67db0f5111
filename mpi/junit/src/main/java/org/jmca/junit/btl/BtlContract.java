package org.jmca.junit.btl;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jmca.base.McaComponent;
import org.jmca.base.container.ParamSources;
import org.jmca.spi.btl.BtlComponent;
import org.junit.jupiter.api.DynamicTest;

/**
 * Checks a btl component against the contract of {@link org.jmca.spi.btl}, on simulated ranks that
 * are threads of this JVM. The transport itself is real.
 *
 * <pre>{@code
 * @TestFactory
 * Stream<DynamicTest> contract() {
 *   return BtlContract.of(MyComponent.class).with("btl_my_window", "4k").tests();
 * }
 * }</pre>
 *
 * Each clause runs between all pairs of ranks that the module says it reaches, with fragments drawn
 * from a seed. A rank here sleeps until it is woken, so a missed wake-up is a hang, and fails after
 * 30 s. Every clause also checks that fragments come under the lock, and that a module which has
 * stopped and closed is not polled, delivers nothing and has left no thread.
 */
public final class BtlContract {
  private final Class<? extends BtlComponent> component;
  private ParamSources sources = ParamSources.none();
  private List<String> hosts = List.of("localhost", "localhost", "localhost");
  private long seed = 1;

  private BtlContract(Class<? extends BtlComponent> component) {
    this.component = component;
    // Some components are opened only if they are named.
    sources = sources.with("btl", component.getAnnotation(McaComponent.class).name());
  }

  public static BtlContract of(Class<? extends BtlComponent> component) {
    return new BtlContract(component);
  }

  /** Sets a parameter on every rank. */
  public BtlContract with(String name, String value) {
    sources = sources.with(name, value);
    return this;
  }

  /** One rank for each name, on a host of that name, in place of three ranks on one host. */
  public BtlContract hosts(String... ofEachRank) {
    hosts = List.of(ofEachRank);
    return this;
  }

  public BtlContract seed(long newSeed) {
    seed = newSeed;
    return this;
  }

  /** A test for each clause. Its failure names the rank and what went wrong. */
  public Stream<DynamicTest> tests() {
    return Arrays.stream(Clause.values())
        .map(clause -> DynamicTest.dynamicTest(clause.title(), () -> check(clause)));
  }

  void check(Clause clause) {
    new TransportJob(hosts, seed).run(component, sources, clause::checkOn);
  }
}
