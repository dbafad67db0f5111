package org.jmca.support.linux;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jmca.support.thread.Deadline;
import org.jmca.support.thread.Uninterruptible;
import org.jspecify.annotations.Nullable;

/**
 * Hands this process's shared files to peers that cannot open its descriptors in {@code /proc}, as
 * those in another user or PID namespace. It listens in the job's folder, which only its user can
 * enter, and links no native code before the first request.
 *
 * <pre>
 * request: | descriptor (4) | the file's stamp (8) | the number of the asker's socket (8) |
 * reply:   | one byte, once the descriptor has been sent to that socket |
 * </pre>
 */
public final class SharedFileServer implements AutoCloseable {
  private static final int REQUEST_BYTES = Integer.BYTES + 2 * Long.BYTES;
  private static final int BACKLOG = 1024;
  private static final long RETRY_NANOS = 100_000_000;
  private static final Duration JOIN = Duration.ofSeconds(5);

  /** A descriptor that this process holds until it is closed. */
  public record Received(int descriptor) implements AutoCloseable {
    public Path path() {
      return linkOf(descriptor);
    }

    @Override
    public void close() {
      DescriptorSocket.close(descriptor);
    }
  }

  private final Path jobFolder;
  private @Nullable ServerSocketChannel listener;
  private @Nullable Thread thread;
  private boolean closed;

  public SharedFileServer(Path jobFolder) {
    this.jobFolder = jobFolder;
  }

  /** Call it before a peer on this host learns an address. If it cannot listen, it does nothing. */
  public synchronized void start() {
    if (listener != null || closed || !LinuxAbi.isCallable()) {
      return;
    }
    try {
      ServerSocketChannel opened = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
      listener = opened;
      SocketPaths.at(socketIn(jobFolder), address -> opened.bind(address, BACKLOG));
      thread = new Thread(null, () -> serve(opened), "jmca-shared-files", 0, false);
      thread.setDaemon(true);
      thread.setContextClassLoader(null);
      thread.start();
    } catch (IOException _) {
      // Peers in this process's own namespaces do not need it, and the others use TCP.
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    if (listener != null) {
      listener.close();
    }
    if (thread != null) {
      thread.interrupt();
      Uninterruptible.join(thread, Deadline.after(JOIN));
      Files.deleteIfExists(socketIn(jobFolder));
    }
  }

  /** Where this process listens. Hosts may share the folder. */
  public static Path socketIn(Path jobFolder) {
    return jobFolder
        .toAbsolutePath()
        .resolve(
            String.join(
                "-",
                "shm",
                Integer.toHexString(Hosts.localName().hashCode()),
                Namespaces.pid(),
                Long.toString(ProcessHandle.current().pid())));
  }

  /**
   * Gets a descriptor from the server at a socket.
   *
   * @throws NoSuchFileException if the file has been closed, or its owner has ended
   */
  public static Received fetch(Path server, int descriptor, long stamp) throws IOException {
    if (!LinuxAbi.isCallable()) {
      throw new IOException("its owner is in another namespace, which takes native access");
    }
    if (!Files.exists(server)) {
      throw new NoSuchFileException(server.toString());
    }
    long number = ThreadLocalRandom.current().nextLong();
    Path own = askerBeside(server, number);
    try (DescriptorSocket inbox = new DescriptorSocket();
        SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX)) {
      SocketPaths.at(own, inbox::bind);
      ByteBuffer request = ByteBuffer.allocate(REQUEST_BYTES);
      if (!ask(server, channel, request.putInt(descriptor).putLong(stamp).putLong(number).flip())) {
        throw new NoSuchFileException(server.toString());
      }
      return new Received(inbox.receive());
    } finally {
      Files.deleteIfExists(own);
    }
  }

  private static boolean ask(Path server, SocketChannel channel, ByteBuffer request)
      throws ClosedByInterruptException {
    try {
      SocketPaths.at(server, channel::connect);
      channel.write(request);
      return channel.read(ByteBuffer.allocate(1)) == 1;
    } catch (ClosedByInterruptException interrupted) {
      throw interrupted;
    } catch (IOException ownerHasEnded) {
      return false;
    }
  }

  private void serve(ServerSocketChannel from) {
    while (from.isOpen()) {
      try (SocketChannel asker = from.accept()) {
        answer(asker);
      } catch (IOException askerHasEndedOrNoDescriptors) {
        LockSupport.parkNanos(RETRY_NANOS);
      }
    }
  }

  private void answer(SocketChannel asker) throws IOException {
    ByteBuffer request = ByteBuffer.wrap(Channels.newInputStream(asker).readNBytes(REQUEST_BYTES));
    if (request.remaining() < REQUEST_BYTES) {
      return;
    }
    int descriptor = request.getInt();
    String wanted = nameOf(request.getLong());
    // The number may by now be that of one of the program's files.
    if (Files.readSymbolicLink(linkOf(descriptor)).toString().contains(wanted)) {
      try (DescriptorSocket outbox = new DescriptorSocket()) {
        Path socket = askerBeside(socketIn(jobFolder), request.getLong());
        SocketPaths.at(socket, address -> outbox.send(descriptor, address));
      }
      asker.write(ByteBuffer.allocate(1));
    }
  }

  private static Path askerBeside(Path server, long number) {
    return server.resolveSibling("shm-for-" + Long.toHexString(number));
  }

  private static Path linkOf(int descriptor) {
    return Path.of("/proc/self/fd", Integer.toString(descriptor));
  }

  /** The name that a shared file with this stamp has, or had. */
  public static String nameOf(long stamp) {
    return "jmca-".concat(Long.toHexString(stamp));
  }
}
