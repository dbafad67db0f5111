package mpi;

import org.jmca.runtime.coll.CollCall;
import org.jmca.runtime.coll.Operand;
import org.jmca.runtime.coll.PersistentCollective;
import org.jmca.runtime.request.ConfinedSegments;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.datatype.ElementKind;
import org.jmca.spi.datatype.Rows;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.datatype.UserBuffers;
import org.jmca.spi.op.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * Translates the arguments of one collective call, and then runs, starts or keeps it. Arguments
 * that do not matter on this rank are not looked at. A thread reuses it, so a warm call makes no
 * garbage.
 */
final class Invocation {
  /** The buffer and the type in the send or the receive arguments. */
  private final class Side {
    private final boolean written;
    private boolean holdsData;
    private @Nullable Object confined;
    private @Nullable Object lent;

    Side(boolean written) {
      this.written = written;
    }

    Invocation uniform(@Nullable Object buf, long count, Datatype type) throws MPIException {
      Operand operand = operand();
      try {
        if (operand.matters()) {
          long total = operand.total(count);
          Object base = base(buf, total, type);
          operand.set(lend(base, total, type), Buffers.offset(buf, base), count, type.committed());
        }
        return Invocation.this;
      } catch (MpiError e) {
        throw comm.fail(e);
      }
    }

    Invocation consecutive(@Nullable Object buf, int[] counts, Datatype type) throws MPIException {
      Operand operand = operand();
      try {
        if (operand.matters()) {
          long total = 0;
          for (int i = 0; counts != null && i < Math.min(counts.length, operand.blocks()); i++) {
            total += Math.max(0, counts[i]);
          }
          Object base = base(buf, total, type);
          operand.setConsecutive(
              lend(base, total, type), Buffers.offset(buf, base), counts, type.committed());
        }
        return Invocation.this;
      } catch (MpiError e) {
        throw comm.fail(e);
      }
    }

    Invocation varying(@Nullable Object buf, int[] counts, int[] displs, Datatype type)
        throws MPIException {
      Operand operand = operand();
      try {
        if (operand.matters()) {
          Object base =
              written
                  ? Buffers.writable(buf, counts, displs, operand.blocks(), type)
                  : Buffers.readable(buf, counts, displs, operand.blocks(), type);
          operand.set(
              lend(base, Long.MAX_VALUE),
              Buffers.offset(buf, base),
              counts,
              displs,
              type.committed());
        }
        return Invocation.this;
      } catch (MpiError e) {
        throw comm.fail(e);
      }
    }

    Invocation mixed(@Nullable Object buf, int[] counts, int[] displs, Datatype[] types)
        throws MPIException {
      Operand operand = operand();
      try {
        if (operand.matters()) {
          Object base =
              written
                  ? Buffers.writable(buf, counts, displs, operand.blocks(), types)
                  : Buffers.readable(buf, counts, displs, operand.blocks(), types);
          operand.set(
              lend(base, Long.MAX_VALUE),
              Buffers.offset(buf, base),
              counts,
              displs,
              maps(types, operand.blocks()));
        }
        return Invocation.this;
      } catch (MpiError e) {
        throw comm.fail(e);
      }
    }

    private Operand operand() {
      return written ? call.receive() : call.send();
    }

    private Object base(@Nullable Object buf, long count, Datatype type) {
      holdsData = count > 0;
      Object base =
          written ? Buffers.writable(buf, count, type) : Buffers.readable(buf, count, type);
      return base instanceof Rows found ? sameRows(buf, found) : base;
    }

    private void requireValues(@Nullable Object buf, Reduction reduction, Datatype type) {
      if (holdsData) {
        reduction.checkMemory(ElementKind.of(buf), type.map());
      }
    }

    private Object lend(Object base, long count, Datatype type) {
      return UserBuffers.isConfined(base)
          ? lend(base, ConfinedSegments.end(count, type.map()))
          : base;
    }

    private Object lend(Object base, long end) {
      if (!UserBuffers.isConfined(base)) {
        return base;
      }
      confined = base;
      lent = ConfinedSegments.lend(base, end);
      return lent;
    }

    private void requireShared() {
      if (confined != null) {
        Buffers.requireShared(confined);
      }
    }

    private void forget() {
      holdsData = false;
      confined = null;
      lent = null;
    }
  }

  final long threadId = Thread.currentThread().threadId();

  private final CommHandle comm;
  private final Side input = new Side(false);
  private final Side output = new Side(true);
  private TypeMap[] maps = {};
  private @Nullable Object nested;
  private @Nullable Rows rows;

  // Set by begin, which comes before every use.
  @SuppressWarnings("NullAway.Init")
  private CollCall call;

  Invocation(CommHandle comm) {
    this.comm = comm;
  }

  Invocation begin(Collective collective, int root, boolean inPlace) throws MPIException {
    input.forget();
    output.forget();
    nested = null;
    rows = null;
    try {
      call = comm.open().collectives().call(collective, root, inPlace);
      return this;
    } catch (MpiError e) {
      throw comm.fail(e);
    }
  }

  Invocation send(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return input.uniform(buf, count, type);
  }

  Invocation send(@Nullable Object buf, int[] counts, int[] displs, Datatype type)
      throws MPIException {
    return input.varying(buf, counts, displs, type);
  }

  Invocation send(@Nullable Object buf, int[] counts, int[] displs, Datatype[] types)
      throws MPIException {
    return input.mixed(buf, counts, displs, types);
  }

  Invocation receive(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return output.uniform(buf, count, type);
  }

  Invocation receive(@Nullable Object buf, int[] counts, int[] displs, Datatype type)
      throws MPIException {
    return output.varying(buf, counts, displs, type);
  }

  Invocation receive(@Nullable Object buf, int[] counts, int[] displs, Datatype[] types)
      throws MPIException {
    return output.mixed(buf, counts, displs, types);
  }

  /** One buffer, which is sent or received as this rank's part in the call demands. */
  Invocation either(@Nullable Object buf, long count, Datatype type) throws MPIException {
    return send(buf, count, type).receive(buf, count, type);
  }

  /** The buffers and the operation of a reduction. Without {@code in}, it works in {@code out}. */
  Invocation reduce(@Nullable Object in, @Nullable Object out, long count, Datatype type, Op op)
      throws MPIException {
    Object source = in == null ? out : in;
    return send(source, count, type).receive(out, count, type).with(op, type, source, out);
  }

  /** The same, for a result of which each rank gets another number of elements. */
  Invocation reduce(@Nullable Object in, @Nullable Object out, int[] counts, Datatype type, Op op)
      throws MPIException {
    if (call.send().matters()) {
      input.consecutive(in, counts, type).receive(out, counts[comm.open().view().rank()], type);
    } else {
      output.consecutive(out, counts, type);
    }
    return with(op, type, in, out);
  }

  void run() throws MPIException {
    try {
      call.run();
      if (output.confined != null && output.lent != null) {
        ConfinedSegments.takeBack(output.confined, output.lent);
      }
    } catch (MpiError e) {
      throw comm.fail(e);
    }
  }

  Request start() throws MPIException {
    requireShared();
    try {
      return new Request(comm, call.start());
    } catch (MpiError e) {
      throw comm.fail(e);
    }
  }

  Prequest persist() throws MPIException {
    requireShared();
    PersistentCollective kept = comm.call(_ -> call.persist());
    return new Prequest(
        comm,
        () -> {
          kept.start();
          return kept;
        },
        kept::free);
  }

  private Invocation with(Op op, Datatype type, @Nullable Object in, @Nullable Object out)
      throws MPIException {
    try {
      if (call.send().matters() || call.receive().matters()) {
        Reduction reduction = op.on(type);
        input.requireValues(in, reduction, type);
        output.requireValues(out, reduction, type);
        call.op(reduction);
      }
      return this;
    } catch (MpiError e) {
      throw comm.fail(e);
    }
  }

  /** A call is in place only if both of its sides have the same base. */
  private Rows sameRows(@Nullable Object buf, Rows found) {
    if (rows == null || nested != buf) {
      nested = buf;
      rows = found;
    }
    return rows;
  }

  private void requireShared() {
    input.requireShared();
    output.requireShared();
  }

  private TypeMap[] maps(Datatype[] types, int blocks) {
    if (maps.length < blocks) {
      maps = new TypeMap[blocks];
    }
    for (int i = 0; i < blocks; i++) {
      maps[i] = types[i].committed();
    }
    return maps;
  }
}
