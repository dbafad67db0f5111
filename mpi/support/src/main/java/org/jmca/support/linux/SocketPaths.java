package org.jmca.support.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;

/** A Unix socket's address is short, so one in a deep folder is reached through a passing link. */
public final class SocketPaths {
  private static final int LONGEST = 100;

  /** Binds, connects or sends. */
  public interface Action {
    void run(UnixDomainSocketAddress address) throws IOException;
  }

  private SocketPaths() {}

  public static void at(Path socket, Action action) throws IOException {
    if (socket.toString().getBytes(UTF_8).length <= LONGEST) {
      action.run(UnixDomainSocketAddress.of(socket));
      return;
    }
    String name = "jmca-link-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path link = Files.createSymbolicLink(Path.of("/tmp", name), socket.resolveSibling(""));
    try {
      action.run(UnixDomainSocketAddress.of(link.resolve(socket.getFileName())));
    } finally {
      Files.delete(link);
    }
  }
}
