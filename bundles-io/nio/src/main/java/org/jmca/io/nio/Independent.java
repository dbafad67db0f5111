package org.jmca.io.nio;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jmca.spi.io.Access;
import org.jmca.spi.io.View;

/** Reads and writes that one rank does alone. */
final class Independent {
  /** Small enough to stay in the cache between the packing and the system call. */
  private static final int STAGE = 256 * 1024;

  /** Copying this many unwanted bytes costs about as much as one more system call. */
  private static final int CALL_COST = 4096;

  private final Storage storage;

  Independent(Storage storage) {
    this.storage = storage;
  }

  void write(Access access) {
    if (storage.locksRanges() && access.bytes() > 0) {
      Span span = Span.of(access);
      storage.writing(span.from(), span.to(), () -> store(access));
    } else {
      store(access);
    }
  }

  long read(Access access) {
    if (storage.locksRanges() && access.bytes() > 0) {
      Span span = Span.of(access);
      return storage.reading(span.from(), span.to(), () -> load(access));
    }
    return load(access);
  }

  /** Writes piece by piece: rewriting the gaps could undo what somebody else puts there. */
  private void store(Access access) {
    Payload payload = new Payload(access);
    MemorySegment direct = payload.direct();
    if (direct != null) {
      writePieces(access.view(), access.position(), direct);
      return;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment stage = arena.allocate(Math.min(STAGE, access.bytes()) + Payload.SLACK);
      for (long at = access.position(); at < access.end(); at += STAGE) {
        writePieces(access.view(), at, payload.pack(at, Math.min(STAGE, access.end() - at), stage));
      }
    }
  }

  private long load(Access access) {
    Payload payload = new Payload(access);
    View view = access.view();
    MemorySegment direct = payload.direct();
    if (direct != null && view.filetype().isContiguous()) {
      return readPieces(view, access.position(), direct);
    }
    long done = 0;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment stage = arena.allocate(Math.min(STAGE, access.bytes()));
      MemorySegment sieve = MemorySegment.NULL;
      boolean atEnd = false;
      while (done < access.bytes() && !atEnd) {
        long at = access.position() + done;
        MemorySegment wanted = stage.asSlice(0, Math.min(STAGE, access.bytes() - done));
        long dense = denseBytes(view, at, wanted.byteSize());
        long got;
        if (dense > 0) {
          sieve = sieve.byteSize() > 0 ? sieve : arena.allocate(sieveSize(access));
          wanted = stage.asSlice(0, dense);
          got = sift(view, at, sieve, wanted);
        } else {
          got = readPieces(view, at, wanted);
        }
        payload.unpack(at, stage.asSlice(0, got));
        done += got;
        atEnd = got < wanted.byteSize();
      }
    }
    payload.convert(done);
    return done;
  }

  private void writePieces(View view, long position, MemorySegment data) {
    Pieces.visit(
        view,
        position,
        data.byteSize(),
        (offset, from, bytes) -> storage.write(offset, data.asSlice(from, bytes)));
  }

  private long readPieces(View view, long position, MemorySegment into) {
    long[] done = {0};
    Pieces.visit(
        view,
        position,
        into.byteSize(),
        (offset, from, bytes) -> {
          if (done[0] == from) {
            done[0] += storage.read(offset, into.asSlice(from, bytes));
          }
        });
    return done[0];
  }

  /** How many of the next bytes are best read at once with their gaps; 0 if that does not pay. */
  private static long denseBytes(View view, long position, long most) {
    if (view.filetype().isContiguous() || !view.filetype().ascends()) {
      return 0;
    }
    long first = view.offsetOf(position);
    long reach = Math.min(STAGE, view.offsetOf(position + most - 1) + 1 - first);
    long bytes = view.positionAt(first + reach) - position;
    long span = view.offsetOf(position + bytes - 1) + 1 - first;
    return span - bytes < (Pieces.count(view, position, bytes) - 1) * CALL_COST ? bytes : 0;
  }

  private static long sieveSize(Access access) {
    View view = access.view();
    return Math.min(STAGE, view.offsetOf(access.end() - 1) + 1 - view.offsetOf(access.position()));
  }

  private long sift(View view, long position, MemorySegment sieve, MemorySegment into) {
    long first = view.offsetOf(position);
    long span = view.offsetOf(position + into.byteSize() - 1) + 1 - first;
    long got = view.positionAt(first + storage.read(first, sieve.asSlice(0, span))) - position;
    view.filetype().pack(sieve, view.displacement() - first, position, into, 0, (int) got);
    return got;
  }
}
