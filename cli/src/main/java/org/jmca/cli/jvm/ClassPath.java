package org.jmca.cli.jvm;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** Class paths as text and as lists. */
final class ClassPath {
  /** The names that java and javac have for the option. */
  static final Set<String> OPTIONS = Set.of("-cp", "-classpath", "--class-path");

  static final String JOINED_OPTION = "--class-path=";

  private ClassPath() {}

  static String join(List<?> entries) {
    List<String> texts = new ArrayList<>();
    for (Object entry : entries) {
      texts.add(entry.toString());
    }
    return String.join(File.pathSeparator, texts);
  }

  /** The entries, with each {@code *} replaced by its jars as the java command does it. */
  static List<Path> expand(String text, Path workingFolder) throws IOException {
    List<Path> entries = new ArrayList<>();
    for (String entry : text.split(File.pathSeparator, -1)) {
      if (!entry.equals("*") && !entry.endsWith(File.separator + "*")) {
        entries.add(workingFolder.resolve(entry));
        continue;
      }
      Path folder = workingFolder.resolve(entry.substring(0, entry.length() - 1));
      if (Files.isDirectory(folder)) {
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(folder, "*.{jar,JAR}")) {
          jars.forEach(entries::add);
        }
      }
    }
    return entries;
  }

  /** Empty if there is no such file. */
  static byte[] read(String file, List<Path> classPath) throws IOException {
    for (Path place : classPath) {
      if (Files.isRegularFile(place.resolve(file))) {
        return Files.readAllBytes(place.resolve(file));
      } else if (Files.isRegularFile(place)) {
        try (JarFile jar = new JarFile(place.toFile(), false)) {
          JarEntry entry = jar.getJarEntry(file);
          if (entry != null) {
            return jar.getInputStream(entry).readAllBytes();
          }
        } catch (IOException _) {
          // The JVM, too, passes over an entry that is no jar.
        }
      }
    }
    return new byte[0];
  }
}
