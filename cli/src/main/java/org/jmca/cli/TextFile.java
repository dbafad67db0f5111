package org.jmca.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** Reads the small UTF-8 files that a command line names. */
public final class TextFile {
  private static final int MAX_BYTES = 4 << 20;

  private TextFile() {}

  /**
   * The lines, without a byte-order mark or line ends.
   *
   * @param kind what the file is to the user, such as "host file"
   */
  public static List<String> lines(Path file, String kind) throws IOException {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (NoSuchFileException _) {
      throw new CommandFailure("the " + kind + " " + file + " does not exist");
    } catch (IOException e) {
      throw new CommandFailure("cannot read the " + kind + " " + file + ": " + e);
    }
    if (bytes.length > MAX_BYTES) {
      throw new CommandFailure("the " + kind + " " + file + " is over the limit of 4 MiB");
    }
    String text = new String(bytes, UTF_8).replace("\uFEFF", "");
    if (text.indexOf('\0') >= 0) {
      throw new CommandFailure(file + ":1: this is not UTF-8 text; save the " + kind + " as UTF-8");
    }
    return text.lines().toList();
  }
}
