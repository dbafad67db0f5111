package org.jmca.osc.rdma;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jmca.spi.Progress;
import org.jmca.spi.btl.RemoteAccess;
import org.jmca.spi.osc.OscContext;

/** This member's part and control block, and their exposure. */
final class OwnMemory {
  /** What a member publishes. An empty part has no handle. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Handles(byte[] control, byte[] part, int misalignment) {
    static Handles parse(String text) {
      String[] words = text.split(" ", -1);
      Base64.Decoder base64 = Base64.getDecoder();
      return new Handles(
          base64.decode(words[0]), base64.decode(words[1]), Integer.parseInt(words[2]));
    }

    String text() {
      Base64.Encoder base64 = Base64.getEncoder();
      return base64.encodeToString(control)
          + " "
          + base64.encodeToString(part)
          + " "
          + misalignment;
    }
  }

  private static final int ALIGNMENT = 64;

  final MemorySegment part;
  final MemorySegment control;
  final Handles handles;

  private final List<RemoteAccess.Exposure> exposures = new ArrayList<>();

  /** Outside the lock. {@code given} is the program's memory, if the window has that. */
  @SuppressWarnings("restricted")
  OwnMemory(OscContext window, RemoteAccess access, MemorySegment given) throws IOException {
    long bytes = window.bytes(window.comm().rank());
    Progress progress = window.rank().progress();
    control = Arena.ofAuto().allocate(ControlBlock.size(window.comm().size()), ALIGNMENT);
    Arena arena = Arena.ofShared();
    MemorySegment memory = window.flavor().allocates() ? allocate(arena, bytes) : given;
    // The program's view ends with the window, and the exposure may end before or after that.
    AtomicInteger users = new AtomicInteger(2);
    Runnable letGo =
        () -> {
          if (users.decrementAndGet() == 0) {
            arena.close();
          }
        };
    AutoCloseable owner = letGo::run;
    part = memory.reinterpret(window.scope().own(Arena.ofShared()), _ -> letGo.run());
    progress.lock();
    try {
      byte[] ofPart = bytes == 0 ? new byte[0] : expose(access, memory, owner);
      byte[] ofControl = expose(access, control, bytes == 0 ? owner : () -> {});
      handles = new Handles(ofControl, ofPart, (int) (memory.address() % Long.BYTES));
    } catch (IOException refused) {
      withdraw(false);
      throw refused;
    } finally {
      progress.unlock();
    }
  }

  /** Under the lock. */
  void withdraw(boolean mayBeInUse) {
    exposures.forEach(
        mayBeInUse ? RemoteAccess.Exposure::withdrawSoon : RemoteAccess.Exposure::withdraw);
    exposures.clear();
  }

  private byte[] expose(RemoteAccess access, MemorySegment memory, AutoCloseable owner)
      throws IOException {
    exposures.add(access.expose(memory, owner));
    return exposures.getLast().handle();
  }

  private static MemorySegment allocate(Arena arena, long bytes) throws IOException {
    try {
      return arena.allocate(bytes, ALIGNMENT);
    } catch (OutOfMemoryError refused) {
      arena.close();
      throw new IOException("the system refuses " + bytes + " bytes", refused);
    }
  }
}
