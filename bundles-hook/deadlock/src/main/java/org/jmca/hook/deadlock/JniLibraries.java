package org.jmca.hook.deadlock;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds, on Linux, the loaded libraries outside the JDK that can call into Java by themselves. Only
 * a function with one of JNI's names gives them the JVM. Any other needs an upcall stub.
 */
final class JniLibraries {
  private static final Path MAPS = Path.of("/proc/self/maps");
  private static final int PERMISSIONS = 1;
  private static final int FILE = 5;
  private static final int CHUNK_BYTES = 64 * 1024;
  private static final int OVERLAP_BYTES = 8;

  /** How such names begin, in a table of strings. */
  private static final List<String> SYMBOLS = List.of("\0Java_", "\0JNI_");

  private final Map<String, Boolean> known = new HashMap<>();

  /** The file name of one. */
  Optional<String> any() throws IOException {
    if (!Files.exists(MAPS)) {
      return Optional.empty();
    }
    String jdk = Path.of(System.getProperty("java.home")).toRealPath() + "/";
    Charset ofNames = Charset.forName(System.getProperty("native.encoding"));
    return new String(Files.readAllBytes(MAPS), ofNames)
        .lines()
        .map(line -> line.split(" +", FILE + 1))
        .filter(fields -> fields.length > FILE && fields[PERMISSIONS].contains("x"))
        .map(fields -> fields[FILE])
        .filter(file -> file.startsWith("/") && !file.startsWith(jdk))
        .filter(file -> known.computeIfAbsent(file, JniLibraries::mayUseJni))
        .map(file -> new File(file).getName())
        .findFirst();
  }

  private static boolean mayUseJni(String file) {
    try (InputStream in = new FileInputStream(file)) {
      String text = "";
      for (byte[] chunk = in.readNBytes(CHUNK_BYTES);
          chunk.length > 0;
          chunk = in.readNBytes(CHUNK_BYTES)) {
        text =
            text.substring(Math.max(0, text.length() - OVERLAP_BYTES))
                + new String(chunk, ISO_8859_1);
        if (SYMBOLS.stream().anyMatch(text::contains)) {
          return true;
        }
      }
      return false;
    } catch (IOException unreadable) {
      return true; // Libraries that come in a jar are often deleted as soon as they are loaded.
    }
  }
}
