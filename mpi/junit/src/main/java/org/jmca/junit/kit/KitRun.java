package org.jmca.junit.kit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jmca.base.Scope;
import org.jmca.base.container.Container;
import org.jmca.support.launch.JobFolders;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.Executable;

/** What every run of a clause on a {@link SimulatedFabric} begins and ends with. */
public final class KitRun {
  /** A clause, which puts what it opens into the scope. */
  public interface Body {
    void run(SimulatedFabric fabric, Container container, Scope scope) throws IOException;
  }

  private KitRun() {}

  /** A test that is named after the constant. */
  public static DynamicTest test(Enum<?> clause, Executable check) {
    return DynamicTest.dynamicTest(clause.name().toLowerCase(Locale.ROOT).replace('_', ' '), check);
  }

  public static void run(List<Class<?>> components, int ranks, long seed, Body body)
      throws IOException {
    try (Scope scope = new Scope("the contract")) {
      Path folder = Files.createTempDirectory("jmca-contract");
      scope.onClose(() -> JobFolders.remove(folder));
      Container container = scope.own(Container.ofClasses(components.toArray(Class<?>[]::new)));
      body.run(new SimulatedFabric(ranks, seed, folder), container, scope);
    }
  }
}
