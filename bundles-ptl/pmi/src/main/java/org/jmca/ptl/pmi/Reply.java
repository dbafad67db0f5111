package org.jmca.ptl.pmi;

import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Map;

/**
 * One line from the launcher. Fields come in any order, and unknown ones are passed over.
 *
 * <pre>
 * cmd=NAME key=value key=value ... LF
 * </pre>
 */
record Reply(Map<String, String> fields) {
  static Reply parse(String line) throws ProtocolException {
    Map<String, String> fields = new HashMap<>();
    for (String field : line.strip().split(" ", -1)) {
      int equals = field.indexOf('=');
      if (equals > 0) {
        fields.putIfAbsent(field.substring(0, equals), field.substring(equals + 1));
      }
    }
    if (!fields.containsKey("cmd")) {
      throw new ProtocolException("the launcher sent a line that is not PMI-1");
    }
    return new Reply(fields);
  }

  boolean is(String command) {
    return command.equals(fields.get("cmd"));
  }

  boolean succeeded() {
    return fields.getOrDefault("rc", "0").equals("0");
  }

  Reply require(String command) throws ProtocolException {
    if (!is(command)) {
      throw new ProtocolException("the launcher sent " + text("cmd") + ", not " + command);
    }
    return this;
  }

  Reply granted() throws ProtocolException {
    if (!succeeded()) {
      throw new ProtocolException(
          text("cmd") + " failed with " + fields.getOrDefault("msg", "code " + text("rc")));
    }
    return this;
  }

  String text(String key) throws ProtocolException {
    String value = fields.get(key);
    if (value == null) {
      throw new ProtocolException("the launcher's " + fields.get("cmd") + " has no " + key);
    }
    return value;
  }

  int number(String key) throws ProtocolException {
    try {
      return Integer.parseInt(text(key));
    } catch (NumberFormatException _) {
      throw new ProtocolException("the launcher's " + key + " is no number");
    }
  }
}
