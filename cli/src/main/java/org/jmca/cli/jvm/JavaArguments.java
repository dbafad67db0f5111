package org.jmca.cli.jvm;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jmca.base.TextFile;
import org.jmca.cli.command.Api;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.LineWords;
import org.jmca.cli.command.Options;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of a java command, taken apart so that the library can go in front of its class
 * path.
 *
 * @param options all options but the class path and {@code -jar}
 * @param classPath the last class path option, if there is one
 * @param program the class, jar, source file or module; empty if there is none
 */
public record JavaArguments(
    List<String> options,
    @Nullable String classPath,
    Form form,
    String program,
    List<String> programArguments) {

  /** What the program is. */
  public enum Form {
    /** None, as in {@code java -version}. */
    NONE,
    CLASS,
    JAR,
    SOURCE,
    MODULE
  }

  private static final Set<String> TAKE_A_VALUE =
      Set.of(
          "-p",
          "--module-path",
          "--upgrade-module-path",
          "--add-modules",
          "--limit-modules",
          "--add-exports",
          "--add-opens",
          "--add-reads",
          "--patch-module",
          "--enable-native-access",
          "-d",
          "--describe-module",
          "--source",
          Api.OPTION);

  /** Argument files are relative to the working folder. */
  public static JavaArguments parse(List<String> arguments, Path workingFolder) throws IOException {
    List<String> words = new ArrayList<>(arguments);
    List<String> options = new ArrayList<>();
    String classPath = null;
    Form form = Form.CLASS;
    while (!words.isEmpty()) {
      String word = words.removeFirst();
      if (word.startsWith("@")) {
        words.addAll(0, fromFile(workingFolder.resolve(word.substring(1))));
      } else if (ClassPath.OPTIONS.contains(word)) {
        classPath = valueOf(word, words);
      } else if (word.startsWith(ClassPath.JOINED_OPTION)) {
        classPath = word.substring(ClassPath.JOINED_OPTION.length());
      } else if (word.equals("-jar")) {
        form = Form.JAR;
      } else if (word.equals("-m") || word.equals("--module")) {
        form = Form.MODULE;
      } else if (word.startsWith("--module=")) {
        form = Form.MODULE;
        words.addFirst(word.substring("--module=".length()));
      } else if (TAKE_A_VALUE.contains(word)) {
        String value = valueOf(word, words);
        options.addAll(word.startsWith("--") ? List.of(word + "=" + value) : List.of(word, value));
      } else if (word.startsWith("-")) {
        options.add(word);
      } else {
        boolean source = form == Form.CLASS && word.endsWith(".java");
        return new JavaArguments(options, classPath, source ? Form.SOURCE : form, word, words);
      }
    }
    if (form != Form.CLASS) {
      throw new CommandFailure("java needs the name of the jar or module to run");
    }
    return new JavaArguments(options, classPath, Form.NONE, "", List.of());
  }

  /** The words of an {@code @file}. */
  static List<String> fromFile(Path file) throws IOException {
    List<String> words = new ArrayList<>();
    int number = 0;
    for (String line : TextFile.lines(file, "argument file", Options.MAX_FILE_MEBIBYTES)) {
      number++;
      for (String word : LineWords.split(line, file + ":" + number)) {
        if (word.startsWith("@")) {
          throw new CommandFailure(file + ":" + number + ": argument files do not nest: " + word);
        }
        words.add(word);
      }
    }
    return words;
  }

  private static String valueOf(String option, List<String> words) {
    if (words.isEmpty()) {
      throw new CommandFailure("the java option " + option + " needs a value");
    }
    return words.removeFirst();
  }
}
