package org.jmca.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** Reads the small UTF-8 files that users write: parameters, rules, hosts and the like. */
public final class TextFile {
  private TextFile() {}

  /**
   * The lines, without byte-order marks or line ends. The file may be a pipe.
   *
   * @param kind what the file is to the user, such as "host file"
   * @throws FatalException if it cannot be read, is too long, or is no text
   */
  public static List<String> lines(Path file, String kind, int limitMebibytes) {
    int limit = limitMebibytes << 20;
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(limit + 1);
    } catch (NoSuchFileException _) {
      throw new FatalException("the " + kind + " " + file + " does not exist");
    } catch (IOException e) {
      throw new FatalException("cannot read the " + kind + " " + file + ": " + e);
    }
    if (bytes.length > limit) {
      throw new FatalException(
          "the " + kind + " " + file + " is over the limit of " + limitMebibytes + " MiB");
    }
    List<String> lines = new String(bytes, UTF_8).replace("\ufeff", "").lines().toList();
    for (int line = 0; line < lines.size(); line++) {
      if (lines.get(line).indexOf('\0') >= 0) {
        throw new FatalException(
            "%s:%d: this is not UTF-8 text; save the %s as UTF-8".formatted(file, line + 1, kind));
      }
    }
    return lines;
  }
}
