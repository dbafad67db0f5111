package org.jmca.runtime.dynamic;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/**
 * The name of a port: one word, which needs no quoting in a shell.
 *
 * <pre>
 * jmca/SECRET/HOST/PORT,ADDRESS,ADDRESS...
 * </pre>
 *
 * @param address as the control channel writes it, with blanks
 */
record PortName(String secret, String host, String address) {
  /** As {@code MPI.MAX_PORT_NAME}. */
  static final int MAX_LENGTH = 1024;

  private static final Pattern FORM =
      Pattern.compile("jmca/([0-9a-f]{32})/([^/\\s]+)/(\\d{1,5}(?:,[0-9a-f.:]+)*)");

  /** Blanks and line ends around it, as from a file, do not count. */
  static PortName parse(String name) {
    Matcher parts =
        FORM.matcher(name.length() > MAX_LENGTH ? "" : name.replace('\uFEFF', ' ').strip());
    if (!parts.matches()) {
      // The text stays out of the message, as most of a damaged name is still secret.
      throw new MpiError(ErrorClass.PORT, "that is not a name that openPort gave");
    }
    return new PortName(parts.group(1), parts.group(2), parts.group(3).replace(',', ' '));
  }

  String text() {
    return String.join("/", "jmca", secret, host, address.replace(' ', ','));
  }

  boolean isForOtherHosts() {
    return address.contains(" ");
  }

  /** Leaves out the secret. */
  @Override
  public String toString() {
    return "port " + address.split(" ", -1)[0] + " of " + host;
  }
}
