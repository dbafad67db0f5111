package org.jmca.junit.osc;

import static java.util.Objects.requireNonNull;
import static org.jmca.spi.datatype.TypeMap.LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jmca.base.Context;
import org.jmca.base.Mca;
import org.jmca.base.Selection;
import org.jmca.junit.kit.FabricRank;
import org.jmca.spi.Communicator;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.RankView;
import org.jmca.spi.Request;
import org.jmca.spi.btl.RemoteAccess;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ElementKind;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jmca.spi.osc.Flavor;
import org.jmca.spi.osc.OscComponent;
import org.jmca.spi.osc.OscContext;
import org.jmca.spi.osc.OscModule;
import org.jmca.spi.osc.Region;
import org.jmca.spi.osc.Signal;
import org.jspecify.annotations.Nullable;

/** One member of a window: the real osc framework, with a stand-in for the runtime's window. */
final class OscMember {
  private static final long BYTES = (long) OscWindow.LENGTH * Long.BYTES;

  private final OscWindow window;
  private final int index;
  private final FabricRank rank;
  private final long[] own = new long[OscWindow.LENGTH];
  private final MemorySegment ownNative = Arena.ofAuto().allocate(BYTES, Long.BYTES);
  private final Selection<OscModule> selection;

  OscMember(OscWindow window, int index, Mca mca) {
    this.window = window;
    this.index = index;
    rank = window.fabric.rank(index);
    selection =
        mca.open(OscComponent.FRAMEWORK)
            .selectAll("the contract", (osc, base) -> osc.query(new MemberContext(base)));
    rank.deliverTo(
        (_, tag, data, offset, length) -> {
          assertTrue(
              tag >= OscModule.FIRST_TAG && tag <= OscModule.LAST_TAG,
              () -> "it has sent a fragment with the tag " + tag);
          assertEquals(
              numberOf(index),
              data.getInt(offset),
              "the window's number at the start of a fragment");
          module().onFragment(tag, data.segment(), offset, length);
        });
  }

  boolean isOffered() {
    return !selection.modules().isEmpty();
  }

  OscModule module() {
    return selection.module();
  }

  /** What its part holds now. */
  long[] part() {
    return memory().asSlice(0, BYTES).toArray(ValueLayout.JAVA_LONG_UNALIGNED);
  }

  void put(long[] values, int target, int at) {
    module().put(values, 0, LONG, bytes(values), target, address(at), LONG);
    awaitRoom(target);
  }

  void get(long[] into, int target, int at) {
    module().get(into, 0, LONG, bytes(into), target, address(at), LONG);
    awaitRoom(target);
  }

  /** The result holds the former values after a flush. */
  long[] accumulate(Predefined op, long[] operands, int target, int at) {
    long[] former = new long[operands.length];
    module()
        .accumulate(
            op, operands, 0, LONG, former, 0, LONG, bytes(operands), target, address(at), LONG);
    awaitRoom(target);
    return former;
  }

  /** With no result, on values of any type from a byte on. */
  void accumulate(Predefined op, Object operands, TypeMap type, int target, int byteOffset) {
    module()
        .accumulate(
            op,
            operands,
            0,
            type,
            null,
            0,
            type,
            Memory.byteSize(operands),
            target,
            address(0) + byteOffset,
            type);
    awaitRoom(target);
  }

  long[] compareAndSwap(long value, long expected, int target) {
    long[] former = new long[1];
    module()
        .compareAndSwap(
            new long[] {value}, 0, new long[] {expected}, 0, former, 0, LONG, target, address(0));
    awaitRoom(target);
    return former;
  }

  /** Returns the error of an access, if any. */
  @Nullable MpiError tryFlush(int target, boolean local) {
    Request flush = module().flush(target, local);
    if (flush == null) {
      return null;
    }
    window.await("a flush", flush);
    return flush.error();
  }

  void flush(int target) {
    assertNull(tryFlush(target, false));
  }

  Request lock(int target, boolean exclusive, boolean patient) {
    return rank.locked(() -> module().lock(target, exclusive, patient));
  }

  void unlock(int target, boolean exclusive) {
    rank.runLocked(() -> module().unlock(target, exclusive));
    flush(target);
  }

  void signal(int target, Signal signal) {
    rank.runLocked(() -> module().signal(target, signal));
  }

  long signals(int source, Signal signal) {
    return rank.locked(() -> module().signals(source, signal));
  }

  void close() {
    rank.runLocked(module()::allAreFreeing);
    rank.runLocked(module()::stop);
    assertFalse(rank.hasSources(), "it is still polled after stop");
    selection.close();
  }

  private void awaitRoom(int target) {
    Progress.Condition room = module().congestion(target);
    if (room != null) {
      rank.runLocked(() -> rank.await(room));
    }
  }

  private MemorySegment memory() {
    return window.flavor.allocates()
        ? requireNonNull(module().memory(index), "it has no memory of its own")
        : window.flavor == Flavor.CREATED ? ownNative : MemorySegment.ofArray(own);
  }

  private long address(int at) {
    return (window.flavor == Flavor.DYNAMIC ? 1L << 40 : 0) + (long) at * Long.BYTES;
  }

  private static long bytes(long[] values) {
    return (long) values.length * Long.BYTES;
  }

  /** Members number a window differently. */
  private static int numberOf(int member) {
    return 70 + member;
  }

  private final class MemberContext extends OscContext {
    private final Communicator comm =
        Communicator.intra(1, index, Members.range(0, OscWindow.SIZE), null);

    MemberContext(Context base) {
      super(base);
    }

    @Override
    public RankView rank() {
      return rank.view();
    }

    @Override
    public Communicator comm() {
      return comm;
    }

    @Override
    public Route route(int member) {
      return rank.route(member);
    }

    @Override
    public RemoteAccess remoteAccess() {
      return new SimulatedAccess(rank, window.random, window.exposed);
    }

    @Override
    public Flavor flavor() {
      return window.flavor;
    }

    @Override
    public long bytes(int member) {
      return window.flavor == Flavor.DYNAMIC ? 0 : BYTES;
    }

    @Override
    public int number(int member) {
      return numberOf(member);
    }

    @Override
    public @Nullable Region find(long address, long bytes) {
      boolean inside = address >= address(0) && address + bytes <= address(0) + BYTES;
      return inside
          ? new Region(address(0), window.flavor == Flavor.DYNAMIC ? own : memory(), 0, BYTES)
          : null;
    }

    @Override
    public ElementKind kindOf(Region attached) {
      return ElementKind.of(own);
    }
  }
}
