package org.jmca.support.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.UUID;

/**
 * Which processes of its host a process can share memory with: those with whom it has either number
 * in common.
 *
 * @param namespaces stands for its user and PID namespaces
 * @param servers stands for the place where it reaches {@link SharedFileServer}s and has its own; 0
 *     if it has none
 */
public record SharingDomain(long namespaces, long servers) {
  public static SharingDomain ofThisProcess(Path jobFolder) {
    return new SharingDomain(digest(Namespaces.userAndPid()), servers(jobFolder));
  }

  /** The same for each of the processes that fall into one group with this one. */
  public long groupAmong(List<SharingDomain> host) {
    boolean allPass = servers != 0 && host.stream().allMatch(other -> other.servers == servers);
    return allPass ? servers : namespaces;
  }

  private static long servers(Path jobFolder) {
    if (!Files.exists(SharedFileServer.socketIn(jobFolder))) {
      return 0;
    }
    try {
      Path jobs = jobFolder.toAbsolutePath().resolveSibling("");
      return digest(jobs + " " + Files.readAttributes(jobs, BasicFileAttributes.class).fileKey());
    } catch (IOException _) {
      return 0;
    }
  }

  private static long digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).getMostSignificantBits();
  }
}
