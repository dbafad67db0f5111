package org.jmca.runtime.objects;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jmca.runtime.Rank;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Request;
import org.jspecify.annotations.Nullable;

/**
 * One collective call on objects, each of which travels as one message. A rank that cannot give its
 * part sends an empty message instead and throws afterwards, so the others throw and do not hang.
 */
public final class ObjectCollectives<T extends @Nullable Object> {
  private static final MemorySegment FAILED = MemorySegment.ofArray(new byte[0]);

  private final Communicator comm;
  private final Parcels parcels;
  private final int rank;
  private final int size;
  private @Nullable RuntimeException failure;

  public ObjectCollectives(Rank host, Communicator comm) {
    this.comm = comm;
    this.parcels = new Parcels(host.view(), host.messages(), comm);
    this.rank = comm.rank();
    this.size = comm.remote().size();
  }

  /** Returns a copy of the root's object; in the root's own group, the argument. */
  public @Nullable T bcast(@Nullable T value, int root) {
    if (comm.isInter()) {
      T copy = scatter(isRoot(root) ? Collections.nCopies(size, value) : null, root);
      return root < 0 ? value : copy;
    }
    MemorySegment bytes = spread(isRoot(root) ? encode(() -> value) : FAILED, root);
    throwFailure();
    return isRoot(root) ? value : decode(bytes);
  }

  /** Returns null, but at the root. */
  public @Nullable List<T> gather(T value, int root) {
    if (!isRoot(root)) {
      if (root >= 0) {
        parcels.send(root, encode(() -> value));
      }
      throwFailure();
      return null;
    }
    MemorySegment[] all = new MemorySegment[size];
    Arrays.setAll(all, from -> from == root ? encode(() -> value) : parcels.receive(from));
    return decodeAll(all);
  }

  /** Returns null in the root's group of an intercommunicator. */
  public @Nullable T scatter(@Nullable List<? extends T> values, int root) {
    if (!isRoot(root)) {
      return root < 0 ? null : decode(parcels.receive(root));
    }
    MemorySegment[] all = encodeEach(values);
    for (int to = 0; to < size; to++) {
      if (to != root) {
        parcels.send(to, all[to]);
      }
    }
    throwFailure();
    return root < 0 ? null : decode(all[root]);
  }

  public List<T> allGather(T value) {
    MemorySegment[] all = new MemorySegment[size];
    Arrays.fill(all, encode(() -> value));
    if (comm.isInter()) {
      return exchange(all);
    }
    for (int step = 0; step < size - 1; step++) {
      Request sent = parcels.startSend(after(rank, 1), all[after(rank, -step)]);
      all[after(rank, -step - 1)] = parcels.receive(after(rank, -1));
      parcels.await(sent);
    }
    return decodeAll(all);
  }

  public List<T> allToAll(List<? extends T> values) {
    return exchange(encodeEach(values));
  }

  /** Returns null, but at the root. */
  public @Nullable T reduce(T value, BinaryOperator<T> op, int root) {
    if (comm.isInter()) {
      List<T> all = gather(value, root);
      return all == null ? null : fold(all, op);
    }
    boolean isRoot = isRoot(root);
    MemorySegment result = combine(value, op);
    if (root != 0 && rank == 0) {
      parcels.send(root, result);
    } else if (root != 0 && isRoot) {
      result = parcels.receive(0);
    }
    throwFailure();
    return isRoot ? decode(result) : null;
  }

  public T allReduce(T value, BinaryOperator<T> op) {
    if (comm.isInter()) {
      return fold(allGather(value), op);
    }
    MemorySegment result = spread(combine(value, op), 0);
    throwFailure();
    return decode(result);
  }

  /** Down a binomial tree. */
  private MemorySegment spread(MemorySegment atRoot, int root) {
    int place = after(rank, -root);
    int reach = place == 0 ? Integer.highestOneBit(size) * 2 : Integer.lowestOneBit(place);
    MemorySegment bytes = place == 0 ? atRoot : parcels.receive(after(rank, -reach));
    for (int step = reach / 2; step > 0; step /= 2) {
      if (place + step < size) {
        parcels.send(after(rank, step), bytes);
      }
    }
    return bytes;
  }

  /** Up a binomial tree, in rank order, to rank 0. The lambda only ever sees copies. */
  private MemorySegment combine(T value, BinaryOperator<T> op) {
    MemorySegment partial = encode(() -> value);
    for (int step = 1; step < size; step *= 2) {
      if ((rank & step) != 0) {
        parcels.send(rank - step, partial);
        break;
      }
      if (rank + step < size) {
        MemorySegment lower = partial;
        MemorySegment higher = parcels.receive(rank + step);
        partial = encode(() -> op.apply(decode(lower), decode(higher)));
      }
    }
    return partial;
  }

  private List<T> exchange(MemorySegment[] outgoing) {
    List<Request> sends = new ArrayList<>();
    for (int to = 0; to < size; to++) {
      sends.add(parcels.startSend(to, outgoing[to]));
    }
    MemorySegment[] incoming = new MemorySegment[size];
    Arrays.setAll(incoming, parcels::receive);
    sends.forEach(parcels::await);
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
    Arrays.fill(all, FAILED);
    if (values == null || values.size() != size) {
      String given = values == null ? "null" : String.valueOf(values.size());
      failure = new MpiError(ErrorClass.COUNT, size + " ranks need an object each, not " + given);
      return all;
    }
    int to = 0;
    for (T value : values) {
      all[to++] = encode(() -> value);
    }
    return all;
  }

  private MemorySegment encode(Supplier<@Nullable Object> value) {
    try {
      return ObjectCodec.encode(value.get());
    } catch (RuntimeException e) {
      failure = failure == null ? e : failure;
      return FAILED;
    }
  }

  private List<T> decodeAll(MemorySegment[] all) {
    throwFailure();
    List<T> values = new ArrayList<>(all.length);
    for (MemorySegment bytes : all) {
      values.add(decode(bytes));
    }
    return values;
  }

  // The ranks agree on T, as they agree on every argument of a collective.
  @SuppressWarnings({"unchecked", "NullAway"})
  private T decode(MemorySegment bytes) {
    if (bytes.byteSize() == 0) {
      throw new MpiError(
          ErrorClass.OTHER, "another rank of " + comm + " could not give its object");
    }
    return (T) ObjectCodec.decode(bytes);
  }

  private void throwFailure() {
    if (failure != null) {
      throw failure;
    }
  }

  private boolean isRoot(int root) {
    boolean isOwnGroup = root == Communicator.ROOT || root == Communicator.PROC_NULL;
    if ((root < 0 || root >= size) && !(isOwnGroup && comm.isInter())) {
      throw new MpiError(ErrorClass.ROOT, "root " + root + " is outside a group of " + size);
    }
    return root == (comm.isInter() ? Communicator.ROOT : rank);
  }

  private int after(int start, int steps) {
    return Math.floorMod(start + steps, size);
  }
}
