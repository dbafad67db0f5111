package org.jmca.runtime.control;

import java.io.IOException;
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
import org.jmca.support.SocketPaths;

/**
 * A tool's way into a running job: a Unix socket in the job's folder, {@code ctl-RANK}, beside
 * {@code ctl-RANK.job}, which tells what job it is even while that job cannot answer.
 *
 * @param size the number of ranks
 */
public record ToolDoor(String jobId, String jobName, int size, Path socket) {
  private static final String PREFIX = "ctl-";
  private static final String SUFFIX = ".job";

  /** The doors in a job's folder: none before Init, and several if hosts share the folder. */
  public static List<ToolDoor> find(Path jobFolder) throws IOException {
    List<ToolDoor> doors = new ArrayList<>();
    try (DirectoryStream<Path> signs = Files.newDirectoryStream(jobFolder, PREFIX + "*" + SUFFIX)) {
      for (Path sign : signs) {
        Message job = Message.decode(Files.readAllBytes(sign));
        doors.add(
            new ToolDoor(job.text(0), job.text(1), job.integer(2), jobFolder.resolve(job.text(3))));
      }
    } catch (NoSuchFileException jobHasJustEnded) {
      return List.of();
    }
    return doors;
  }

  /**
   * Makes one request of the job.
   *
   * @throws java.net.ConnectException if nothing listens at this door
   * @throws ControlException with the job's refusal, or if it does not answer within the limit
   */
  public Message ask(String verb, Message request, Duration limit) throws IOException {
    byte[] encoded = Link.request(verb, request);
    Deadline deadline = Deadline.after(limit);
    SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
    try (Link link = new Link(channel);
        Workers workers = new Workers("jmca-ctl");
        var _ = workers.limit(link, limit)) {
      SocketPaths.at(socket, channel::connect);
      try {
        Handshake.greet(link);
        link.write(encoded);
        return link.readReply(-1).orThrow();
      } catch (IOException failure) {
        throw new ControlException(
            deadline.hasPassed()
                ? "the job gave no answer within " + deadline
                : "the job ended before it answered",
            failure);
      }
    }
  }

  static ServerSocketChannel open(JobInfo job, Scope scope) throws IOException {
    String name = PREFIX + job.rank();
    Path socket = job.folder().resolve(name);
    ServerSocketChannel door = scope.own(ServerSocketChannel.open(StandardProtocolFamily.UNIX));
    SocketPaths.at(socket, door::bind);
    scope.onClose(() -> Files.deleteIfExists(socket));

    Path draft = job.folder().resolve(name + ".new");
    Path sign = job.folder().resolve(name + SUFFIX);
    Files.write(draft, Message.of(job.id(), job.name(), job.size(), name).encode());
    Files.move(draft, sign);
    scope.onClose(() -> Files.deleteIfExists(sign));
    return door;
  }
}
