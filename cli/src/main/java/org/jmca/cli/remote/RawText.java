package org.jmca.cli.remote;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jmca.support.launch.RawBytes;

/** Text of a command line or of the environment, whose bytes reach the other host as they are. */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record RawText(byte[] bytes) {
  public static RawText of(String text) {
    return new RawText(RawBytes.encode(text));
  }

  public static List<RawText> of(List<String> words) {
    return words.stream().map(RawText::of).toList();
  }

  public static Map<String, RawText> of(Map<String, String> variables) {
    Map<String, RawText> raw = new LinkedHashMap<>();
    variables.forEach((name, value) -> raw.put(name, of(value)));
    return raw;
  }

  public static List<String> words(List<RawText> raw) {
    return raw.stream().map(RawText::text).toList();
  }

  public static Map<String, String> variables(Map<String, RawText> raw) {
    Map<String, String> variables = new LinkedHashMap<>();
    raw.forEach((name, value) -> variables.put(name, value.text()));
    return variables;
  }

  public String text() {
    return RawBytes.decode(ByteBuffer.wrap(bytes));
  }
}
