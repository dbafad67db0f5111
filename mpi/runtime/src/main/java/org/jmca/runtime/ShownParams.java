package org.jmca.runtime;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jmca.base.Context;
import org.jmca.base.Mca;
import org.jmca.base.ParamInfo;

/** Serves {@code mpi_show_mca_params}, in the syntax of a parameter file. */
final class ShownParams {
  private static final List<String> KINDS = List.of("all", "1", "default", "file", "enviro", "api");

  private ShownParams() {}

  static boolean areKinds(List<String> words) {
    return KINDS.containsAll(lowerCase(words));
  }

  static void show(Mca mca, Context mpi) throws IOException {
    List<String> kinds = lowerCase(mpi.get(RankParams.SHOW_MCA_PARAMS));
    if (kinds.isEmpty()) {
      return;
    }
    StringBuilder text = new StringBuilder();
    for (ParamInfo param : mca.params()) {
      if (kinds.contains("all") || kinds.contains("1") || kinds.contains(kind(param.source()))) {
        text.append("%s = %s  # %s%n".formatted(param.name(), param.value(), param.source()));
      }
    }
    String file = mpi.get(RankParams.SHOW_MCA_PARAMS_FILE);
    if (file.isEmpty()) {
      System.err.print(text);
    } else {
      Files.writeString(Path.of(file), text);
    }
  }

  private static String kind(String source) {
    if (source.equals("default")) {
      return source;
    }
    if (source.contains("file")) {
      return "file";
    }
    return source.contains("run") ? "api" : "enviro";
  }

  private static List<String> lowerCase(List<String> words) {
    return words.stream().map(word -> word.toLowerCase(Locale.ROOT)).toList();
  }
}
