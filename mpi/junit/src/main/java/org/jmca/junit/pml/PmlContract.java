package org.jmca.junit.pml;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jmca.base.container.ParamSources;
import org.jmca.junit.kit.KitRun;
import org.jmca.spi.pml.PmlComponent;
import org.junit.jupiter.api.DynamicTest;

/**
 * Checks a pml component against the contract of {@link org.jmca.spi.pml}, on three simulated
 * ranks.
 *
 * <pre>{@code
 * @TestFactory
 * Stream<DynamicTest> contract() {
 *   return PmlContract.of(MyWrapper.class).around(Ob1Component.class).tests();
 * }
 * }</pre>
 *
 * All ranks run on the test's thread, in an order that is drawn from a seed, over routes that hold
 * four short fragments. Every clause also checks that routes are used under the lock, and that
 * nothing is pending or polled at the end.
 */
public final class PmlContract {
  private final List<Class<?>> components = new ArrayList<>();
  private ParamSources sources = ParamSources.none();
  private long seed = 1;

  private PmlContract() {}

  public static PmlContract of(Class<? extends PmlComponent> component) {
    return new PmlContract().around(component);
  }

  /** For a wrapper: adds the component that it goes around. */
  public PmlContract around(Class<? extends PmlComponent> inner) {
    components.add(inner);
    return this;
  }

  /** Sets a parameter on every rank. */
  public PmlContract with(String name, String value) {
    sources = sources.with(name, value);
    return this;
  }

  public PmlContract seed(long newSeed) {
    seed = newSeed;
    return this;
  }

  /** A test for each clause. */
  public Stream<DynamicTest> tests() {
    return Arrays.stream(PmlClause.values())
        .map(clause -> KitRun.test(clause, () -> check(clause)));
  }

  void check(PmlClause clause) throws IOException {
    KitRun.run(
        components,
        PmlJob.SIZE,
        seed,
        (fabric, container, scope) -> {
          PmlJob job =
              new PmlJob(
                  fabric,
                  new Random(seed),
                  () -> scope.own(container.newMca(sources)),
                  components.size());
          clause.checkOn(job);
          job.finish();
        });
  }
}
