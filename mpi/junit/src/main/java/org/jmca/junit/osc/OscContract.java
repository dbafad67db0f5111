package org.jmca.junit.osc;

import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.jmca.base.container.ParamSources;
import org.jmca.junit.kit.KitRun;
import org.jmca.spi.osc.Flavor;
import org.jmca.spi.osc.OscComponent;
import org.junit.jupiter.api.DynamicTest;

/**
 * Checks an osc component against the contract of {@link org.jmca.spi.osc}, on three simulated
 * ranks of one host.
 *
 * <pre>{@code
 * @TestFactory
 * Stream<DynamicTest> contract() {
 *   return OscContract.of(MyComponent.class).tests();
 * }
 * }</pre>
 *
 * Each clause runs on a window of every flavor that the component offers a module for. All ranks
 * run on the test's thread, in an order that is drawn from a seed, so a module that waits for
 * another member's program hangs, and fails after 2 s.
 */
public final class OscContract {
  private final Class<? extends OscComponent> component;
  private ParamSources sources = ParamSources.none();
  private long seed = 1;

  private OscContract(Class<? extends OscComponent> component) {
    this.component = component;
  }

  public static OscContract of(Class<? extends OscComponent> component) {
    return new OscContract(component);
  }

  /** Sets a parameter on every rank. */
  public OscContract with(String name, String value) {
    sources = sources.with(name, value);
    return this;
  }

  public OscContract seed(long newSeed) {
    seed = newSeed;
    return this;
  }

  /** A test for each clause. */
  public Stream<DynamicTest> tests() {
    return Arrays.stream(OscClause.values())
        .map(clause -> KitRun.test(clause, () -> check(clause)));
  }

  void check(OscClause clause) throws IOException {
    Set<Flavor> served = EnumSet.noneOf(Flavor.class);
    for (Flavor flavor : Flavor.values()) {
      try {
        KitRun.run(
            List.of(component),
            OscWindow.SIZE,
            seed,
            (fabric, container, scope) -> {
              OscWindow window = new OscWindow(fabric, flavor, new Random(seed));
              if (window.open(() -> scope.own(container.newMca(sources)))) {
                served.add(flavor);
                clause.checkOn(window);
                window.free();
              }
            });
      } catch (AssertionError broken) {
        throw new AssertionError(
            "in a window that is " + flavor + ": " + broken.getMessage(), broken);
      }
    }
    assertFalse(served.isEmpty(), "it offers a module for no flavor of window");
  }
}
