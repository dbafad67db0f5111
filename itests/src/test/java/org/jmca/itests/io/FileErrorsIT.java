package org.jmca.itests.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.itests.io.FileIT.NEW;
import static org.jmca.itests.io.FileIT.everyNth;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import mpi.Datatype;
import mpi.File;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jmca.itests.harness.Cases;
import org.jmca.itests.harness.Needs;
import org.jmca.junit.MpiTest;
import org.jmca.runtime.Rank;
import org.jmca.spi.MpiError;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Every rank makes each assertion, so each error is seen on all of them. */
class FileErrorsIT {
  private static final String FULL_DISK = "/dev/full";

  /** Not even root may open it for writing. */
  private static final String DENIED = "/proc/sys/kernel/ostype";

  private final int[] ints = new int[1000];

  @BeforeAll
  static void needLinux() {
    Needs.that(Files.exists(Path.of(FULL_DISK)) && Files.exists(Path.of(DENIED)), "Linux");
  }

  static void fails(int errorClass, String words, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            MPIException.class, e -> assertThat(e.getErrorClass()).isEqualTo(errorClass));
  }

  @MpiTest(ranks = 3)
  void opensFailWithTheirCause(Intracomm world, @TempDir Path folder) throws Exception {
    String name = folder.resolve("data").toString();
    fails(MPI.ERR_NO_SUCH_FILE, name, () -> new File(world, name, MPI.MODE_RDONLY));
    fails(MPI.ERR_NO_SUCH_FILE, name, () -> new File(world, name + "/inner", NEW));
    fails(MPI.ERR_NO_SUCH_FILE, name, () -> File.delete(name));
    fails(MPI.ERR_BAD_FILE, "directory", () -> new File(world, folder + "", MPI.MODE_RDONLY));
    fails(MPI.ERR_BAD_FILE, "directory", () -> File.delete(folder.toString()));
    fails(MPI.ERR_BAD_FILE, "too long", () -> new File(world, name + "x".repeat(300), NEW));
    fails(MPI.ERR_BAD_FILE, "empty", () -> new File(world, "", NEW));
    fails(MPI.ERR_AMODE, "exactly one", () -> new File(world, name, MPI.MODE_CREATE));
    fails(MPI.ERR_AMODE, "create", () -> new File(world, name, MPI.MODE_CREATE | MPI.MODE_RDONLY));
    fails(MPI.ERR_AMODE, "SEQUENTIAL", () -> new File(world, name, NEW | MPI.MODE_SEQUENTIAL));
    fails(MPI.ERR_AMODE, "bits", () -> new File(world, name, NEW | 512));
    int differing = world.getRank() == 2 ? MPI.MODE_RDWR : NEW;
    fails(MPI.ERR_NOT_SAME, "access modes", () -> new File(world, name, differing));
    new File(world, name, NEW | MPI.MODE_EXCL).close();
    fails(MPI.ERR_FILE_EXISTS, name, () -> new File(world, name, NEW | MPI.MODE_EXCL));
    String missingOnOne = world.getRank() == 1 ? name + "2" : name;
    fails(MPI.ERR_NO_SUCH_FILE, name + "2", () -> new File(world, missingOnOne, MPI.MODE_RDWR));
  }

  @MpiTest(ranks = 3)
  void aDeniedFileIsDeniedToAll(Intracomm world) {
    fails(MPI.ERR_ACCESS, DENIED, () -> new File(world, DENIED, MPI.MODE_WRONLY));
  }

  @MpiTest(ranks = 3)
  void aFullDiskFailsEveryFormOfWrite(Intracomm world) throws Exception {
    int rank = world.getRank();
    File file = new File(world, FULL_DISK, MPI.MODE_WRONLY);
    int full = MPI.ERR_NO_SPACE;
    fails(full, FULL_DISK, () -> file.write(ints, 1, MPI.INT));
    fails(full, FULL_DISK, () -> file.writeShared(ints, 1, MPI.INT));
    fails(full, FULL_DISK, () -> file.iWrite(ints, 1, MPI.INT).waitFor());
    fails(full, FULL_DISK, () -> file.writeAll(ints, rank == 1 ? 1 : 0, MPI.INT));
    fails(full, FULL_DISK, () -> file.writeOrdered(ints, rank == 2 ? 1 : 0, MPI.INT));
    fails(full, FULL_DISK, () -> file.preallocate(10));
    file.setView(4L * rank, MPI.INT, everyNth(1, 3), "native");
    fails(full, FULL_DISK, () -> file.writeAll(ints, ints.length, MPI.INT));
    fails(full, FULL_DISK, () -> file.iWriteAll(ints, 2, MPI.INT).waitFor());
    Request[] requests = {file.iWrite(ints, 1, MPI.INT), file.iWrite(ints, 1, MPI.INT)};
    fails(MPI.ERR_IN_STATUS, "MPI_ERR_NO_SPACE", () -> Request.waitAll(requests));
    file.close();

    File careless = new File(world, FULL_DISK, MPI.MODE_WRONLY);
    careless.iWrite(ints, rank == 1 ? 1 : 0, MPI.INT).free();
    fails(full, FULL_DISK, careless::close);
    fails(MPI.ERR_FILE, "closed", careless::getSize);
  }

  @MpiTest
  void aBadArgumentOnOneRankFailsTheCallOnAll(Intracomm world, @TempDir Path folder)
      throws Exception {
    int rank = world.getRank();
    try (File file = new File(world, folder + "/data", NEW)) {
      fails(MPI.ERR_COUNT, "negative", () -> file.writeAll(ints, -rank, MPI.INT));
      fails(MPI.ERR_ARG, "negative", () -> file.readAtAll(-rank, ints, 1, MPI.INT));
      fails(MPI.ERR_ARG, "negative", () -> file.iWriteAtAll(-rank, ints, 1, MPI.INT).waitFor());
      fails(MPI.ERR_ARG, "2^63", () -> file.writeAt(Long.MAX_VALUE - 1, ints, 1, MPI.INT));
      fails(MPI.ERR_ARG, "negative", () -> file.seek(-1, MPI.SEEK_END));
      fails(MPI.ERR_ARG, "SEEK_SET", () -> file.seekShared(0, rank == 0 ? MPI.SEEK_SET : 0));
      fails(MPI.ERR_ARG, "negative", () -> file.setSize(-1));
      fails(MPI.ERR_NOT_SAME, "sizes", () -> file.setSize(rank));
      fails(MPI.ERR_NOT_SAME, "flags", () -> file.setAtomicity(rank == 0));
      fails(MPI.ERR_NOT_SAME, "sync", rank == 0 ? file::sync : file::close);
      fails(MPI.ERR_NO_SPACE, "free", () -> file.preallocate(1L << 60));
      fails(MPI.ERR_UNSUPPORTED_DATAREP, "xdr", () -> file.setView(0, MPI.INT, MPI.INT, "xdr"));
      fails(MPI.ERR_ARG, "negative", () -> file.setView(-rank, MPI.INT, MPI.INT, "native"));
      fails(MPI.ERR_TYPE, "etypes", () -> file.setView(0, MPI.INT, MPI.SHORT, "native"));
      Datatype raw = Datatype.createContiguous(2, MPI.INT);
      fails(MPI.ERR_TYPE, "commit", () -> file.setView(0, MPI.INT, raw, "native"));
      assertThatThrownBy(() -> file.writeAll(ints, rank * 2000, MPI.INT))
          .isInstanceOf(rank == 1 ? IndexOutOfBoundsException.class : MPIException.class);
      fails(MPI.ERR_OTHER, "has begun", () -> file.readAllEnd(ints));
      file.readAllBegin(ints, 1, MPI.INT);
      fails(MPI.ERR_OTHER, "not been ended", () -> file.readAllBegin(ints, 1, MPI.INT));
      assertThat(file.readAllEnd(ints).getCount(MPI.INT)).isZero();
      assertThat(file.getSize()).isZero();
    }
  }

  @MpiTest
  void anErrorOnOneRankLeavesNoOtherWaiting(Rank rank, @TempDir Path folder) {
    boolean first = rank.job().rank() == 0;
    Supplier<Map<String, String>> hints =
        () -> {
          if (first) {
            throw new StackOverflowError("too deep");
          }
          return Map.of();
        };
    assertThatThrownBy(
            () -> rank.files().open(rank.communicators().world(), folder + "/data", NEW, hints))
        .isInstanceOf(first ? StackOverflowError.class : MpiError.class)
        .hasMessageContaining("too deep");
  }

  @MpiTest
  void theModeLimitsTheCalls(Intracomm world, @TempDir Path folder) throws Exception {
    String name = folder + "/data";
    try (File file = new File(world, name, MPI.MODE_CREATE | MPI.MODE_WRONLY)) {
      fails(MPI.ERR_ACCESS, "WRONLY", () -> file.read(ints, 1, MPI.INT));
    }
    try (File file = new File(world, name, MPI.MODE_RDONLY | MPI.MODE_SEQUENTIAL)) {
      fails(MPI.ERR_READ_ONLY, "RDONLY", () -> file.writeShared(ints, 1, MPI.INT));
      fails(MPI.ERR_READ_ONLY, "RDONLY", () -> file.setSize(1));
      fails(MPI.ERR_UNSUPPORTED_OPERATION, "SEQUENTIAL", () -> file.readAt(0, ints, 1, MPI.INT));
    }
  }

  @MpiTest(ranks = 1)
  void errorsReachTheFilesOwnHandler(Intracomm world) throws Exception {
    List<Integer> heard = new ArrayList<>();
    try (File file = new File(world, FULL_DISK, MPI.MODE_WRONLY)) {
      file.callErrhandler(MPI.ERR_IO);
      file.setErrhandler(File.createErrhandler((_, error) -> heard.add(error.getErrorClass())));
      file.callErrhandler(MPI.ERR_IO);
      fails(MPI.ERR_ARG, "negative", () -> file.seek(-1, MPI.SEEK_SET));
      fails(MPI.ERR_NO_SPACE, FULL_DISK, () -> file.iWrite(ints, 1, MPI.INT).waitFor());
    }
    assertThat(heard).containsExactly(MPI.ERR_IO, MPI.ERR_ARG, MPI.ERR_NO_SPACE);
  }

  @MpiTest
  void aFileOnAnIntercommunicatorIsRefused(Intracomm world) throws MPIException {
    Intercomm inter =
        world.createIntercomm(world.split(world.getRank(), 0), 0, 1 - world.getRank(), 0);
    Cases.fails(
        MPI.ERR_COMM, "intercommunicator", () -> new File(inter, FULL_DISK, MPI.MODE_RDONLY));
  }
}
