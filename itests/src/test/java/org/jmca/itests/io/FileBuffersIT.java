package org.jmca.itests.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jmca.itests.io.FileErrorsIT.fails;
import static org.jmca.itests.io.FileIT.NEW;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.jmca.junit.MpiTest;
import org.junit.jupiter.api.io.TempDir;

/** Which buffers a file takes, and what it keeps of them. */
class FileBuffersIT {
  @MpiTest
  void anyBufferServesWhereNoDataMoves(Intracomm world, @TempDir Path folder) throws Exception {
    Datatype empty = Datatype.createContiguous(0, MPI.INT);
    empty.commit();
    try (File file = new File(world, folder + "/data", NEW)) {
      for (String representation : List.of("native", "external32")) {
        file.setView(0, MPI.INT, MPI.INT, representation);
        for (Object any :
            Arrays.asList(null, new long[0], "text", IntBuffer.allocate(1).asReadOnlyBuffer())) {
          for (Datatype type : List.of(MPI.INT, empty)) {
            int n = type == empty ? 3 : 0;
            file.write(any, n, type);
            file.readAt(0, any, n, type);
            file.iReadShared(any, n, type).waitFor();
            file.iWriteAll(any, n, type).waitFor();
            file.readAll(any, n, type);
            file.writeOrderedBegin(any, n, type);
            assertThat(file.writeOrderedEnd(any).getCount(MPI.BYTE)).isZero();
          }
        }
      }
      assertThat(file.getSize()).isZero();
    }
  }

  @MpiTest(ranks = 1)
  void aTypeReachesBackFromASlice(Intracomm world, @TempDir Path folder) throws Exception {
    Datatype backwards = Datatype.createVector(3, 1, -1, MPI.INT);
    backwards.commit();
    IntBuffer own = MPI.newIntBuffer(4).put(new int[] {1, 2, 3, 4});
    try (File file = new File(world, folder + "/data", NEW)) {
      file.setView(0, MPI.INT, MPI.INT, "external32");
      file.writeAt(0, MPI.slice(own, 2), 1, backwards);
      file.iReadAt(0, MPI.slice(own, 3), 1, backwards).waitFor();
    }
    assertThat(own.clear()).isEqualTo(IntBuffer.wrap(new int[] {1, 1, 2, 3}));
  }

  @MpiTest(ranks = 1)
  void external32ConvertsOnlyTrueValues(Intracomm world, @TempDir Path folder) throws Exception {
    DoubleBuffer bigEndian = ByteBuffer.allocateDirect(8).asDoubleBuffer().put(0, 1.5);
    try (File file = new File(world, folder + "/data", NEW)) {
      file.setView(0, MPI.BYTE, MPI.BYTE, "external32");
      fails(MPI.ERR_TYPE, "byte order", () -> file.write(bigEndian, 1, MPI.DOUBLE));
      fails(MPI.ERR_TYPE, "longs", () -> file.write(new long[1], 2, MPI.INT));
      fails(MPI.ERR_TYPE, "longs", () -> file.readAll(new long[1], 2, MPI.INT));
      file.write(bigEndian, 8, MPI.BYTE);
      file.write(new double[] {2.5}, 1, MPI.LONG);
      file.write(MPI.newByteBuffer(8).putDouble(0, 3.5), 1, MPI.DOUBLE);
    }
    assertThat(ByteBuffer.wrap(Files.readAllBytes(folder.resolve("data"))).asDoubleBuffer())
        .isEqualTo(DoubleBuffer.wrap(new double[] {1.5, 2.5, 3.5}));
  }

  @MpiTest(ranks = 1)
  void nonBlockingWritesDoNotPileUp(Intracomm world, @TempDir Path folder) throws Exception {
    byte[] one = {1};
    try (File file = new File(world, folder + "/data", NEW)) {
      for (int begun = 1; begun <= 20_000; begun++) {
        file.iWriteShared(one, 1, MPI.BYTE).free();
        if (begun % 5000 == 0) {
          assertThat(begun - file.getSize()).isLessThanOrEqualTo(4097);
        }
      }
    }
  }

  @MpiTest(ranks = 1)
  void aPipeIsRefusedAndNotWaitedFor(Intracomm world, @TempDir Path folder) {
    Launch.command(Needs.program("mkfifo"), folder.resolve("pipe")).run().assertClean();
    fails(MPI.ERR_BAD_FILE, "pipe", () -> new File(world, folder + "/pipe", MPI.MODE_RDONLY));
  }
}
