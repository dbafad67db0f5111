package org.jmca.support.linux;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a rank has a core to itself. What its own JVM counts does not say, as a launcher
 * may have bound each rank to another core. So the ranks that have fewer cores than their host has
 * ranks list their {@link CpuAllowance}s in the job's folder. The others have no need to.
 */
public final class CpuCensus {
  private final boolean ample;
  private @Nullable Path list;
  private @Nullable CpuAllowance own;

  /** For ranks that are threads of this JVM. */
  public CpuCensus(int ranksOnHost) {
    ample = ranksOnHost <= Runtime.getRuntime().availableProcessors();
  }

  /** Enters this process, before a fence. */
  public CpuCensus(int ranksOnHost, Path jobFolder) {
    this(ranksOnHost);
    try {
      if (!ample && ranksOnHost <= processorsOfHost()) {
        CpuAllowance allowance = CpuAllowance.read(Path.of("/"));
        list = jobFolder.resolve("cpus-of-".concat(Hosts.localName()));
        try (OutputStream out = new FileOutputStream(list.toFile(), true)) {
          out.write(allowance.encode().concat("\n").getBytes(US_ASCII));
        }
        own = allowance;
      }
    } catch (IOException | NumberFormatException _) {
      // Off Linux, the JVM's count is all that there is.
    }
  }

  /** After the fence. */
  public boolean hasOwnCore() {
    if (own == null || list == null) {
      return ample;
    }
    try {
      List<CpuAllowance> ranks = new ArrayList<>();
      for (String line : Files.readAllLines(list)) {
        ranks.add(CpuAllowance.decode(line));
      }
      return own.sufficesAmong(ranks);
    } catch (IOException | IllegalArgumentException _) {
      return false;
    }
  }

  private static int processorsOfHost() throws IOException {
    String online = Files.readString(Path.of("/sys/devices/system/cpu/online"));
    return CpuLists.parse(online).cardinality();
  }
}
