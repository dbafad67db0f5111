package mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import mpjbuf.Buffer;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.objects.ObjectCollectives;
import org.jmca.spi.coll.Collective;
import org.jspecify.annotations.Nullable;

/** One collective call on {@link MPI#OBJECT}, or on a {@link Buffer}. Each block is one object. */
final class ParcelCollective {
  private final ObjectCollectives<@Nullable Object[]> objects;
  private final int rank;
  private final int size;
  private final Layout send;
  private final Layout receive;

  ParcelCollective(OpenCommunicator comm, Layout send, Layout receive) {
    this.objects = new ObjectCollectives<>(MPI.host(), comm);
    this.rank = comm.view().rank();
    this.size = comm.view().size();
    this.send = send;
    this.receive = receive;
  }

  void run(Collective collective, int root, @Nullable Op op) {
    switch (collective) {
      case BCAST -> {
        @Nullable Object[] got = objects.bcast(rank == root ? read(send.first()) : null, root);
        write(receive.first(), rank == root ? null : got);
      }
      case GATHER, GATHERV -> writeEach(objects.gather(read(send.first()), root));
      case SCATTER, SCATTERV ->
          write(receive.first(), objects.scatter(rank == root ? readEach() : null, root));
      case ALLGATHER, ALLGATHERV -> writeEach(objects.allGather(read(send.first())));
      case ALLTOALL, ALLTOALLV -> writeEach(objects.allToAll(readEach()));
      default ->
          write(receive.first(), reduce(collective, root, combiner(Objects.requireNonNull(op))));
    }
  }

  private @Nullable Object @Nullable [] reduce(
      Collective collective, int root, BinaryOperator<@Nullable Object[]> op) {
    return switch (collective) {
      case REDUCE -> objects.reduce(read(send.first()), op, root);
      case ALLREDUCE -> objects.allReduce(read(send.first()), op);
      case SCAN -> fold(objects.allGather(read(send.first())).subList(0, rank + 1), op);
      default -> fold(objects.allToAll(readEach()), op);
    };
  }

  private BinaryOperator<@Nullable Object[]> combiner(Op op) {
    UserReduction reduction = new UserReduction(op.onObjects(), false, send.first().type());
    // The function casts its operands to the class of the program's arrays.
    Class<?> component =
        send.first().buf() instanceof Object[] array
            ? array.getClass().componentType()
            : Object.class;
    return (lower, higher) -> reduction.combine(component, receive.first().count(), lower, higher);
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
    List<@Nullable Object[]> all = new ArrayList<>();
    send.blocks(size).forEach(block -> all.add(read(block)));
    return all;
  }

  private void writeEach(@Nullable List<@Nullable Object[]> all) {
    if (all != null) {
      List<Slice> blocks = receive.blocks(size);
      for (int i = 0; i < size; i++) {
        write(blocks.get(i), all.get(i));
      }
    }
  }

  private static @Nullable Object[] read(Slice block) {
    return block.buf() instanceof Buffer packed
        ? new Object[] {packed.contents().toArray(JAVA_BYTE)}
        : block.objects();
  }

  private static void write(Slice block, @Nullable Object @Nullable [] got) {
    if (got != null && block.buf() instanceof Buffer packed && got[0] instanceof byte[] bytes) {
      packed.replace(MemorySegment.ofArray(bytes));
    } else if (got != null) {
      block.fill(got);
    }
  }
}
