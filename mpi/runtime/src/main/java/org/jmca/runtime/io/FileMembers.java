package org.jmca.runtime.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jmca.runtime.coll.Gathers;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.request.Messages;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.io.FileGroup;
import org.jspecify.annotations.Nullable;

/** The members of one file, who succeed or fail together. */
final class FileMembers implements FileGroup {
  private static final int DATA_TAG = 0;

  // The words that each member gives to a meeting.
  private static final int STEP = 0;
  private static final int COMMON = 1;
  private static final int FAILURE = 2;
  private static final int RESULT = 3;

  final FileWaits waits;
  private final OpenCommunicator comm;
  private final Messages messages;

  FileMembers(OpenCommunicator comm, Messages messages, FileWaits waits) {
    this.waits = waits;
    this.comm = comm;
    this.messages = messages;
  }

  @Override
  public Communicator comm() {
    return comm.view();
  }

  /** Does work of this rank's alone, as part of the program's call. */
  long inCall(LongSupplier work) {
    return messages.unlocked(work);
  }

  boolean isFirst() {
    return comm().rank() == 0;
  }

  boolean isFirstSurvivor() {
    return comm.isFirstSurvivor();
  }

  /** Throws if a member is known to have died. */
  void requireAll() {
    comm.requireAllMembers();
  }

  /**
   * Does this rank's work and then waits for the others. It throws on all if it has thrown on any,
   * or if they differ in the step or the common value.
   *
   * @return each member's result
   */
  long[] gather(CollectiveStep step, long common, LongSupplier work) {
    long result = 0;
    Throwable failure = null;
    try {
      result = inCall(work);
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    long failureClass = failure == null ? -1 : MpiError.of(failure).errorClass().ordinal();
    long[][] said = allGather(step.ordinal(), common, failureClass, result);
    requireSame(said, STEP, step);
    throwAnyFailure(said, failure);
    requireSame(said, COMMON, step);
    return Arrays.stream(said).mapToLong(words -> words[RESULT]).toArray();
  }

  /** As {@link #gather}, for work with no result. */
  void together(CollectiveStep step, long common, Runnable work) {
    gather(
        step,
        common,
        () -> {
          work.run();
          return 0;
        });
  }

  /** As {@link #gather}, for work whose result stays on this rank. */
  <T> T make(CollectiveStep step, long common, Supplier<T> work) {
    List<T> made = new ArrayList<>(1);
    together(step, common, () -> made.add(work.get()));
    return made.getFirst();
  }

  /** As {@link #together}, for work that rank 0 does for all. */
  void byFirst(CollectiveStep step, Runnable work) {
    together(step, 0, isFirst() ? work : () -> {});
  }

  @Override
  public long[][] allGather(long... own) {
    long[] all = gathers().longs(own);
    long[][] each = new long[comm().size()][];
    Arrays.setAll(each, i -> Arrays.copyOfRange(all, i * own.length, (i + 1) * own.length));
    return each;
  }

  @Override
  public byte[][] allGatherBytes(byte[] own) {
    return gathers().bytes(own);
  }

  @Override
  public void exchange(int destination, MemorySegment out, int source, MemorySegment in) {
    var _ =
        waits.guard(
            () ->
                messages.sendReceive(
                    comm(),
                    out.byteSize() == 0 ? Communicator.PROC_NULL : destination,
                    DATA_TAG,
                    out,
                    0,
                    out.byteSize(),
                    TypeMap.BYTE,
                    in.byteSize() == 0 ? Communicator.PROC_NULL : source,
                    DATA_TAG,
                    in,
                    0,
                    in.byteSize(),
                    TypeMap.BYTE,
                    (_, _, _, _) -> in));
  }

  private void throwAnyFailure(long[][] said, @Nullable Throwable own) {
    for (int rank = 0; rank < said.length; rank++) {
      if (said[rank][FAILURE] >= 0) {
        String told = own != null && rank == comm().rank() ? MpiError.of(own).detail() : "";
        byte[] detail = allGatherBytes(told.getBytes(UTF_8))[rank];
        if (own instanceof Error error) {
          throw error;
        }
        throw own instanceof RuntimeException exception
            ? exception
            : new MpiError(
                ErrorClass.values()[(int) said[rank][FAILURE]],
                new String(detail, UTF_8) + " (on rank " + rank + ")");
      }
    }
  }

  private void requireSame(long[][] said, int word, CollectiveStep step) {
    for (int rank = 1; rank < said.length; rank++) {
      if (said[rank][word] != said[0][word]) {
        String how =
            word == STEP
                ? "rank 0 is in %s while rank %d is in %s"
                    .formatted(call(said[0]), rank, call(said[rank]))
                : "ranks 0 and %d have different %s in %s".formatted(rank, step.common, step.call);
        throw new MpiError(ErrorClass.NOT_SAME, how + " of " + comm());
      }
    }
  }

  private static String call(long[] words) {
    return CollectiveStep.values()[(int) words[STEP]].call;
  }

  private Gathers gathers() {
    return new Gathers(comm.collectives(), comm().size(), waits::meet);
  }
}
