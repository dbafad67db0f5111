package org.jmca.btl.sm;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jmca.spi.Peer;
import org.jmca.support.SharedFile;
import org.jspecify.annotations.Nullable;

/**
 * The rings to and from ranks of other jobs. Each is a file of its sender's, whose memory is free
 * again when both ends have released it.
 */
final class GuestRings implements AutoCloseable {
  private record Outgoing(SharedFile file, Arena arena) {}

  private final Path directory;
  private final Path jobFolder;
  private final Map<Peer, Outgoing> outgoing = new ConcurrentHashMap<>();
  private final Map<Peer, Arena> incoming = new ConcurrentHashMap<>();

  GuestRings(Path directory, Path jobFolder) {
    this.directory = directory;
    this.jobFolder = jobFolder;
  }

  /** Makes a ring to the peer, in place of any to its last module. Nobody knows of it yet. */
  MemorySegment create(Peer peer, int area) throws IOException {
    SharedFile file = SharedFile.create(directory, jobFolder);
    Arena arena = Arena.ofShared();
    Outgoing made = new Outgoing(file, arena);
    try {
      MemorySegment ring = SharedFile.allocate(file.address(), 0, Ring.size(area), arena);
      free(outgoing.put(peer, made));
      return ring;
    } catch (IOException failure) {
      free(made);
      throw failure;
    }
  }

  /** The address of the ring that was last made to the peer. */
  String addressFor(Peer peer) {
    return requireNonNull(outgoing.get(peer)).file().address();
  }

  /** Maps a ring from the peer, in place of any from its last module. */
  MemorySegment attach(Peer peer, int area, String address) throws IOException {
    Arena arena = Arena.ofShared();
    try {
      MemorySegment ring = SharedFile.attach(address, 0, Ring.size(area), arena);
      free(incoming.put(peer, arena));
      return ring;
    } catch (IOException failure) {
      arena.close();
      throw failure;
    }
  }

  void releaseOutgoing(Peer peer) {
    free(outgoing.remove(peer));
  }

  void releaseIncoming(Peer peer) {
    free(incoming.remove(peer));
  }

  @Override
  public void close() {
    for (Peer peer : outgoing.keySet()) {
      releaseOutgoing(peer);
    }
    for (Peer peer : incoming.keySet()) {
      releaseIncoming(peer);
    }
  }

  private static void free(@Nullable Arena arena) {
    if (arena != null) {
      arena.close();
    }
  }

  private static void free(@Nullable Outgoing ring) {
    if (ring != null) {
      try (SharedFile _ = ring.file()) {
        ring.arena().close();
      } catch (IOException _) {
        // The job's folder takes a named file along when it goes.
      }
    }
  }
}
