package org.jmca.itests.osc;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A zeroed window of any flavour, addressed in bytes, so that one case serves them all. */
final class Exposed implements AutoCloseable {
  static final int BYTES = 1 << 20;

  enum Kind {
    BUFFER,
    ARRAY,
    ALLOCATED,
    SHARED,
    DYNAMIC
  }

  final Intracomm world;
  final Kind kind;
  final Win win;
  final MemorySegment own;
  final int rank;
  final int size;
  final int next;
  final int previous;
  private final long[] starts;

  Exposed(Intracomm world, Kind kind) throws MPIException {
    this.world = world;
    this.kind = kind;
    rank = world.getRank();
    size = world.getSize();
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
    starts = new long[size];
    switch (kind) {
      case BUFFER -> {
        ByteBuffer buffer = MPI.newByteBuffer(BYTES);
        win = new Win(buffer, BYTES, 1, MPI.INFO_NULL, world);
        own = MemorySegment.ofBuffer(buffer);
      }
      case ARRAY -> {
        byte[] array = new byte[BYTES];
        win = Win.create(array, 1, MPI.INFO_NULL, world);
        own = MemorySegment.ofArray(array);
      }
      case DYNAMIC -> {
        win = new Win(MPI.INFO_NULL, world);
        own = MemorySegment.ofBuffer(MPI.newByteBuffer(BYTES));
        // So that the ranks' addresses differ.
        win.attach(new byte[100 * rank]);
        starts[rank] = win.attach(own);
        world.allGather(starts, 1, MPI.LONG);
      }
      default -> {
        win =
            kind == Kind.SHARED
                ? Win.allocateShared(BYTES, 1, MPI.INFO_NULL, world)
                : Win.allocate(BYTES, 1, MPI.INFO_NULL, world);
        own = win.getMemory();
      }
    }
    win.setErrhandler(MPI.ERRORS_RETURN);
  }

  static void fails(int errorClass, ThrowingCallable call, String... words) {
    assertThatThrownBy(call)
        .satisfies(e -> assertThat(words).allSatisfy(assertThat(e)::hasMessageContaining))
        .isInstanceOfSatisfying(
            MPIException.class, e -> assertThat(e.getErrorClass()).isEqualTo(errorClass));
  }

  /** The displacement of a byte of a member's part. */
  long at(int target, long offset) {
    return starts[target] + offset;
  }

  Group group(int... ranks) throws MPIException {
    return win.getGroup().incl(ranks);
  }

  int ownInt(long offset) {
    return own.get(JAVA_INT_UNALIGNED, offset);
  }

  void putInt(int target, long offset, int value) throws MPIException {
    win.put(new int[] {value}, 1, MPI.INT, target, at(target, offset), 1, MPI.INT);
  }

  /** In a passive epoch. */
  int readInt(int target, long offset) throws MPIException {
    int[] value = new int[1];
    win.get(value, 1, MPI.INT, target, at(target, offset), 1, MPI.INT);
    win.flushLocal(target);
    return value[0];
  }

  /** Makes what every rank has stored or completed visible to all. */
  void settle() throws MPIException {
    win.sync();
    world.barrier();
    win.sync();
  }

  @Override
  public void close() throws MPIException {
    win.free();
  }
}
