package org.jmca.io.nio;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.jmca.spi.MpiError;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class RangeLocksTest {
  @TempDir Path folder;

  @Test
  void aSecondOpenClosesOnlyWhenTheFirstHoldsNoLock() throws Exception {
    RangeLocks first = new RangeLocks(file(), open(), true);
    Descriptor descriptor = open();
    RangeLocks second = new RangeLocks(folder.resolve("./data"), descriptor, true);
    FutureTask<Boolean> closing =
        new FutureTask<>(
            () -> {
              second.closeFile();
              return true;
            });
    Thread closer = new Thread(closing);
    first.holding(
        0,
        10,
        true,
        () -> {
          closer.start();
          while (closer.isAlive() && closer.getState() != Thread.State.BLOCKED) {
            LockSupport.parkNanos(1_000_000);
          }
          assertThat(descriptor.channel().isOpen()).isTrue();
          return 0;
        });
    closing.get();
    assertThat(descriptor.channel().isOpen()).isFalse();
    first.closeFile();
  }

  @Test
  void theProgramsOwnLockIsUsedAndKept() throws Exception {
    Descriptor descriptor = open();
    try (FileChannel own = FileChannel.open(file(), WRITE);
        FileLock lock = own.lock()) {
      assertThat(new RangeLocks(file(), descriptor, true).holding(0, 10, true, () -> 7))
          .isEqualTo(7);
      assertThat(lock.isValid()).isTrue();
    }
    descriptor.channel().close();
  }

  @Test
  void aBusyLockIsTriedAgainAndAnInterruptIsKept() throws Exception {
    Descriptor real = open();
    int[] refusals = {4};
    Descriptor.Lock busy =
        (offset, bytes, shared) ->
            refusals[0]-- > 0 ? null : real.lock().attempt(offset, bytes, shared);
    RangeLocks locks = new RangeLocks(file(), with(real, busy), true);
    Thread.currentThread().interrupt();
    long left = locks.holding(0, 10, true, () -> refusals[0]);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(left).isEqualTo(-1);
    locks.closeFile();
  }

  @Test
  void withoutALockServiceOnlyReadersAreServed() throws Exception {
    Descriptor lockless =
        with(
            open(),
            (_, _, _) -> {
              throw new IOException("No locks available");
            });
    assertThatThrownBy(() -> new RangeLocks(file(), lockless, true))
        .isInstanceOf(MpiError.class)
        .hasMessageContainingAll(file().toString(), "No locks available", "rpc.statd");
    RangeLocks reader = new RangeLocks(file(), lockless, false);
    assertThat(reader.holding(0, 10, false, () -> 7)).isEqualTo(7);
    reader.closeFile();
  }

  @Test
  void aMountIsFoundByItsDevice() throws IOException {
    List<String> mounts =
        List.of(
            "30 1 0:44 / /home rw,relatime shared:5 - autofs systemd-1 rw,fd=45",
            "31 30 0:300 / /home rw,relatime shared:9 master:2 - nfs4 server:/home rw,vers=4.2",
            "32 1 259:2 / /data rw - ext4 /dev/nvme0n1p2 rw");
    assertThat(Locking.typeOf(0x10002c, mounts)).hasValue("nfs4");
    assertThat(Locking.typeOf(0x10302, mounts)).hasValue("ext4");
    assertThat(Locking.typeOf(0x2d, mounts)).isEmpty();
    open().channel().close();
    assertThat(Locking.AUTO.appliesTo(file())).isFalse();
  }

  private Path file() {
    return folder.resolve("data");
  }

  private Descriptor open() throws IOException {
    return Descriptor.open(file(), Set.of(CREATE, READ, WRITE));
  }

  private static Descriptor with(Descriptor real, Descriptor.Lock lock) {
    return new Descriptor(
        real.channel(), real.reader(), real.writer(), real.size(), real.cut(), real.force(), lock);
  }
}
