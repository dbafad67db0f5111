package mpi;

import java.lang.reflect.Array;
import java.util.List;
import java.util.Objects;
import org.jmca.runtime.coll.CollCall;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.op.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * One collective call on primitive data, as the calls of the runtime that do what MPJ Express does.
 */
record PrimitiveCollective(OpenCommunicator comm, Layout send, Layout receive) {
  void run(Collective collective, int root, @Nullable Op op) {
    Slice first = send.first();
    if (collective == Collective.BCAST) {
      new Broadcast(comm, root).run(first);
    } else if (collective == Collective.ALLGATHERV) {
      // Counts may be too large, and differ by rank, so no rank can pass on another's block.
      call(Collective.ALLTOALLV, 0, send.repeated(comm.view().size()), receive, null);
    } else if (op == null || !op.isUsers()) {
      call(collective, root, send, receive, op == null ? null : op.on(first.type()));
    } else if (collective == Collective.REDUCE_SCATTER) {
      reduceEachBlock(op);
    } else {
      Reduction whole = op.onWhole(first.type(), first.count(), collective != Collective.SCAN);
      call(collective, root, send.whole(), receive.whole(), whole);
    }
  }

  /** The function gets one rank's block at a time. A failure spares the other ranks' results. */
  private void reduceEachBlock(Op op) {
    Slice first = send.first();
    Object array = first.buf();
    if (array != null && array == receive.first().buf()) {
      array = Array.newInstance(array.getClass().componentType(), Array.getLength(array));
      System.arraycopy(Objects.requireNonNull(first.buf()), 0, array, 0, Array.getLength(array));
    }
    List<Slice> blocks = send.blocks(comm.view().size());
    Throwable failure = null;
    for (int owner = 0; owner < blocks.size(); owner++) {
      Slice block = blocks.get(owner);
      Layout from = Layout.of(array, (int) block.offset(), block.count(), block.type());
      try {
        Reduction whole = op.onWhole(block.type(), block.count(), true);
        call(Collective.REDUCE, owner, from.whole(), receive.whole(), whole);
      } catch (RuntimeException | Error e) {
        failure = failure == null || failure instanceof MpiError ? e : failure;
      }
    }
    if (failure instanceof Error error) {
      throw error;
    } else if (failure instanceof RuntimeException exception) {
      throw exception;
    }
  }

  private void call(
      Collective collective, int root, Layout from, Layout to, @Nullable Reduction op) {
    CollCall call = comm.collectives().call(collective, root, false);
    boolean receives = call.receive().matters();
    boolean varies =
        collective == Collective.GATHERV
            || collective == Collective.SCATTERV
            || collective == Collective.ALLTOALLV;
    from.describe(call.send(), receives ? to.first().buf() : null);
    (varies && receives ? to.room(call.receive().blocks()) : to).describe(call.receive(), null);
    if (op != null) {
      call.op(op);
    }
    call.run();
  }
}
