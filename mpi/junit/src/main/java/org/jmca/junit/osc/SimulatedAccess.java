package org.jmca.junit.osc;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.jmca.junit.kit.FabricRank;
import org.jmca.spi.Peer;
import org.jmca.spi.Progress;
import org.jmca.spi.btl.RemoteAccess;
import org.jmca.spi.btl.RemoteMemory;
import org.jmca.spi.btl.RemoteMemory.Listener;
import org.jmca.spi.btl.RemoteMemory.Local;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jspecify.annotations.Nullable;

/**
 * One member's remote access. It takes few and short operations, and does them in an order that is
 * drawn from a seed.
 */
final class SimulatedAccess implements RemoteAccess, Progress.Source {
  private static final int ROOM = 4;
  private static final int LONGEST = 3000;

  private final FabricRank rank;
  private final Random random;
  private final List<@Nullable MemorySegment> exposed;
  private final List<Runnable> underWay = new ArrayList<>();

  /** All members share the list. */
  SimulatedAccess(FabricRank rank, Random random, List<@Nullable MemorySegment> exposed) {
    this.rank = rank;
    this.random = random;
    this.exposed = exposed;
  }

  @Override
  public Exposure expose(MemorySegment memory, AutoCloseable owner) {
    int index = exposed.size();
    exposed.add(memory);
    return new Exposure() {
      @Override
      public byte[] handle() {
        return new byte[] {(byte) index};
      }

      @Override
      public void withdrawSoon() {
        withdraw();
      }

      @Override
      public void withdraw() {
        exposed.set(index, null);
        assertDoesNotThrow(owner::close);
      }
    };
  }

  @Override
  public RemoteMemory attach(Peer peer, byte[] handle) {
    return new Attached(handle[0]);
  }

  @Override
  public int poll() {
    Runnable operation = underWay.remove(random.nextInt(underWay.size()));
    if (underWay.isEmpty()) {
      rank.deactivate(this);
    }
    operation.run();
    return 1;
  }

  private final class Attached implements RemoteMemory {
    private final int index;
    private boolean isDetached;

    Attached(int index) {
      this.index = index;
    }

    @Override
    public long put(long at, Local from, long position, long bytes, Listener listener) {
      int piece = (int) Math.min(bytes, LONGEST);
      return begin(
              listener,
              memory -> from.type().pack(from.base(), from.offset(), position, memory, at, piece))
          ? piece
          : 0;
    }

    @Override
    public long get(long at, Local to, long position, long bytes, Listener listener) {
      int piece = (int) Math.min(bytes, LONGEST);
      return begin(
              listener,
              memory -> to.type().unpack(to.base(), to.offset(), position, memory, at, piece))
          ? piece
          : 0;
    }

    @Override
    public int longestAtomic() {
      return 1024;
    }

    @Override
    public boolean supports(Predefined op, Primitive kind) {
      return op == Predefined.NO_OP || (op == Predefined.SUM && kind == Primitive.LONG);
    }

    @Override
    public boolean fetchAndOp(
        long at,
        Predefined op,
        Primitive kind,
        MemorySegment operands,
        MemorySegment formers,
        Listener listener) {
      assertTrue(supports(op, kind), "it asks for an atomic operation that the transport lacks");
      byte[] copy = operands.toArray(JAVA_BYTE);
      return begin(
          listener,
          memory -> {
            formers.copyFrom(aligned(memory, at, kind, copy.length));
            op.apply(copy, 0, memory, at, copy.length / Long.BYTES, TypeMap.LONG);
          });
    }

    @Override
    public boolean compareAndSwap(
        long at,
        Primitive kind,
        MemorySegment expected,
        MemorySegment values,
        MemorySegment formers,
        Listener listener) {
      MemorySegment wanted = MemorySegment.ofArray(expected.toArray(JAVA_BYTE));
      MemorySegment next = MemorySegment.ofArray(values.toArray(JAVA_BYTE));
      return begin(
          listener,
          memory -> {
            formers.copyFrom(aligned(memory, at, kind, wanted.byteSize()));
            for (long i = 0; i < wanted.byteSize(); i += kind.size()) {
              if (MemorySegment.mismatch(formers, i, i + kind.size(), wanted, i, i + kind.size())
                  < 0) {
                MemorySegment.copy(next, i, memory, at + i, kind.size());
              }
            }
          });
    }

    @Override
    public void detach() {
      isDetached = true;
    }

    private MemorySegment aligned(MemorySegment memory, long at, Primitive kind, long bytes) {
      assertTrue(
          bytes <= longestAtomic() && (memory.address() + at) % kind.size() == 0,
          "an atomic operation is too long, or not aligned");
      return memory.asSlice(at, bytes);
    }

    private boolean begin(Listener listener, Consumer<MemorySegment> operation) {
      if (underWay.size() == ROOM) {
        return false;
      }
      if (underWay.isEmpty()) {
        rank.activate(SimulatedAccess.this);
      }
      return underWay.add(
          () -> {
            operation.accept(
                requireNonNull(exposed.get(index), "an access has met memory that was withdrawn"));
            if (!isDetached) {
              listener.completed(null);
            }
          });
    }
  }
}
