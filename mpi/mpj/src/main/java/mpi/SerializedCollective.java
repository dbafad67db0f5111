package mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import mpjbuf.Buffer;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.objects.ObjectCollectives;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.Collective;
import org.jspecify.annotations.Nullable;

/**
 * One collective call on {@link MPI#OBJECT}, or on a {@link Buffer}. Each block is one object. As
 * in MPJ Express, the block that a rank gives to itself is not serialised: it keeps its references.
 */
final class SerializedCollective {
  private static final @Nullable Object[] NOTHING = {};

  /** It cannot be serialised, so the ranks that wait for it learn of a failure. */
  private static final @Nullable Object[] UNREADABLE = {new Object()};

  private final ObjectCollectives<@Nullable Object[]> objects;
  private final int rank;
  private final int size;
  private final Layout send;
  private final Layout receive;
  private @Nullable MpiError badSendBuffer;

  SerializedCollective(OpenCommunicator comm, Layout send, Layout receive) {
    this.objects = MPI.host().objectCollectives(comm, null);
    this.rank = comm.view().rank();
    this.size = comm.view().size();
    this.send = send;
    this.receive = receive;
  }

  void run(Collective collective, int root, @Nullable Op op) {
    try {
      exchange(collective, root, op);
    } catch (MpiError e) {
      throw badSendBuffer == null ? e : badSendBuffer;
    }
  }

  private void exchange(Collective collective, int root, @Nullable Op op) {
    switch (collective) {
      case BCAST -> {
        @Nullable Object[] got =
            objects.bcast(rank == root ? read(send.first()) : null, root).get();
        write(receive.first(), rank == root ? null : got);
      }
      case GATHER, GATHERV -> {
        @Nullable Object[] own = read(send.first());
        writeEach(objects.gather(rank == root ? NOTHING : own, root).get(), own);
      }
      case SCATTER, SCATTERV -> {
        List<@Nullable Object[]> all = rank == root ? readEach() : null;
        @Nullable Object[] own = all == null ? null : all.set(rank, NOTHING);
        @Nullable Object[] got = objects.scatter(all, root).get();
        write(receive.first(), own == null ? got : own);
      }
      case ALLGATHER, ALLGATHERV -> {
        @Nullable Object[] own = read(send.first());
        writeEach(objects.allGather(size == 1 ? NOTHING : own).get(), own);
      }
      case ALLTOALL, ALLTOALLV -> {
        List<@Nullable Object[]> all = readEach();
        @Nullable Object[] own = all.set(rank, NOTHING);
        writeEach(objects.allToAll(all).get(), own);
      }
      default -> write(receive.first(), reduce(collective, root, Objects.requireNonNull(op)));
    }
  }

  private @Nullable Object @Nullable [] reduce(Collective collective, int root, Op op) {
    BinaryOperator<@Nullable Object[]> combiner = combiner(op, collective != Collective.SCAN);
    return switch (collective) {
      case REDUCE -> objects.reduce(read(send.first()), combiner, root).get();
      case ALLREDUCE -> objects.allReduce(read(send.first()), combiner).get();
      case SCAN -> fold(objects.allGather(read(send.first())).get().subList(0, rank + 1), combiner);
      default -> fold(objects.allToAll(readEach()).get(), combiner);
    };
  }

  private BinaryOperator<@Nullable Object[]> combiner(Op op, boolean gathers) {
    UserReduction reduction = op.onWhole(send.first().type(), receive.first().count(), gathers);
    // The function casts its operands to the class of the program's arrays.
    Class<?> component =
        send.first().buf() instanceof Object[] array
            ? array.getClass().componentType()
            : Object.class;
    return (lower, higher) -> reduction.combine(component, lower, higher);
  }

  private static @Nullable Object[] fold(
      List<@Nullable Object[]> values, BinaryOperator<@Nullable Object[]> op) {
    @Nullable Object[] result = values.getFirst();
    for (int i = 1; i < values.size(); i++) {
      result = op.apply(result, values.get(i));
    }
    return result;
  }

  private List<@Nullable Object[]> readEach() {
    List<@Nullable Object[]> all = new ArrayList<>(Collections.nCopies(size, UNREADABLE));
    try {
      List<Slice> blocks = send.blocks(size);
      for (int i = 0; i < size; i++) {
        all.set(i, read(blocks.get(i)));
      }
    } catch (MpiError e) {
      badSendBuffer = e;
    }
    return all;
  }

  private void writeEach(@Nullable List<@Nullable Object[]> all, @Nullable Object[] own) {
    if (all != null) {
      List<Slice> blocks = receive.blocks(size);
      for (int i = 0; i < size; i++) {
        write(blocks.get(i), i == rank ? own : all.get(i));
      }
    }
  }

  private @Nullable Object[] read(Slice block) {
    try {
      return block.buf() instanceof Buffer packed
          ? new Object[] {packed.contents().toArray(JAVA_BYTE)}
          : block.objects();
    } catch (MpiError e) {
      badSendBuffer = e;
      return UNREADABLE;
    }
  }

  private void write(Slice block, @Nullable Object @Nullable [] got) {
    if (badSendBuffer != null) {
      throw badSendBuffer;
    }
    if (got != null && block.buf() instanceof Buffer packed && got[0] instanceof byte[] bytes) {
      packed.replace(MemorySegment.ofArray(bytes));
    } else if (got != null) {
      block.room().fill(got);
    }
  }
}
