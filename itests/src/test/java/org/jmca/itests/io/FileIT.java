package org.jmca.itests.io;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.File;
import mpi.FileView;
import mpi.Group;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Session;
import mpi.Status;
import mpi.Tools;
import org.jmca.junit.MpiTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What each method of a file does, with ranks that are threads of one JVM. */
class FileIT {
  static final int NEW = MPI.MODE_CREATE | MPI.MODE_RDWR;

  private Path path;

  @BeforeEach
  void name(@TempDir Path folder) {
    path = folder.resolve("data");
  }

  /** Of each {@code ranks} consecutive blocks of ints, the first. */
  static Datatype everyNth(int ints, int ranks) throws MPIException {
    Datatype block = Datatype.createContiguous(ints, MPI.INT);
    Datatype type = Datatype.createResized(block, 0, ranks * ints * Integer.BYTES);
    type.commit();
    return type;
  }

  @MpiTest
  void aNewFileTellsItsProperties(Intracomm world) throws Exception {
    try (File file = new File(world, path.toString(), NEW | MPI.MODE_DELETE_ON_CLOSE)) {
      assertThat(file.getAMode()).isEqualTo(NEW | MPI.MODE_DELETE_ON_CLOSE);
      assertThat(Group.compare(file.getGroup(), world.getGroup())).isEqualTo(MPI.IDENT);
      assertThat(file.getErrhandler()).isSameAs(MPI.ERRORS_RETURN);
      assertThat(file.getAtomicity()).isFalse();
      assertThat(file.getTypeExtent(everyNth(2, 3))).isEqualTo(6);
      assertThat(file.getView().getFileType()).isSameAs(MPI.BYTE);

      Info hints = new Info();
      hints.set("cb_buffer_size", "99999999999");
      hints.set("collective_buffering", "FALSE");
      hints.set("unknown", "1");
      file.setInfo(hints);
      assertThat(file.getInfo().get("cb_buffer_size")).isEqualTo("1048576");
      assertThat(file.getInfo().get("collective_buffering")).isEqualTo("false");
      assertThat(file.getInfo().get("unknown")).isNull();

      Datatype filetype = everyNth(1, 2);
      hints.set("cb_buffer_size", "4096");
      file.setView(12, MPI.INT, filetype, "external32", hints);
      assertThat(file.getInfo().get("cb_buffer_size")).isEqualTo("4096");
      assertThat(file.getView())
          .extracting(
              FileView::getDisp, FileView::getEType, FileView::getFileType, FileView::getDataRep)
          .containsExactly(12L, MPI.INT, filetype, "external32");
    }
    assertThat(path).doesNotExist();
  }

  @MpiTest
  void sizesChangeAndContentsStay(Intracomm world) throws Exception {
    try (File file = open(world)) {
      file.writeAtAll(0, new byte[] {1, 2, 3, 4}, 4, MPI.BYTE);
      file.preallocate(2);
      assertThat(file.getSize()).isEqualTo(4);
      file.setSize(3);
      file.preallocate(5);
      assertThat(file.getSize()).isEqualTo(5);
      file.setSize(7);
      file.sync();
    }
    assertThat(path).hasBinaryContent(new byte[] {1, 2, 3, 0, 0, 0, 0});
    world.barrier();
    if (world.getRank() == 0) {
      File.delete(path.toString());
      assertThat(path).doesNotExist();
    }
  }

  @MpiTest(ranks = 3)
  void everyFormWritesAndReadsItsOwnPlace(Intracomm world) throws Exception {
    int rank = world.getRank();
    int forms = 10;
    IntBuffer[] one = new IntBuffer[forms];
    Arrays.setAll(one, i -> MPI.newIntBuffer(1).put(0, 3 * i + rank));
    try (File file = open(world)) {
      file.setView(4L * rank, MPI.INT, everyNth(1, 3), "native");
      file.write(one[0], 1, MPI.INT);
      Request first = file.iWrite(one[1], 1, MPI.INT);
      Request second = file.iWriteAll(one[2], 1, MPI.INT);
      assertThat(file.getPosition()).isEqualTo(3);
      file.writeAll(one[3], 1, MPI.INT);
      file.writeAllBegin(one[4], 1, MPI.INT);
      assertThat(file.writeAllEnd(one[4]).getCount(MPI.INT)).isOne();
      file.writeAt(5, one[5], 1, MPI.INT);
      Request third = file.iWriteAt(6, one[6], 1, MPI.INT);
      Request fourth = file.iWriteAtAll(7, one[7], 1, MPI.INT);
      file.writeAtAll(8, one[8], 1, MPI.INT);
      file.writeAtAllBegin(9, one[9], 1, MPI.INT);
      file.writeAtAllEnd(one[9]);
      for (Status status : Request.waitAllStatus(new Request[] {first, second, third, fourth})) {
        assertThat(status.getCount(MPI.INT)).isOne();
      }

      Arrays.setAll(one, _ -> MPI.newIntBuffer(1).put(0, -1));
      file.seek(-5, MPI.SEEK_CUR);
      file.read(one[0], 1, MPI.INT);
      file.iRead(one[1], 1, MPI.INT).waitFor();
      file.iReadAll(one[2], 1, MPI.INT).waitFor();
      file.readAll(one[3], 1, MPI.INT);
      file.readAllBegin(one[4], 1, MPI.INT);
      file.readAllEnd(one[4]);
      file.readAt(5, one[5], 1, MPI.INT);
      file.iReadAt(6, one[6], 1, MPI.INT).waitFor();
      file.iReadAtAll(7, one[7], 1, MPI.INT).waitFor();
      file.readAtAll(8, one[8], 1, MPI.INT);
      file.readAtAllBegin(9, one[9], 1, MPI.INT);
      assertThat(file.readAtAllEnd(one[9]).getCount(MPI.INT)).isOne();
    }
    assertThat(Arrays.stream(one).mapToInt(b -> b.get(0)).toArray())
        .isEqualTo(IntStream.range(0, forms).map(i -> 3 * i + rank).toArray());
    assertThat(storedInts()).isEqualTo(IntStream.range(0, 3 * forms).toArray());
  }

  @MpiTest(ranks = {1, 4})
  void theSharedPointerGivesEachPlaceOnce(Intracomm world) throws Exception {
    int rank = world.getRank();
    int each = 100;
    int total = each * world.getSize();
    int[] seen = new int[total];
    try (File file = open(world)) {
      file.setView(0, MPI.INT, MPI.INT, "native");
      for (int i = each * rank; i < each * (rank + 1); i += 2) {
        Request request = file.iWriteShared(MPI.newIntBuffer(1).put(0, i), 1, MPI.INT);
        file.writeShared(new int[] {i + 1}, 1, MPI.INT);
        request.waitFor();
      }
      world.barrier();
      assertThat(file.getPositionShared()).isEqualTo(total);
      assertThat(IntStream.of(storedInts()).filter(value -> value / each == rank))
          .hasSize(each)
          .isSorted();

      file.seekShared(-total, MPI.SEEK_END);
      IntBuffer got = MPI.newIntBuffer(1);
      for (int i = 0; i < each; i++) {
        if (i % 2 == 0) {
          file.readShared(got, 1, MPI.INT);
        } else {
          file.iReadShared(got, 1, MPI.INT).waitFor();
        }
        seen[got.get(0)]++;
      }
    }
    world.allReduce(seen, total, MPI.INT, MPI.SUM);
    assertThat(seen).containsOnly(1);
  }

  @MpiTest(ranks = 3)
  void orderedCallsGoByRank(Intracomm world) throws Exception {
    byte[] own = "abc".substring(world.getRank()).getBytes(US_ASCII);
    try (File file = open(world)) {
      file.writeOrdered(own, own.length, MPI.BYTE);
      file.writeOrderedBegin(own, 1, MPI.BYTE);
      file.writeOrderedEnd(own);
      file.seekShared(-9, MPI.SEEK_CUR);
      byte[] in = new byte[own.length];
      file.readOrdered(in, in.length, MPI.BYTE);
      assertThat(in).isEqualTo(own);
      byte[] two = new byte[2];
      file.readOrderedBegin(two, 2, MPI.BYTE);
      assertThat(file.readOrderedEnd(two).getCount(MPI.BYTE)).isEqualTo(2 - world.getRank());
    }
    assertThat(path).hasContent("abcbccabc");
  }

  @MpiTest
  void aSequentialFileAppendsFromTheCurrentDisplacement(Intracomm world) throws Exception {
    if (world.getRank() == 0) {
      Files.writeString(path, "head");
    }
    int mode = MPI.MODE_WRONLY | MPI.MODE_APPEND;
    try (File file = new File(world, path.toString(), mode)) {
      assertThat(file.getPosition()).isEqualTo(4);
    }
    try (File file = new File(world, path.toString(), mode | MPI.MODE_SEQUENTIAL)) {
      file.writeOrdered(new byte[] {'-'}, 1, MPI.BYTE);
      file.setView(MPI.DISPLACEMENT_CURRENT, MPI.CHAR, MPI.CHAR, "external32");
      assertThat(file.getView().getDisp()).isEqualTo(6);
      file.writeOrdered(new char[] {(char) ('a' << 8 | '0' + world.getRank())}, 1, MPI.CHAR);
    }
    assertThat(path).hasContent("head--a0a1");
  }

  @MpiTest(ranks = 3)
  void atomicAccessesNeverMix(Intracomm world) throws Exception {
    int[] values = new int[300];
    try (File file = open(world)) {
      file.setView(0, MPI.INT, everyNth(1, 2), "native");
      file.setAtomicity(true);
      assertThat(file.getAtomicity()).isTrue();
      for (int round = 0; round < 30; round++) {
        Arrays.fill(values, 3 * round + world.getRank());
        file.writeAt(0, values, values.length, MPI.INT);
        file.readAt(0, values, values.length, MPI.INT);
        assertThat(values).containsOnly(values[0]);
      }
    }
  }

  @MpiTest
  void anIndependentAccessPassesAWaitingCollective(Intracomm world) throws Exception {
    int[] value = {7};
    try (File file = open(world)) {
      if (world.getRank() == 1) {
        world.recv(value, 1, MPI.INT, 0, 0);
      }
      Request all = file.iWriteAtAll(4L * world.getRank(), value, 1, MPI.INT);
      if (world.getRank() == 0) {
        file.iWriteAt(8, value, 1, MPI.INT).waitFor();
        assertThat(all.test()).isFalse();
        world.send(value, 1, MPI.INT, 1, 0);
      }
      all.waitFor();
    }
    assertThat(storedInts()).containsExactly(7, 7, 7);
  }

  @MpiTest(ranks = 4, mca = "io_nio_buffer_size=64k")
  void smallPiecesBecomeOneCallForEachWindow(Session session) throws Exception {
    int rank = session.world().getRank();
    int[] out = IntStream.range(0, 1 << 16).map(i -> i / 16 * 64 + rank * 16 + i % 16).toArray();
    int[] in = new int[out.length];
    try (File file = open(session.world())) {
      file.setView(64L * rank, MPI.INT, everyNth(16, 4), "native");
      file.writeAll(out, out.length, MPI.INT);
      file.readAtAll(0, in, in.length, MPI.INT);
    }
    assertThat(in).isEqualTo(out);
    assertThat(storedInts()).isEqualTo(IntStream.range(0, 1 << 18).toArray());
    assertThat(Tools.of(session).read("io_nio_writes")).isEqualTo(4);
    assertThat(Tools.of(session).read("io_nio_reads")).isEqualTo(4);
  }

  @MpiTest
  void offsetsAndViewsReachPastFourGibibytes(Intracomm world) throws Exception {
    int rank = world.getRank();
    long far = 5L << 30;
    Datatype twoPairs = Datatype.createHVector(4, 1, 8, MPI.INT);
    Datatype sparse = Datatype.createResized(twoPairs, 0, Integer.MAX_VALUE - 7);
    sparse.commit();
    int[] out = IntStream.range(0, 16).map(i -> 100 * rank + i).toArray();
    int[] in = new int[out.length];
    try (File file = open(world)) {
      file.writeAt(far + 4 * rank, new int[] {rank + 1}, 1, MPI.INT);
      file.setView(4L * rank, MPI.INT, sparse, "native");
      file.writeAll(out, out.length, MPI.INT);
      long lastTile = 3L * (Integer.MAX_VALUE - 7);
      assertThat(file.getByteOffset(12)).isEqualTo(lastTile + 4 * rank);
      assertThat(file.getSize()).isEqualTo(lastTile + 32);
      file.readAtAll(0, in, in.length, MPI.INT);
      assertThat(in).isEqualTo(out);

      file.setView(0, MPI.BYTE, MPI.BYTE, "native");
      file.seekShared(far, MPI.SEEK_SET);
      file.readOrdered(in, 1, MPI.INT);
      file.readAt(lastTile, MPI.slice(in, 1), 2, MPI.INT);
      assertThat(in).startsWith(rank + 1, 12, 112);
    }
  }

  @MpiTest(ranks = 1)
  void aLongAccessIsConvertedAndSiftedInStages(Intracomm world) throws Exception {
    long[] out = new long[100_000];
    Arrays.setAll(out, i -> i * 0x0102030405L);
    long[] in = new long[out.length + 5];
    Datatype gapped = Datatype.createHVector(3, 1001, 1004, MPI.BYTE);
    gapped.commit();
    try (File file = open(world)) {
      file.setView(1, MPI.BYTE, gapped, "external32");
      file.write(out, out.length, MPI.LONG);
      assertThat(file.readAt(0, in, in.length, MPI.LONG).getCount(MPI.LONG)).isEqualTo(out.length);
    }
    assertThat(in).isEqualTo(Arrays.copyOf(out, in.length));
    assertThat(ByteBuffer.wrap(Files.readAllBytes(path)).getLong(1 + 8 * 100)).isEqualTo(out[100]);
  }

  @MpiTest
  void aViewMayGoBackwardsOrOverlap(Intracomm world) throws Exception {
    Datatype type = Datatype.createIndexed(new int[] {1, 2, 1}, new int[] {2, 0, 1}, MPI.INT);
    type.commit();
    int[] in = new int[8];
    try (File file = open(world)) {
      file.writeAtAll(0, new int[] {0, 1, 2, 3, 4, 5}, 6, MPI.INT);
      file.setView(0, MPI.INT, type, "native");
      file.readAll(in, in.length, MPI.INT);
    }
    assertThat(in).containsExactly(2, 0, 1, 1, 5, 3, 4, 4);
  }

  @MpiTest
  void interruptsAndConfinedMemoryDoNoHarm(Intracomm world) throws Exception {
    int rank = world.getRank();
    try (File file = open(world);
        Arena arena = Arena.ofConfined()) {
      MemorySegment memory = arena.allocateFrom(ValueLayout.JAVA_INT, rank, 2 + rank);
      file.setView(4L * rank, MPI.INT, everyNth(1, 2), "native");
      Thread.currentThread().interrupt();
      file.writeAll(memory, 2, MPI.INT);
      file.write(memory, 2, MPI.INT);
      file.sync();
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(storedInts()).containsExactly(0, 1, 2, 3, 0, 1, 2, 3);
  }

  private File open(Intracomm world) throws MPIException {
    return new File(world, path.toString(), NEW);
  }

  private int[] storedInts() throws Exception {
    IntBuffer stored =
        ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.nativeOrder()).asIntBuffer();
    int[] values = new int[stored.capacity()];
    stored.get(values);
    return values;
  }
}
