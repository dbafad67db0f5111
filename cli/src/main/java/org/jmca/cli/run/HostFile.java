package org.jmca.cli.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jmca.base.TextFile;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.LineWords;
import org.jmca.cli.command.Options;
import org.jmca.spi.plm.RemoteHost;

/** Reads hosts as Open MPI and MPICH write them, in files and on command lines. */
final class HostFile {
  private static final Set<String> SLOT_KEYS = Set.of("slots", "cpu", "count");
  private static final Set<String> MAX_KEYS =
      Set.of("max_slots", "slots_max", "max_cpu", "cpu_max", "max_count", "count_max");

  /** They describe what we find out for ourselves. */
  private static final Set<String> PASSED_OVER =
      Set.of(
          "boards", "sockets", "sockets_per_board", "cores", "cores_per_socket", "ifhn", "binding");

  private HostFile() {}

  /** A host for each line that has one. Those that a line {@code ^host} names are left out. */
  static List<HostSlots> read(Path file) throws IOException {
    List<HostSlots> hosts = new ArrayList<>();
    List<String> excluded = new ArrayList<>();
    boolean inComment = false;
    int number = 0;
    for (String line : TextFile.lines(file, "host file", Options.MAX_FILE_MEBIBYTES)) {
      String where = file + ":" + ++number;
      StringBuilder bare = new StringBuilder();
      inComment = stripComments(line, inComment, bare);
      List<String> words = LineWords.split(bare.toString().replaceAll("\\h*+=\\h*+", "="), where);
      if (!words.isEmpty() && words.getFirst().startsWith("^")) {
        excluded.add(item(words.getFirst().substring(1), 1, where).name());
      } else if (!words.isEmpty()) {
        hosts.add(withSettings(item(words.removeFirst(), HostSlots.PER_CORE, where), words, where));
      }
    }
    if (inComment) {
      throw new CommandFailure(file + ": a comment (/*) is not closed");
    }
    Set<String> leftOut = new HashSet<>(excluded);
    hosts.removeIf(host -> leftOut.contains(host.name()));
    if (hosts.isEmpty()) {
      throw new CommandFailure("the host file " + file + " names no host");
    }
    return hosts;
  }

  /** Reads {@code [user@]host[:slots]}. */
  static HostSlots item(String item, int slots, String where) {
    String user = item.substring(0, Math.max(0, item.indexOf('@')));
    String host = item.substring(item.indexOf('@') + 1).toLowerCase(Locale.ROOT);
    int count = slots;
    int colon = host.lastIndexOf(':');
    if (colon > 0 && (colon == host.indexOf(':') || host.charAt(colon - 1) == ']')) {
      String stated = host.substring(colon + 1);
      count =
          stated.equals("*") || stated.equals("auto")
              ? HostSlots.PER_CORE
              : Options.number(where + ": the slot count", stated, 0);
      host = host.substring(0, colon);
    }
    // A leading dash would be an option to ssh.
    if (!host.matches("[\\w:\\[][\\w.:%\\[\\]-]*|\\+n\\d{1,9}")) {
      throw new CommandFailure(where + ": '" + item + "' is not a host name");
    }
    return new HostSlots(
        new RemoteHost(host.replaceAll("^\\[(.*)]$", "$1"), user(user, where), 0),
        count,
        HostSlots.UNLIMITED);
  }

  /** Returns whether a comment in the manner of C goes on in the next line. */
  private static boolean stripComments(String line, boolean startsInComment, StringBuilder bare) {
    boolean inComment = startsInComment;
    for (int at = 0; at < line.length(); at++) {
      if (line.startsWith(inComment ? "*/" : "/*", at)) {
        inComment = !inComment;
        bare.append(' ');
        at++;
      } else if (!inComment && (line.charAt(at) == '#' || line.startsWith("//", at))) {
        break;
      } else if (!inComment) {
        bare.append(line.charAt(at));
      }
    }
    return inComment;
  }

  private static HostSlots withSettings(HostSlots named, List<String> settings, String where) {
    int slots = named.slots();
    int max = HostSlots.UNLIMITED;
    String user = named.host().user();
    int port = 0;
    for (String setting : settings) {
      String[] pair = setting.split("=", 2);
      String key = pair.length < 2 ? "" : pair[0].toLowerCase(Locale.ROOT).replace('-', '_');
      if (SLOT_KEYS.contains(key)) {
        slots = Options.number(where + ": " + key, pair[1], 0);
      } else if (MAX_KEYS.contains(key)) {
        max = Options.number(where + ": " + key, pair[1], 0);
      } else if (key.equals("username") || key.equals("user_name") || key.equals("user")) {
        user = user(pair[1], where);
      } else if (key.equals("port")) {
        port = Options.number(where + ": port", pair[1], 1);
      } else if (!PASSED_OVER.contains(key)) {
        throw new CommandFailure(
            where + ": expected slots=N or max_slots=N after the host, not '" + setting + "'");
      }
    }
    if (slots > max) {
      throw new CommandFailure(where + ": slots=" + slots + " is more than max_slots=" + max);
    }
    boolean onlyMax = slots == HostSlots.PER_CORE && max != HostSlots.UNLIMITED;
    return new HostSlots(new RemoteHost(named.name(), user, port), onlyMax ? max : slots, max);
  }

  private static String user(String name, String where) {
    if (!name.matches("(\\w[\\w.-]*)?")) {
      throw new CommandFailure(where + ": '" + name + "' is not a user name");
    }
    return name;
  }
}
