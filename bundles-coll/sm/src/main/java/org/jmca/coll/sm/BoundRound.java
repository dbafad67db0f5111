package org.jmca.coll.sm;

import org.jmca.base.Counter;
import org.jmca.spi.coll.BoundCollective;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;

/**
 * A call of one round, done at once. To the other members it is the round that {@link Barrier},
 * {@link Bcast}, {@link Reduce}, {@link ShortAllReduce} or {@link ShortExchange} would have made,
 * and those finish it if a member is late or disagrees.
 */
final class BoundRound implements BoundCollective {
  private final SharedLanes shared;
  private final Collective function;
  private final int longest;
  private final Counter served;

  /** The root's input to a reduce, which has no lane, and which the output may overlap. */
  private final long[] own;

  BoundRound(SharedLanes shared, Collective function, int longest, Counter served) {
    this.shared = shared;
    this.function = function;
    this.longest = longest;
    this.served = served;
    this.own = new long[function == Collective.REDUCE ? Math.ceilDiv(longest, Long.BYTES) : 0];
  }

  @Override
  public int longest() {
    return longest;
  }

  @Override
  public boolean tryCall(
      long signature,
      int root,
      Object input,
      Object output,
      int bytes,
      TypeMap type,
      Predefined op,
      int looks) {
    boolean isRoot = shared.rank == root;
    int written = function == Collective.ALLTOALL ? bytes * shared.size : bytes;
    if (!shared.isPublished()) {
      if (function == Collective.BCAST ? isRoot : function != Collective.REDUCE || !isRoot) {
        if (!shared.mayWrite()) {
          return false;
        }
        shared.memory.put(shared.data(shared.rank, written), input, 0, written);
        shared.sign(signature);
      }
      shared.publish();
    }
    if (function == Collective.BCAST) {
      if (!isRoot && !takeBcast(signature, root, output, bytes, looks)) {
        return false;
      }
    } else if (function != Collective.REDUCE || isRoot) {
      if (!shared.allArriveWith(signature, looks)) {
        return false;
      }
      if (op != Predefined.NO_OP) {
        fold(input, output, bytes, type, op);
      } else if (bytes > 0) {
        collect(output, bytes, written);
      }
    }
    shared.nextRound();
    served.increment();
    return true;
  }

  private boolean takeBcast(long signature, int root, Object output, int bytes, int looks) {
    boolean arrived = shared.arrivesWith(root, signature, looks);
    if (arrived) {
      shared.memory.get(shared.data(root, bytes), output, 0, bytes);
    }
    return arrived;
  }

  /** From the last rank down to the first, as {@link Reduction} does. */
  private void fold(Object input, Object output, int bytes, TypeMap type, Predefined op) {
    Primitive kind = type.primitive();
    if (bytes == Long.BYTES && (type == TypeMap.DOUBLE || type == TypeMap.LONG) && kind != null) {
      long mine = Memory.getLong(input, 0);
      long result = 0;
      for (int member = shared.size - 1; member >= 0; member--) {
        long value =
            member == shared.rank ? mine : shared.memory.getLong(shared.data(member, bytes));
        result = member == shared.size - 1 ? value : op.combine(kind, value, result);
      }
      Memory.putLong(output, 0, result);
    } else {
      foldMany(input, output, bytes, type, op);
    }
  }

  private void foldMany(Object input, Object output, int bytes, TypeMap type, Predefined op) {
    if (function == Collective.REDUCE) {
      Memory.copy(input, 0, own, 0, bytes);
    }
    long count = bytes / type.size();
    for (int member = shared.size - 1; member >= 0; member--) {
      boolean isOwn = member == shared.rank && function == Collective.REDUCE;
      Object values = isOwn ? own : shared.memory;
      long at = isOwn ? 0 : shared.data(member, bytes);
      if (member == shared.size - 1) {
        Memory.copy(values, at, output, 0, bytes);
      } else {
        op.apply(values, at, output, 0, count, type);
      }
    }
  }

  private void collect(Object output, int bytes, int written) {
    long share = written == bytes ? 0 : (long) shared.rank * bytes;
    for (int member = 0; member < shared.size; member++) {
      shared.memory.get(shared.data(member, written) + share, output, (long) member * bytes, bytes);
    }
  }
}
