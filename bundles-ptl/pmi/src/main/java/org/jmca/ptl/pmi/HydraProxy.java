package org.jmca.ptl.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Hydra's parent of the ranks of one host. It lets them wait for one that left before Init. */
final class HydraProxy {
  static final String LOCAL_SIZE = "MPI_LOCALNRANKS";

  private static final Pattern RANK = Pattern.compile("(?:^|\0)PMI_(?:RANK|ID)=(\\d{1,9})\0");

  private HydraProxy() {}

  /** Names a rank of this host that has ended, but only to the lowest of those that are left. */
  static Optional<String> leaver(Map<String, String> environment, int rank, int size) {
    String localSize = environment.get(LOCAL_SIZE);
    Optional<ProcessHandle> proxy = ProcessHandle.current().parent();
    while (proxy.isPresent() && !proxy.get().info().command().orElse("").endsWith("pmi_proxy")) {
      proxy = proxy.get().parent();
    }
    if (localSize == null || proxy.isEmpty()) {
      return Optional.empty();
    }
    SortedSet<Integer> alive = new TreeSet<>();
    for (ProcessHandle child : proxy.get().children().toList()) {
      try {
        Path variables = Path.of("/proc/" + child.pid() + "/environ");
        Matcher found = RANK.matcher(Files.readString(variables, ISO_8859_1));
        if (found.find()) {
          alive.add(Integer.valueOf(found.group(1)));
        } else if (child.info().command().isPresent()) {
          return Optional.empty(); // It runs, and has changed its environment.
        }
      } catch (IOException _) {
        if (child.info().command().isPresent()) {
          return Optional.empty();
        }
      }
    }
    if (alive.isEmpty()
        || alive.first() != rank
        || localSize.equals(Integer.toString(alive.size()))) {
      return Optional.empty();
    }
    if (!localSize.equals(Integer.toString(size))) {
      return Optional.of("a rank of this host");
    }
    return IntStream.range(0, size)
        .filter(other -> !alive.contains(other))
        .mapToObj(other -> "rank " + other)
        .findFirst();
  }
}
