package org.jmca.coll.sm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jmca.spi.Communicator;
import org.jmca.spi.Doorbell;
import org.jmca.spi.RankView;
import org.jmca.spi.coll.CollContext;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;
import org.jmca.spi.datatype.ModuleMemory;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.support.SharedFile;
import org.jspecify.annotations.Nullable;

/**
 * Gets a communicator its {@link SharedLanes}: rank 0 makes the memory and sends its address, the
 * others answer whether they could map it, and rank 0 tells them whether all could.
 */
final class Attachment implements AutoCloseable {
  private static final int LONGEST_ADDRESS = 4096;

  private final RankView rank;
  private final Communicator comm;
  private final Path directory;
  private final int lanes;
  private final Semaphore allowance;

  private final boolean guarded;
  private boolean charged;
  private @Nullable SharedFile file;
  private @Nullable Arena arena;
  private @Nullable MemorySegment memory;
  private @Nullable ModuleMemory inUse;

  /** Making lanes takes one permit of the {@code allowance} for as long as they live. */
  Attachment(CollContext context, Path directory, int lanes, Semaphore allowance) {
    this.rank = context.rank();
    this.comm = context.comm();
    this.guarded = context.guarded();
    this.directory = directory;
    this.lanes = lanes;
    this.allowance = allowance;
  }

  /** Appends the agreement. Its last step gives every member the lanes, or every member null. */
  void plan(Schedule schedule, Consumer<@Nullable SharedLanes> outcome) {
    unmap(); // What an abandoned agreement has left.
    byte[] address = new byte[LONGEST_ADDRESS];
    byte[] mapped = new byte[comm.size()];
    Data addressData = schedule.data(address, 0, address.length, TypeMap.BYTE);
    Data verdicts = schedule.data(mapped, 0, mapped.length, TypeMap.BYTE);
    if (comm.rank() == 0) {
      then(schedule, () -> mapped[0] = create(address));
      for (int member = 1; member < comm.size(); member++) {
        schedule.send(member, addressData);
        schedule.receive(member, verdicts.slice(member, member + 1));
      }
      schedule.await();
      for (int member = 1; member < comm.size(); member++) {
        schedule.send(member, verdicts);
      }
    } else {
      schedule.receiveAndAwait(0, addressData);
      then(schedule, () -> mapped[comm.rank()] = attach(address));
      schedule.sendAndAwait(0, verdicts.slice(comm.rank(), comm.rank() + 1));
      schedule.receive(0, verdicts);
    }
    schedule.await();
    then(schedule, () -> outcome.accept(conclude(mapped)));
  }

  @Override
  public void close() {
    if (inUse != null) {
      // At Finalize, another thread may still be in a collective.
      rank.progress().lock();
      try {
        inUse.revoke();
      } finally {
        rank.progress().unlock();
      }
    }
    unmap();
  }

  private void unmap() {
    closeFile();
    if (arena != null) {
      arena.close();
      arena = null;
      memory = null;
    }
    if (charged) {
      allowance.release();
      charged = false;
    }
  }

  private byte create(byte[] address) {
    charged = allowance.tryAcquire();
    if (!charged) {
      return 0;
    }
    try {
      file = SharedFile.create(directory, rank.jobFolder());
      arena = Arena.ofShared();
      memory =
          SharedFile.allocate(file.address(), 0, SharedLanes.bytesFor(comm.size(), lanes), arena);
      byte[] text = Arrays.copyOf(file.address().getBytes(UTF_8), address.length - 1);
      System.arraycopy(text, 0, address, 0, text.length);
      return 1;
    } catch (IOException noRoom) {
      return 0;
    }
  }

  private byte attach(byte[] address) {
    if (address[0] == 0) {
      return 0;
    }
    try {
      arena = Arena.ofShared();
      String text = new String(address, UTF_8).trim();
      memory = SharedFile.attach(text, 0, SharedLanes.bytesFor(comm.size(), lanes), arena);
      return 1;
    } catch (IOException unreachable) {
      return 0;
    }
  }

  private @Nullable SharedLanes conclude(byte[] mapped) {
    if (memory == null || IntStream.range(0, mapped.length).anyMatch(i -> mapped[i] == 0)) {
      unmap();
      return null;
    }
    closeFile();
    Doorbell[] bells =
        IntStream.range(0, comm.size())
            .filter(member -> member != comm.rank())
            .mapToObj(member -> rank.doorbell(comm.local().peer(member)))
            .toArray(Doorbell[]::new);
    inUse = ModuleMemory.owned(memory, guarded);
    return new SharedLanes(inUse, comm.rank(), lanes, bells, rank.hasOwnCore());
  }

  private void closeFile() {
    try (SharedFile _ = file) {
      file = null;
    } catch (IOException lost) {
      // The mappings do not need it, and the job's folder takes a named file along when it goes.
    }
  }

  private static void then(Schedule schedule, Runnable step) {
    schedule.run(
        () -> {
          step.run();
          return true;
        });
  }
}
