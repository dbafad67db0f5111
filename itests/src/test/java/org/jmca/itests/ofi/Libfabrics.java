package org.jmca.itests.ofi;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;

/**
 * The libfabric under test: the system's, or that in the folder which {@code -Dlibfabric.prefix}
 * names.
 */
public final class Libfabrics {
  private static final Path PREFIX = Path.of(System.getProperty("libfabric.prefix", "/usr"));
  private static final Path STRICT = Distribution.TEST_CLASSES.resolveSibling("libstrict.so");

  private static boolean hasBuiltStrict;

  private Libfabrics() {}

  /**
   * The options of {@code jmca run} that put all traffic on a provider. "strict" goes around tcp.
   */
  public static Object[] options(String provider) {
    return new Object[] {
      "--mca",
      "btl",
      "self,ofi",
      "--mca",
      "coll",
      "^sm",
      "--mca",
      "btl_ofi_library",
      library(provider),
      "--mca",
      "btl_ofi_provider_include",
      nameOf(provider)
    };
  }

  static String nameOf(String provider) {
    return provider.equals("strict") ? "tcp;ofi_rxm" : provider;
  }

  static synchronized String library(String provider) {
    requireHeaders();
    if (!provider.equals("strict")) {
      return PREFIX.equals(Path.of("/usr"))
          ? "libfabric.so.1"
          : PREFIX.resolve("lib/libfabric.so.1").toString();
    }
    if (!hasBuiltStrict) {
      compile(
          Distribution.TEST_CLASSES.resolve("ofi/strict.c"),
          STRICT,
          "-shared",
          "-fPIC",
          "-Wl,--no-as-needed",
          "-l:libfabric.so.1");
      hasBuiltStrict = true;
    }
    return STRICT.toString();
  }

  static void compile(Path source, Path output, Object... options) {
    requireHeaders();
    Launch.command(
            Needs.program("gcc"),
            "-w",
            "-I",
            PREFIX.resolve("include"),
            "-L",
            PREFIX.resolve("lib"))
        .args("-Wl,-rpath," + PREFIX.resolve("lib"), "-o", output, source)
        .args(options)
        .run()
        .assertClean();
  }

  private static void requireHeaders() {
    Needs.that(Files.exists(Path.of("/usr/include/rdma/fabric.h")), "libfabric-dev");
  }
}
