package org.jmca.cli.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jmca.base.TextFile;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.LineWords;
import org.jmca.cli.command.Options;

/** A file with lines such as {@code rank 0=host slot=1:0-2}, which places and binds each rank. */
record RankFile(List<HostSlots> hosts, List<String> slots) {
  private static final Pattern LINE =
      Pattern.compile(
          "rank\\s+(\\d{1,9})\\s*+=\\s*+(\\S+)(?:\\s+slots?\\s*+=\\s*+([\\d*:;,-]+))?",
          Pattern.CASE_INSENSITIVE);

  static RankFile read(Path file) throws IOException {
    NavigableMap<Integer, Matcher> lines = new TreeMap<>();
    int number = 0;
    for (String line : TextFile.lines(file, "rank file", Options.MAX_FILE_MEBIBYTES)) {
      String where = file + ":" + ++number;
      String bare = String.join(" ", LineWords.split(line.split("#|//", -1)[0], where));
      Matcher entry = LINE.matcher(bare);
      if (!bare.isEmpty() && !entry.matches()) {
        throw new CommandFailure(where + ": expected rank N=HOST slot=CORES, not '" + bare + "'");
      } else if (!bare.isEmpty() && lines.put(Integer.valueOf(entry.group(1)), entry) != null) {
        throw new CommandFailure(where + ": rank " + entry.group(1) + " has a line already");
      }
    }
    RankFile ranks = new RankFile(new ArrayList<>(), new ArrayList<>());
    for (int rank = 0; rank < Math.max(1, lines.size()); rank++) {
      Matcher entry = lines.get(rank);
      if (entry == null) {
        throw new CommandFailure("the rank file " + file + " has no line for rank " + rank);
      }
      ranks.hosts.add(HostFile.item(entry.group(2), 1, file + ", rank " + rank));
      ranks.slots.add(Objects.requireNonNullElse(entry.group(3), ""));
    }
    return ranks;
  }
}
