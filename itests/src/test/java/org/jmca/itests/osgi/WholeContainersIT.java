package org.jmca.itests.osgi;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.jmca.itests.harness.Cases;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Each case has a container of its own, on Felix and on Equinox. */
class WholeContainersIT {
  @TempDir static Path folder;

  @TestFactory
  Stream<DynamicContainer> lifecycleProvisioningAndConfiguration() {
    return onBoth(0, LifecycleCases.class, ProvisioningCases.class, ConfigurationCases.class);
  }

  @TestFactory
  Stream<DynamicContainer> randomCommands() {
    return onBoth(Integer.getInteger("rounds", 6), RandomCommands.Case.class);
  }

  @TestFactory
  @Tag("soak")
  Stream<DynamicContainer> manyRandomCommands() {
    return onBoth(200, RandomCommands.Case.class);
  }

  private static Stream<DynamicContainer> onBoth(int rounds, Class<?>... suites) {
    Needs.that(Files.exists(Path.of("/proc/self/maps")), "/proc");
    return Bundles.FRAMEWORKS.stream()
        .map(
            framework ->
                DynamicContainer.dynamicContainer(
                    framework,
                    Cases.of(suites)
                        .tests(
                            () ->
                                Launch.command(
                                        TestContainer.java(framework, folder, TestContainer.class))
                                    .env("ROUNDS", rounds)
                                    .env("SEED", Long.getLong("soak.seed", 2026))
                                    .limit(Duration.ofSeconds(300 + 10L * rounds)))));
  }
}
