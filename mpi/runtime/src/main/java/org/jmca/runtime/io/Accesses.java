package org.jmca.runtime.io;

import java.util.Arrays;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jmca.runtime.io.FileCall.Where;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.ElementKind;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.io.Access;
import org.jmca.spi.io.IoModule;
import org.jspecify.annotations.Nullable;

/** The reads and writes of one file, in their blocking, non-blocking and split forms. */
public final class Accesses {
  private record Split(boolean writes, Where where, long bytes) {}

  private record Ready(IoModule module, Access access) {}

  private final OpenFile file;
  private final FileMembers members;
  private final SharedStateClient shared;

  // Apart, as an independent access must never wait behind one that needs the other members.
  private final AccessQueue independent;
  private final AccessQueue collective;

  private volatile @Nullable Split split;

  Accesses(
      OpenFile file,
      FileMembers members,
      SharedStateClient shared,
      AccessQueue independent,
      AccessQueue collective) {
    this.file = file;
    this.members = members;
    this.shared = shared;
    this.independent = independent;
    this.collective = collective;
  }

  /** The blocking form. Returns the bytes moved. */
  public long run(FileCall call) {
    if (call.where() == Where.SHARED_POINTER) {
      independent.drain();
    }
    if (!call.collective()) {
      return members.inCall(() -> alone(call, place(call)));
    }
    collective.drain();
    return together(call, () -> place(call));
  }

  /** The non-blocking form. The rank's own pointer has moved when it returns. */
  public FileRequest start(FileCall call) {
    if (!call.collective()) {
      independent.awaitRoom();
      Access access = place(call);
      return independent.start(() -> alone(call, access));
    }
    Access access;
    try {
      access = place(call);
    } catch (RuntimeException refused) {
      // The other members still wait to hear from this one.
      Supplier<Access> refusal =
          () -> {
            throw refused;
          };
      collective.start(() -> together(call, refusal)).markSeen();
      throw refused;
    }
    return collective.start(() -> together(call, () -> access));
  }

  /** The first half of a split collective, which does all the work. */
  public void begin(FileCall call) {
    if (split != null) {
      throw new MpiError(
          ErrorClass.OTHER, "a split collective on " + file.name() + " has not been ended");
    }
    split = new Split(call.writes(), call.where(), run(call));
  }

  /** The second half. Returns the bytes moved. */
  public long end(boolean writes, Where where) {
    Split begun = split;
    if (begun == null || begun.writes != writes || begun.where != where) {
      throw new MpiError(
          ErrorClass.OTHER, "no split collective of this kind has begun on " + file.name());
    }
    split = null;
    return begun.bytes;
  }

  /** Waits for the non-blocking accesses. */
  void drain() {
    independent.drain();
    collective.drain();
  }

  /** Waits for the non-blocking accesses that may move the shared pointer. */
  void drainIndependent() {
    independent.drain();
  }

  /** The error of a non-blocking access that the program has not waited for. */
  @Nullable MpiError unseenFailure() {
    MpiError failure = independent.unseenFailure();
    return failure != null ? failure : collective.unseenFailure();
  }

  /** Checks a call, and takes its place unless that depends on the shared pointer. */
  private Access place(FileCall call) {
    file.requireDirection(call.writes());
    if (call.where() != Where.SHARED_POINTER) {
      file.requireRandomAccess();
    }
    FileCall.Buffer buffer = call.buffer().get();
    Cursor cursor = file.cursor();
    long bytes = buffer.bytes();
    if (bytes > 0 && cursor.view.external32()) {
      requireConvertible(buffer.kind(), buffer.type());
    }
    long position =
        switch (call.where()) {
          case OFFSET -> cursor.positionOf(call.offset());
          case SHARED_POINTER -> 0;
          case OWN_POINTER ->
              cursor.position.getAndUpdate(
                  at -> {
                    cursor.view.checkRange(at, bytes);
                    return at + bytes;
                  });
        };
    cursor.view.checkRange(position, bytes);
    return new Access(cursor.view, position, buffer.base(), buffer.offset(), bytes, buffer.type());
  }

  /** The type says which bytes to reverse. A struct of several types is taken at its word. */
  private static void requireConvertible(ElementKind memory, TypeMap type) {
    boolean sameWidth = type.primitive() == null || memory.holdsBitsOf(type);
    if (!sameWidth || (memory == ElementKind.SWAPPED && !memory.holds(type))) {
      throw new MpiError(
          ErrorClass.TYPE,
          "external32 cannot convert %s in a buffer of %s".formatted(type, memory));
    }
  }

  private long alone(FileCall call, Access access) {
    return move(
        call.writes(),
        call.where() == Where.SHARED_POINTER ? at(shared.advance(access.bytes()), access) : access);
  }

  private long together(FileCall call, Supplier<Access> placing) {
    // Once all have agreed, each must enter its module, even one that has closed meanwhile.
    Ready ready = members.make(call.step(), 0, () -> new Ready(file.module(), placing.get()));
    Access access = ready.access;
    int rank = members.comm().rank();
    LongSupplier moving;
    if (call.where() == Where.SHARED_POINTER) {
      long[] lengths = members.gather(call.step(), 0, access::bytes);
      LongSupplier claim = () -> rank == 0 ? shared.advance(Arrays.stream(lengths).sum()) : 0;
      long own = members.gather(call.step(), 0, claim)[0] + Arrays.stream(lengths, 0, rank).sum();
      moving = () -> move(call.writes(), at(own, access));
    } else if (file.isAtomic()) {
      moving = () -> move(call.writes(), access);
    } else {
      moving = () -> moveAll(call.writes(), ready.module, access);
    }
    return members.gather(call.step(), 0, moving)[rank];
  }

  private long move(boolean writes, Access access) {
    LongSupplier moving =
        () -> {
          if (!writes) {
            return file.module().read(access);
          }
          file.module().write(access);
          return access.bytes();
        };
    return file.isAtomic() ? shared.exclusively(moving) : moving.getAsLong();
  }

  private static long moveAll(boolean writes, IoModule module, Access access) {
    if (!writes) {
      return module.readAll(access);
    }
    module.writeAll(access);
    return access.bytes();
  }

  private static Access at(long position, Access access) {
    access.view().checkRange(position, access.bytes());
    return new Access(
        access.view(), position, access.base(), access.offset(), access.bytes(), access.type());
  }
}
