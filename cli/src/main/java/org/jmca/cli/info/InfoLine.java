package org.jmca.cli.info;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jmca.base.container.ParamSources;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Options;
import org.jmca.cli.command.Options.Given;

/** The command line of {@code jmca info}. */
final class InfoLine {
  static final Options<InfoOption> OPTIONS =
      new Options<>("jmca info", List.of(InfoOption.values()));
  private static final int HIGHEST_LEVEL = 9;

  private final Map<InfoOption, List<Given<InfoOption>>> given = new EnumMap<>(InfoOption.class);

  InfoLine(List<String> args) {
    List<String> words = new ArrayList<>(args);
    while (!words.isEmpty()) {
      if (!words.getFirst().startsWith("-")) {
        throw new CommandFailure(
            "'" + words.getFirst() + "' is not an option. jmca info --help lists them.");
      }
      Given<InfoOption> option = OPTIONS.take(words);
      given.computeIfAbsent(option.option(), _ -> new ArrayList<>()).add(option);
    }
  }

  boolean has(InfoOption... any) {
    return List.of(any).stream().anyMatch(given::containsKey);
  }

  List<Given<InfoOption>> all(InfoOption option) {
    return given.getOrDefault(option, List.of());
  }

  /** The words of every value of the option, each a comma list. */
  List<String> words(InfoOption option) {
    return all(option).stream().flatMap(one -> split(one.value()).stream()).toList();
  }

  static List<String> split(String commaList) {
    return List.of(commaList.strip().toLowerCase(Locale.ROOT).split("\\s*,\\s*", -1));
  }

  int level() {
    int level = has(InfoOption.LEVEL) ? all(InfoOption.LEVEL).getLast().number(1) : HIGHEST_LEVEL;
    if (level > HIGHEST_LEVEL) {
      throw new CommandFailure("--level takes a number from 1 to 9, not " + level);
    }
    return level;
  }

  /** What a rank started with these options would see. */
  ParamSources sources() {
    Map<String, String> mca = new LinkedHashMap<>();
    for (Given<InfoOption> set : all(InfoOption.MCA)) {
      mca.put(set.value(), set.values().getLast());
    }
    List<Path> tune = new ArrayList<>();
    for (Given<InfoOption> files : all(InfoOption.TUNE)) {
      for (String file : files.value().split(",", -1)) {
        tune.add(Path.of(file.strip()));
      }
    }
    return ParamSources.ofProcess(ParamSources.launchEnvironment(mca, tune));
  }
}
