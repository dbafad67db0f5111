package org.jmca.support.launch;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps the bytes of a command line that are no text in the locale's character set, such as a
 * Latin-1 file name under UTF-8. A JVM replaces them with U+FFFD. Here each is a lone surrogate,
 * U+DC00 plus the byte, which no decoded text holds.
 */
public final class RawBytes {
  private static final char REPLACEMENT = '\uFFFD';
  private static final int ESCAPE = 0xDC00;
  private static final Path COMMAND_LINE = Path.of("/proc/self/cmdline");

  private RawBytes() {}

  /** The arguments of main with the bytes that they lost, where the system can tell those. */
  public static List<String> restore(List<String> arguments) throws IOException {
    if (String.join("", arguments).indexOf(REPLACEMENT) < 0 || !Files.exists(COMMAND_LINE)) {
      return arguments;
    }
    byte[] line = Files.readAllBytes(COMMAND_LINE);
    List<String> words = new ArrayList<>();
    int start = 0;
    for (int at = 0; at < line.length; at++) {
      if (line[at] == 0) {
        words.add(decode(ByteBuffer.wrap(line, start, at - start)));
        start = at + 1;
      }
    }
    return words.subList(words.size() - arguments.size(), words.size());
  }

  /** This process's working folder, under a name that a JVM can pass on. */
  public static Path workingFolder() {
    Path link = isWorkingFolderText() ? null : Path.of("/proc/" + ProcessHandle.current().pid());
    return link != null && Files.exists(link) ? link.resolve("cwd") : Path.of("").toAbsolutePath();
  }

  private static boolean isWorkingFolderText() {
    return System.getProperty("user.dir").indexOf(REPLACEMENT) < 0;
  }

  /** Whether the text holds such bytes, which only {@link #encode} gives back. */
  public static boolean areIn(String text) {
    for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
      if (isEscape(text.codePointAt(at))) {
        return true;
      }
    }
    return false;
  }

  public static byte[] encode(String text) {
    Charset charset = charset();
    if (!areIn(text)) {
      return text.getBytes(charset);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int point : text.codePoints().toArray()) {
      if (isEscape(point)) {
        bytes.write(point - ESCAPE);
      } else {
        bytes.writeBytes(Character.toString(point).getBytes(charset));
      }
    }
    return bytes.toByteArray();
  }

  /** The reverse of {@link #encode}. */
  public static String decode(ByteBuffer bytes) {
    CharsetDecoder decoder = charset().newDecoder();
    CharBuffer text = CharBuffer.allocate(2 * bytes.remaining());
    while (decoder.decode(bytes, text, true).isError()) {
      text.put((char) (ESCAPE + Byte.toUnsignedInt(bytes.get())));
    }
    return text.flip().toString();
  }

  private static boolean isEscape(int point) {
    return (point & ~0xFF) == ESCAPE;
  }

  private static Charset charset() {
    return Charset.forName(System.getProperty("sun.jnu.encoding"));
  }
}
