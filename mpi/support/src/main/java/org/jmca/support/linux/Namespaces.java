package org.jmca.support.linux;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The Linux namespaces of this process. Off Linux each has the empty name. */
public final class Namespaces {
  /** The kernel gives the host's own PID namespace this fixed number. */
  private static final String INITIAL_PID = "4026531836";

  private Namespaces() {}

  /** Names the PID namespace among those that exist now. The kernel reuses the names. */
  public static String pid() {
    return number("pid");
  }

  /** Whether process ids are other than the host's, as in a container. */
  public static boolean hasOwnPids() {
    String pid = pid();
    return !pid.isEmpty() && !pid.equals(INITIAL_PID);
  }

  /** The same for processes that can reach each other's descriptors in {@code /proc}. */
  public static String userAndPid() {
    return number("user").concat(".").concat(pid());
  }

  private static String number(String kind) {
    try {
      String link = Files.readSymbolicLink(Path.of("/proc/self/ns", kind)).toString();
      return link.substring(link.indexOf('[') + 1, link.length() - 1);
    } catch (IOException _) {
      return "";
    }
  }
}
