package org.jmca.base.param;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What native Open MPI knows. A site's settings name much of it, and that is no mistake. */
public final class OpenMpiNames {
  /**
   * By framework: ours for which Open MPI has native stand-ins, which a site may exclude for that.
   */
  private static final Map<String, List<String>> LAST_RESORTS =
      Map.of(
          "pml",
          List.of("ob1"),
          "osc",
          List.of("pt2pt"),
          "btl",
          List.of("sm", "tcp"),
          "plm",
          List.of("ssh"));

  /** Read at the first unknown name, which most jobs never have. */
  private static final class Listed {
    static final Set<String> WORDS = read();
  }

  private OpenMpiNames() {}

  public static boolean hasComponent(String framework, String name) {
    return Listed.WORDS.contains(framework + "/" + name.toLowerCase(Locale.ROOT));
  }

  /** The components of ours without all of which the framework cannot serve a job. */
  public static List<String> lastResorts(String framework) {
    return LAST_RESORTS.getOrDefault(framework, List.of());
  }

  static boolean hasParameter(String plainName) {
    String[] words = plainName.split("_", 3);
    return Listed.WORDS.contains(plainName)
        || Listed.WORDS.contains(words[0] + "/")
        || (words.length > 1 && hasComponent(words[0], words[1]));
  }

  private static Set<String> read() {
    try (InputStream in =
        requireNonNull(OpenMpiNames.class.getResourceAsStream("open-mpi-names.txt"))) {
      return new HashSet<>(
          List.of(new String(in.readAllBytes(), UTF_8).replaceAll("#.*", "").split("\\s+", -1)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
