package org.jmca.itests.harness;

import java.nio.file.Path;

/** Where the build has put what the tests run. */
public final class Distribution {
  /** The root of the source tree. */
  public static final Path CHECKOUT =
      Path.of(System.getProperty("itests.checkout", "..")).toAbsolutePath().normalize();

  /** The folder with bin, lib, components and etc. */
  public static final Path HOME = CHECKOUT.resolve("assembly/target/jmca");

  /** The compiled test sources: the class path of a test's program. */
  public static final Path TEST_CLASSES = CHECKOUT.resolve("itests/target/test-classes");

  /** The {@code java} of the JDK that runs the tests. */
  public static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  private static Path unlinked;

  private Distribution() {}

  /** A command of the distribution, such as {@code jmca} or {@code mpirun}. */
  public static Path bin(String name) {
    return HOME.resolve("bin").resolve(name);
  }

  /** The jar of a component such as {@code btl/sm}. */
  public static Path component(String name) {
    return HOME.resolve("components/mca-" + name.replace('/', '-') + ".jar");
  }

  /**
   * A copy of the components. The start-up cache stands in only for the very files that it has
   * linked.
   */
  public static synchronized Path unlinkedComponents() {
    if (unlinked == null) {
      Path copy = TEST_CLASSES.resolveSibling("unlinked-" + ProcessHandle.current().pid());
      Launch.command("cp", "-RT", HOME.resolve("components"), copy).run().assertClean();
      unlinked = copy;
    }
    return unlinked;
  }
}
