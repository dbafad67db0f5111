package org.jmca.cli.jvm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** The JVM options that a user has given in any place, in the order in which a JVM takes them. */
record UsersOptions(List<String> words) {
  private static final String FROM_FILE = "-XX:VMOptionsFile=";

  /** Those of the environment and the command line, and of the files that they name. */
  static UsersOptions of(List<String> commandLine, Map<String, String> environment, Path folder) {
    List<String> words = new ArrayList<>();
    addAll(environment.getOrDefault("JAVA_TOOL_OPTIONS", ""), folder, words);
    addAll(environment.getOrDefault("JDK_JAVA_OPTIONS", ""), folder, words);
    for (String option : commandLine) {
      add(option, folder, words);
    }
    addAll(environment.getOrDefault("_JAVA_OPTIONS", ""), folder, words);
    return new UsersOptions(words);
  }

  /** These, after those of a file that comes first on the command line. */
  UsersOptions after(Path file) {
    List<String> all = wordsOf(file);
    all.addAll(words);
    return new UsersOptions(all);
  }

  /** What follows the prefix in the last option that has it. */
  @Nullable String valueOf(String prefix) {
    for (String word : words.reversed()) {
      if (word.startsWith(prefix)) {
        return word.substring(prefix.length());
      }
    }
    return null;
  }

  boolean hasAny(List<String> prefixes) {
    for (String prefix : prefixes) {
      if (valueOf(prefix) != null) {
        return true;
      }
    }
    return false;
  }

  private static void addAll(String text, Path folder, List<String> words) {
    for (String option : split(text)) {
      add(option, folder, words);
    }
  }

  private static void add(String option, Path folder, List<String> words) {
    words.add(option);
    if (option.startsWith("@")) {
      words.addAll(wordsOf(folder.resolve(option.substring(1))));
    } else if (option.startsWith(FROM_FILE)) {
      words.addAll(wordsOf(folder.resolve(option.substring(FROM_FILE.length()))));
    }
  }

  private static List<String> wordsOf(Path file) {
    List<String> words = new ArrayList<>();
    try {
      // Reading a pipe would take its content from the JVM.
      for (String line :
          Files.isRegularFile(file) ? Files.readAllLines(file, ISO_8859_1) : List.<String>of()) {
        int comment = line.indexOf('#');
        words.addAll(split(comment < 0 ? line : line.substring(0, comment)));
      }
    } catch (IOException _) {
      // The JVM will say what is wrong with the file.
    }
    return words;
  }

  /** The options that matter here hold no blanks. */
  private static List<String> split(String text) {
    List<String> words = new ArrayList<>();
    for (StringTokenizer tokens = new StringTokenizer(text, " \t\r\n'\"");
        tokens.hasMoreTokens(); ) {
      words.add(tokens.nextToken());
    }
    return words;
  }
}
