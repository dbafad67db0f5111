package org.jmca.junit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jmca.runtime.threads.RankPlacement;
import org.jmca.support.linux.Hosts;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;

/** Reads each rank's host and parameters from an {@link MpiTest}. */
final class Placements {
  private static final Pattern SETTING =
      Pattern.compile("(?:(?<rank>\\d{1,9})\\s*:)?\\s*(?<name>\\w+)\\s*=(?<value>.*)");

  private Placements() {}

  static List<RankPlacement> of(MpiTest test, int size) {
    String[] hosts = test.hosts().length > 0 ? test.hosts() : new String[] {Hosts.localName()};
    List<RankPlacement> placements = new ArrayList<>();
    for (int rank = 0; rank < size; rank++) {
      Map<String, String> parameters = parameters(test.mca(), rank);
      if (hosts.length > 1 && !parameters.containsKey("btl_tcp_if_exclude")) {
        // Pretended hosts need no network.
        parameters.putIfAbsent("btl_tcp_if_include", "127.0.0.0/8");
      }
      placements.add(new RankPlacement(hosts[rank % hosts.length], parameters, 0));
    }
    return placements;
  }

  private static Map<String, String> parameters(String[] settings, int rank) {
    Map<String, String> all = new HashMap<>();
    Map<String, String> own = new HashMap<>();
    for (String setting : settings) {
      Matcher parts = SETTING.matcher(setting.strip());
      if (!parts.matches()) {
        throw new ExtensionConfigurationException(
            "@MpiTest takes mca as \"name=value\" or \"RANK:name=value\", not \"" + setting + "\"");
      }
      String only = parts.group("rank");
      if (only == null || Integer.parseInt(only) == rank) {
        (only == null ? all : own).put(parts.group("name"), parts.group("value").strip());
      }
    }
    all.putAll(own);
    return all;
  }
}
