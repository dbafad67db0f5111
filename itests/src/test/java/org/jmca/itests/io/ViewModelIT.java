package org.jmca.itests.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.File;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;
import org.jmca.junit.MpiTest;
import org.junit.jupiter.api.io.TempDir;

/** Random views and accesses against a model that lists the place of every int. */
class ViewModelIT {
  private static final int SEEDS = 150;
  private static final int UNTOUCHED = 0x01020304;

  /** A type of ints as the model has it: where they lie, and its extent, both in ints. */
  private record Shape(Datatype type, int[] places, int extent) {
    int place(int index) {
      return index / places.length * extent + places[index % places.length];
    }
  }

  /** One rank's access. Every rank draws those of all, from the same seed. */
  private record Part(int disp, Shape view, int offset, Shape memory, int count) {
    int ints() {
      return count * memory.places.length;
    }

    int fileByte(int index) {
      return disp + Integer.BYTES * view.place(offset + index);
    }

    int[] buffer() {
      int[] buffer = new int[count * memory.extent + 1];
      Arrays.fill(buffer, UNTOUCHED);
      return buffer;
    }
  }

  @MpiTest(
      ranks = {1, 2, 5},
      timeoutSeconds = 120)
  void accessesMoveExactlyTheModelsBytes(Intracomm world, @TempDir Path folder) throws Exception {
    for (int seed = 0; seed < SEEDS; seed++) {
      try {
        trial(world, folder.resolve("data"), new Random(seed * 7919L + world.getSize()));
      } catch (AssertionError | MPIException e) {
        throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
      }
    }
  }

  private static void trial(Intracomm world, Path path, Random random) throws Exception {
    boolean external = random.nextBoolean();
    ByteOrder order = external ? ByteOrder.BIG_ENDIAN : ByteOrder.nativeOrder();
    int disp = random.nextInt(9);
    List<Part> parts = new ArrayList<>();
    for (int rank = 0; rank < world.getSize(); rank++) {
      int count = random.nextInt(6) == 0 ? 0 : random.nextInt(120);
      int own = disp + Integer.BYTES * (random.nextInt(8) == 0 ? 5000 : random.nextInt(6));
      parts.add(new Part(own, shape(random, 3), random.nextInt(20), shape(random, 2), count));
    }
    Part part = parts.get(world.getRank());
    byte[] before = new byte[random.nextInt(4000)];
    random.nextBytes(before);
    if (world.getRank() == 0) {
      Files.write(path, before);
    }

    Info hints = new Info();
    hints.set("cb_buffer_size", String.valueOf(256 + random.nextInt(2000)));
    try (File file = new File(world, path.toString(), MPI.MODE_RDWR, hints)) {
      file.setView(part.disp, MPI.INT, part.view.type, external ? "external32" : "native");
      file.setAtomicity(random.nextInt(10) == 0);
      checkRead(file, part, random.nextInt(4), ByteBuffer.wrap(before).order(order));
      world.barrier();

      // A value depends on its place alone, so ranks that overlap agree.
      int[] out = part.buffer();
      for (int i = 0; i < part.ints(); i++) {
        out[part.memory.place(i)] = valueAt(part.fileByte(i));
      }
      assertThat(write(file, part, random.nextInt(4), out).getCount(part.memory.type))
          .isEqualTo(part.count);
      world.barrier();
      ByteBuffer after = model(before, parts, order);
      assertThat(Files.readAllBytes(path)).isEqualTo(after.array());
      checkRead(file, part, random.nextInt(4), after);

      assertThat(file.getByteOffset(part.offset)).isEqualTo(part.fileByte(0));
      file.seek(0, MPI.SEEK_END);
      int beyond = 0;
      while (part.fileByte(beyond - part.offset) < after.capacity()) {
        beyond++;
      }
      assertThat(file.getPosition()).isEqualTo(beyond);
    }
  }

  private static ByteBuffer model(byte[] before, List<Part> parts, ByteOrder order) {
    int[] written =
        parts.stream().flatMapToInt(p -> IntStream.range(0, p.ints()).map(p::fileByte)).toArray();
    int end = IntStream.of(written).map(at -> at + Integer.BYTES).max().orElse(0);
    ByteBuffer file = ByteBuffer.wrap(Arrays.copyOf(before, Math.max(before.length, end)));
    file.order(order);
    IntStream.of(written).forEach(at -> file.putInt(at, valueAt(at)));
    return file;
  }

  private static void checkRead(File file, Part part, int form, ByteBuffer stored)
      throws MPIException {
    int[] expected = part.buffer();
    int[] in = part.buffer();
    Status status = read(file, part, form, in);
    int bytes = 0;
    for (int i = 0; i < part.ints(); i++) {
      int there = Math.clamp(stored.capacity() - part.fileByte(i), 0, Integer.BYTES);
      int place = part.memory.place(i);
      bytes += there;
      if (there > 0) {
        expected[place] = there == Integer.BYTES ? stored.getInt(part.fileByte(i)) : in[place];
      }
    }
    assertThat(status.getCount(MPI.BYTE)).isEqualTo(bytes);
    assertThat(in).isEqualTo(expected);
  }

  private static Status read(File file, Part part, int form, int[] in) throws MPIException {
    Datatype type = part.memory.type;
    file.seek(part.offset, MPI.SEEK_SET);
    return switch (form) {
      case 0 -> file.readAt(part.offset, in, part.count, type);
      case 1 -> file.readAtAll(part.offset, in, part.count, type);
      case 2 -> file.readAll(in, part.count, type);
      default -> file.iReadAll(in, part.count, type).waitStatus();
    };
  }

  private static Status write(File file, Part part, int form, int[] out) throws MPIException {
    Datatype type = part.memory.type;
    file.seek(part.offset, MPI.SEEK_SET);
    return switch (form) {
      case 0 -> file.write(out, part.count, type);
      case 1 -> file.writeAtAll(part.offset, out, part.count, type);
      case 2 -> file.writeAll(out, part.count, type);
      default -> file.iWriteAtAll(part.offset, out, part.count, type).waitStatus();
    };
  }

  private static int valueAt(int fileByte) {
    return (fileByte + 1) * 0x9E3779B1;
  }

  /** Blocks of a smaller shape, evenly or unevenly apart, with a gap at the end. */
  private static Shape shape(Random random, int depth) throws MPIException {
    if (depth == 0 || random.nextInt(5) == 0) {
      return new Shape(MPI.INT, new int[] {0}, 1);
    }
    Shape inner = shape(random, depth - 1);
    boolean even = random.nextBoolean();
    int[] lengths = new int[1 + random.nextInt(3)];
    int[] starts = new int[lengths.length];
    int gap = random.nextInt(3);
    IntStream.Builder places = IntStream.builder();
    int end = 0;
    for (int block = 0; block < lengths.length; block++) {
      lengths[block] = even && block > 0 ? lengths[0] : 1 + random.nextInt(2);
      starts[block] = end + (!even ? random.nextInt(3) : block > 0 ? gap : 0);
      end = starts[block] + lengths[block];
      for (int i = starts[block] * inner.places.length; i < end * inner.places.length; i++) {
        places.add(inner.place(i));
      }
    }
    Datatype blocks =
        even
            ? Datatype.createVector(lengths.length, lengths[0], lengths[0] + gap, inner.type)
            : Datatype.createIndexed(lengths, starts, inner.type);
    int extent = end * inner.extent + random.nextInt(2);
    Datatype type = Datatype.createResized(blocks, 0, extent * Integer.BYTES);
    type.commit();
    return new Shape(type, places.build().toArray(), extent);
  }
}
