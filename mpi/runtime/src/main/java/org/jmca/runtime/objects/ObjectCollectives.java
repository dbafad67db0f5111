package org.jmca.runtime.objects;

import static org.jmca.runtime.objects.ObjectTransfers.MISSING;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.pml.ActivePml;
import org.jspecify.annotations.Nullable;

/**
 * One collective call on objects, each of which travels as one message. Whatever the program's code
 * throws is kept until the messages have moved, so the ranks that needed its result get an error.
 *
 * <p>Each method takes the call's turn and copies its arguments. What it returns moves the
 * messages, on any thread.
 */
public final class ObjectCollectives<T extends @Nullable Object> {
  private final ActivePml pml;
  private final Progress progress;
  private final OpenCommunicator open;
  private final Communicator comm;
  private final int rank;
  private final int size;
  private final @Nullable List<ClassLoader> loaders;

  @SuppressWarnings("NullAway.Init") // set by begin, with which every call starts
  private ObjectTransfers transfers;

  private @Nullable Throwable thrown;

  public ObjectCollectives(
      ActivePml pml,
      Progress progress,
      OpenCommunicator open,
      @Nullable List<ClassLoader> loaders) {
    this.loaders = loaders;
    this.pml = pml;
    this.progress = progress;
    this.open = open;
    this.comm = open.view();
    this.rank = comm.rank();
    this.size = comm.remote().size();
  }

  /** Gives a copy of the root's object; in the root's own group, the argument. */
  public Supplier<@Nullable T> bcast(@Nullable T value, int root) {
    boolean isRoot = begin(Collective.BCAST, root);
    MemorySegment own = isRoot ? encode(() -> value) : MISSING;
    return () -> {
      MemorySegment bytes =
          !comm.isInter() ? spread(own, root) : root >= 0 ? transfers.receive(root) : own;
      for (int to = 0; root == Communicator.ROOT && to < size; to++) {
        transfers.send(to, bytes);
      }
      finish();
      return isRoot || root < 0 ? value : decode(bytes);
    };
  }

  /** Gives null, but at the root. */
  public Supplier<@Nullable List<T>> gather(T value, int root) {
    boolean isRoot = begin(Collective.GATHER, root);
    MemorySegment own = root >= 0 ? encode(() -> value) : MISSING;
    return () -> collect(isRoot, own, root);
  }

  /** Gives null in the root's group of an intercommunicator. */
  public Supplier<@Nullable T> scatter(@Nullable List<? extends T> values, int root) {
    boolean isRoot = begin(Collective.SCATTER, root);
    MemorySegment[] all = isRoot ? encodeEach(values) : new MemorySegment[0];
    return () -> {
      for (int to = 0; to < all.length; to++) {
        if (to != root) {
          transfers.send(to, all[to]);
        }
      }
      MemorySegment own = root < 0 ? MISSING : isRoot ? all[root] : transfers.receive(root);
      finish();
      return root < 0 ? null : decode(own);
    };
  }

  public Supplier<List<T>> allGather(T value) {
    begin(Collective.ALLGATHER);
    MemorySegment own = encode(() -> value);
    return () -> share(own);
  }

  public Supplier<List<T>> allToAll(List<? extends T> values) {
    begin(Collective.ALLTOALL);
    MemorySegment[] all = encodeEach(values);
    return () -> exchange(all);
  }

  /** Gives null, but at the root. */
  public Supplier<@Nullable T> reduce(T value, BinaryOperator<T> op, int root) {
    boolean isRoot = begin(Collective.REDUCE, root);
    MemorySegment own = root >= 0 ? encode(() -> value) : MISSING;
    return () -> {
      if (comm.isInter()) {
        List<T> all = collect(isRoot, own, root);
        return all == null ? null : fold(all, op);
      }
      MemorySegment result = combine(own, op);
      if (root != 0 && rank == 0) {
        transfers.send(root, result);
      } else if (root != 0 && isRoot) {
        result = transfers.receive(0);
      }
      finish();
      return isRoot ? decode(result) : null;
    };
  }

  public Supplier<T> allReduce(T value, BinaryOperator<T> op) {
    begin(Collective.ALLREDUCE);
    MemorySegment own = encode(() -> value);
    return () -> {
      if (comm.isInter()) {
        return fold(share(own), op);
      }
      MemorySegment result = spread(combine(own, op), 0);
      finish();
      return decode(result);
    };
  }

  private @Nullable List<T> collect(boolean isRoot, MemorySegment own, int root) {
    if (!isRoot) {
      if (root >= 0) {
        transfers.send(root, own);
      }
      finish();
      return null;
    }
    MemorySegment[] all = new MemorySegment[size];
    Arrays.setAll(all, from -> from == root ? own : transfers.receive(from));
    return decodeAll(all);
  }

  private List<T> share(MemorySegment own) {
    MemorySegment[] all = new MemorySegment[size];
    Arrays.fill(all, own);
    if (comm.isInter()) {
      return exchange(all);
    }
    for (int step = 0; step < size - 1; step++) {
      transfers.send(after(rank, 1), all[after(rank, -step)]);
      all[after(rank, -step - 1)] = transfers.receive(after(rank, -1));
    }
    return decodeAll(all);
  }

  /** Down a binomial tree. */
  private MemorySegment spread(MemorySegment atRoot, int root) {
    int place = after(rank, -root);
    int reach = place == 0 ? Integer.highestOneBit(size) * 2 : Integer.lowestOneBit(place);
    MemorySegment bytes = place == 0 ? atRoot : transfers.receive(after(rank, -reach));
    for (int step = reach / 2; step > 0; step /= 2) {
      if (place + step < size) {
        transfers.send(after(rank, step), bytes);
      }
    }
    return bytes;
  }

  /** Up a binomial tree, in rank order, to rank 0. The lambda only ever sees copies. */
  private MemorySegment combine(MemorySegment own, BinaryOperator<T> op) {
    MemorySegment partial = own;
    for (int step = 1; step < size; step *= 2) {
      if ((rank & step) != 0) {
        transfers.send(rank - step, partial);
        break;
      }
      if (rank + step < size) {
        MemorySegment lower = partial;
        MemorySegment higher = transfers.receive(rank + step);
        boolean whole = !lower.equals(MISSING) && !higher.equals(MISSING);
        partial = whole ? encode(() -> op.apply(decode(lower), decode(higher))) : MISSING;
      }
    }
    return partial;
  }

  private List<T> exchange(MemorySegment[] outgoing) {
    for (int to = 0; to < size; to++) {
      transfers.send(to, outgoing[to]);
    }
    MemorySegment[] incoming = new MemorySegment[size];
    Arrays.setAll(incoming, transfers::receive);
    return decodeAll(incoming);
  }

  private T fold(List<T> values, BinaryOperator<T> op) {
    T result = values.getFirst();
    for (T next : values.subList(1, values.size())) {
      result = op.apply(result, next);
    }
    return result;
  }

  private MemorySegment[] encodeEach(@Nullable List<? extends T> values) {
    MemorySegment[] all = new MemorySegment[size];
    Arrays.fill(all, MISSING);
    try {
      if (values == null || values.size() != size) {
        String given = values == null ? "null" : String.valueOf(values.size());
        throw new MpiError(ErrorClass.COUNT, size + " ranks need an object each, not " + given);
      }
      int to = 0;
      for (T value : values) {
        all[to++] = encode(() -> value);
      }
    } catch (Throwable failure) {
      keep(failure);
    }
    return all;
  }

  private MemorySegment encode(Supplier<@Nullable Object> value) {
    try {
      return ObjectCodec.encode(value.get());
    } catch (Throwable failure) {
      keep(failure);
      return MISSING;
    }
  }

  private void keep(Throwable failure) {
    if (transfers.outcome.error() == null) {
      thrown = failure;
      transfers.outcome.fail(
          failure instanceof MpiError known
              ? known
              : new MpiError(ErrorClass.OTHER, failure.getClass().getName(), failure));
    }
  }

  private List<T> decodeAll(MemorySegment[] all) {
    finish();
    List<T> values = new ArrayList<>(all.length);
    for (MemorySegment bytes : all) {
      values.add(decode(bytes));
    }
    return values;
  }

  // The ranks agree on T, as they agree on every argument of a collective.
  @SuppressWarnings({"unchecked", "NullAway"})
  private T decode(MemorySegment bytes) {
    return (T) ObjectCodec.decode(bytes, loaders);
  }

  private void begin(Collective function) {
    transfers = new ObjectTransfers(pml, progress, open, function, 0);
  }

  /** Returns whether this rank is the root. */
  private boolean begin(Collective function, int root) {
    boolean isOwnGroup = root == Communicator.ROOT || root == Communicator.PROC_NULL;
    if ((root < 0 || root >= size) && !(isOwnGroup && comm.isInter())) {
      throw new MpiError(ErrorClass.ROOT, "root " + root + " is outside a group of " + size);
    }
    transfers = new ObjectTransfers(pml, progress, open, function, root);
    return root == (comm.isInter() ? Communicator.ROOT : rank);
  }

  /** Ends the traffic, and throws what the program's code threw, or the call's error. */
  private void finish() {
    transfers.finish();
    if (thrown instanceof RuntimeException unchecked) {
      throw unchecked;
    } else if (thrown instanceof Error error) {
      throw error;
    }
    MpiError failure = transfers.outcome.error();
    if (failure != null) {
      throw failure;
    }
  }

  private int after(int start, int steps) {
    return Math.floorMod(start + steps, size);
  }
}
