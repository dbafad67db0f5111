package org.jmca.cli.helper;

import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jmca.cli.remote.HelperChannel;
import org.jmca.cli.remote.HelperMessage.ToolSign;
import org.jmca.cli.remote.Tunnels;
import org.jmca.runtime.control.ToolSocket;
import org.jmca.support.linux.SocketPaths;

/** Lets {@code jmca ctl} on the launcher's host enter the job through this host's ranks. */
final class ToolRelay {
  private final HelperChannel channel;
  private final Path folder;
  private final int rank;
  private boolean isWanted;
  private boolean hasAnnounced;

  /** {@code rank} is the lowest of this host. */
  ToolRelay(HelperChannel channel, Path folder, int rank) {
    this.channel = channel;
    this.folder = folder;
    this.rank = rank;
  }

  void enable() {
    isWanted = true;
  }

  /** Tells the launcher, once, when the rank has begun to let tools in. */
  void announceIfOpen() throws IOException {
    if (isWanted && !hasAnnounced && Files.exists(ToolSocket.signOf(folder, rank))) {
      hasAnnounced = true;
      try {
        channel.send(new ToolSign(rank, Files.readAllBytes(ToolSocket.signOf(folder, rank))));
      } catch (NoSuchFileException _) {
        // The rank has just finalized.
      }
    }
  }

  void connect(String tunnel) {
    Tunnels.connect(tunnel, this::connectToTools, channel);
  }

  /** In a job that survives failures, each rank that lives lets tools in. */
  private SocketChannel connectToTools() throws IOException {
    IOException refusal = new ConnectException("no rank of this host is left");
    for (ToolSocket entrance : ToolSocket.find(folder)) {
      SocketChannel socket = SocketChannel.open(StandardProtocolFamily.UNIX);
      try {
        SocketPaths.at(entrance.socket(), socket::connect);
        return socket;
      } catch (IOException refused) {
        socket.close();
        refusal = refused;
      }
    }
    throw refusal;
  }
}
