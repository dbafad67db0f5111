package org.jmca.runtime.control;

import java.io.IOException;
import java.net.ProtocolException;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jmca.base.Scope;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.linux.SocketPaths;
import org.jmca.support.net.Protocol;
import org.jmca.support.thread.Deadline;
import org.jmca.support.wire.Decoder;
import org.jmca.support.wire.Encoder;

/**
 * A tool's way into a running job: a Unix socket in the job's folder, {@code ctl-RANK}, beside
 * {@code ctl-RANK.job}, which tells what job it is even while that job cannot answer.
 *
 * @param size the number of ranks
 */
public record ToolSocket(String jobId, String jobName, int size, Path socket) {
  /** The folder's permissions keep others out, so the job's id will do for a secret. */
  static final Protocol PROTOCOL = new Protocol("jmca-ctl/2", Protocol.Proof.SECRET);

  private static final String PREFIX = "ctl-";
  private static final String SUFFIX = ".job";

  /** The sockets in a job's folder: none before Init, and several if hosts share the folder. */
  public static List<ToolSocket> find(Path jobFolder) throws IOException {
    List<ToolSocket> toolSockets = new ArrayList<>();
    try (DirectoryStream<Path> signs = Files.newDirectoryStream(jobFolder, PREFIX + "*" + SUFFIX)) {
      for (Path sign : signs) {
        Decoder job = new Decoder(Files.readAllBytes(sign));
        try {
          toolSockets.add(
              new ToolSocket(job.text(), job.text(), job.int32(), jobFolder.resolve(job.text())));
        } catch (ProtocolException _) {
          // A job of another release, which this tool could not talk to.
        }
      }
    } catch (NoSuchFileException jobHasJustEnded) {
      return List.of();
    }
    return toolSockets;
  }

  /**
   * Makes one request of the job.
   *
   * @throws IOException if no rank takes the call at this socket
   * @throws ControlException with the job's refusal, or if it does not answer within the limit
   */
  public <Q> String ask(Topic<Q, String> verb, Q request, Duration limit) throws IOException {
    return ask(verb, request, limit, limit);
  }

  /** The same, but a rank that does not let the tool in within {@code entry} counts as absent. */
  public <Q> String ask(Topic<Q, String> verb, Q request, Duration limit, Duration entry)
      throws IOException {
    Deadline deadline = Deadline.after(limit);
    SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
    try (Connection link = new Connection(channel);
        Workers workers = new Workers("jmca-ctl");
        var _ = workers.limit(link, limit)) {
      SocketPaths.at(socket, channel::connect);
      boolean entered = false;
      try {
        try (var _ = workers.limit(link, entry)) {
          link.introduce(PROTOCOL, new Connection.Hello(jobId, 0), jobId, true);
        }
        entered = true;
        link.request(verb.name(), verb.encode(request));
        return verb.decode(link.readReply(-1)).orThrow();
      } catch (ProtocolException otherRelease) {
        throw new ControlException(
            "the job runs another release of jmca: " + otherRelease.getMessage(), otherRelease);
      } catch (IOException failure) {
        if (!entered && !deadline.hasPassed()) {
          throw failure; // A relay to a rank that has died. Another rank may let the tool in.
        }
        throw new ControlException(
            deadline.hasPassed()
                ? "the job gave no answer within " + deadline
                : "the job ended before it answered",
            failure);
      }
    }
  }

  public static Path socketOf(Path jobFolder, int rank) {
    return jobFolder.resolve(PREFIX + rank);
  }

  public static Path signOf(Path jobFolder, int rank) {
    return jobFolder.resolve(PREFIX + rank + SUFFIX);
  }

  /** No tool sees a part of it. */
  public static void putSign(Path jobFolder, int rank, byte[] content) throws IOException {
    Files.move(
        Files.write(jobFolder.resolve(PREFIX + rank + ".new"), content), signOf(jobFolder, rank));
  }

  static ServerSocketChannel open(JobInfo job, Scope scope) throws IOException {
    Path socket = socketOf(job.folder(), job.rank());
    ServerSocketChannel toolSocket =
        scope.own(ServerSocketChannel.open(StandardProtocolFamily.UNIX));
    SocketPaths.at(socket, toolSocket::bind);
    scope.onClose(() -> Files.deleteIfExists(socket));
    Encoder sign = new Encoder().text(job.id()).text(job.name()).int32(job.size());
    putSign(job.folder(), job.rank(), sign.text(PREFIX + job.rank()).toBytes());
    scope.onClose(() -> Files.deleteIfExists(signOf(job.folder(), job.rank())));
    return toolSocket;
  }
}
