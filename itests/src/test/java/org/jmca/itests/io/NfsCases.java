package org.jmca.itests.io;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Two ranks, each with its own mount of one NFS folder, as {@code nfs-guest} makes them. The
 * arguments are a label and the kinds of mount to try.
 */
public final class NfsCases {
  private static final Path SERVED = Path.of("/run/served");
  private static final int NEW = MPI.MODE_CREATE | MPI.MODE_RDWR;

  /** No multiple of a page, so that neighbours share one. */
  private static final int BLOCK = 6000;

  private enum Form {
    AT,
    NON_BLOCKING,
    ALL,
    NON_BLOCKING_ALL,
    SPLIT,
    SHARED,
    ORDERED,
    STRIDED,
    AGGREGATED
  }

  private final Intracomm world = MPI.COMM_WORLD;
  private final int rank = world.getRank();
  private final String mounts;
  private final List<String> wrong = new ArrayList<>();

  private NfsCases(String mounts) throws MPIException {
    this.mounts = mounts;
  }

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    for (String mounts : Arrays.copyOfRange(args, 1, args.length)) {
      new NfsCases(mounts).run(args[0]);
    }
    MPI.Finalize();
  }

  private void run(String label) throws Exception {
    if (mounts.equals("lockless")) {
      withoutLocksWritersAreRefusedAndReadersSeeChanges();
    } else {
      for (Form form : Form.values()) {
        neighboursKeepTheirBytes(form, NEW);
        neighboursKeepTheirBytes(form, MPI.MODE_CREATE | MPI.MODE_WRONLY);
      }
      changesAreSeen(false);
      changesAreSeen(true);
      // A new name, as a host may still remember the file of an earlier job.
      aNameThatWasMissingIsFound(name("late-" + label));
      aFullServerFailsTheWrite();
    }
    int[] failures = {wrong.size()};
    wrong.forEach(what -> System.out.println("rank " + rank + ", " + mounts + ": " + what));
    world.allReduce(failures, 1, MPI.INT, MPI.SUM);
    if (rank == 0) {
      try (Stream<Path> files = Files.list(Path.of(name("")))) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
      }
      System.out.printf("on %s, %s %s%n", mounts, label, failures[0] == 0 ? "passed" : "failed");
    }
    world.barrier();
  }

  private void neighboursKeepTheirBytes(Form form, int mode) throws Exception {
    String name = form + "-" + mode;
    int piece = form == Form.STRIDED || form == Form.AGGREGATED ? 100 : BLOCK;
    // The mounts must be recognised with the flag set, too.
    Thread.currentThread().interrupt();
    try (File file = new File(world, name(name), mode)) {
      if (mode == NEW) {
        // Both hosts now have every page in their caches.
        file.setSize(2 * BLOCK);
        file.readAt(0, new byte[2 * BLOCK], 2 * BLOCK, MPI.BYTE);
      }
      Datatype own = Datatype.createContiguous(piece, MPI.BYTE);
      Datatype everyOther = Datatype.createResized(own, 0, 2 * piece);
      everyOther.commit();
      if (form != Form.SHARED && form != Form.ORDERED) {
        file.setView((long) rank * piece, MPI.BYTE, everyOther, "native");
      }
      write(file, form, filled(BLOCK, rank + 1));
    }
    expect(Thread.interrupted(), name + " cleared the interrupt flag");
    byte[] stored = Files.readAllBytes(SERVED.resolve(name));
    int lost = 2 * BLOCK - stored.length;
    for (int i = 0; i < stored.length; i++) {
      lost += stored[i] == i / piece % 2 + 1 ? 0 : 1;
    }
    expect(lost == 0, name + " lost " + lost + " bytes");
  }

  private void write(File file, Form form, byte[] data) throws MPIException {
    switch (form) {
      case AT, STRIDED -> file.writeAt(0, data, BLOCK, MPI.BYTE);
      case NON_BLOCKING -> file.iWrite(data, BLOCK, MPI.BYTE).waitFor();
      case ALL, AGGREGATED -> file.writeAll(data, BLOCK, MPI.BYTE);
      case NON_BLOCKING_ALL -> file.iWriteAtAll(0, data, BLOCK, MPI.BYTE).waitFor();
      case ORDERED -> file.writeOrdered(data, BLOCK, MPI.BYTE);
      case SPLIT -> {
        file.writeAllBegin(data, BLOCK, MPI.BYTE);
        file.writeAllEnd(data);
      }
      case SHARED -> {
        for (int turn = 0; turn < 2; turn++) {
          file.writeShared(data, turn == rank ? BLOCK : 0, MPI.BYTE);
          world.barrier();
        }
      }
    }
  }

  private void changesAreSeen(boolean atomic) throws Exception {
    String name = atomic ? "atomic" : "synced";
    try (File file = new File(world, name(name), NEW)) {
      file.setAtomicity(atomic);
      for (int round = 1; round <= 6; round++) {
        byte[] data = filled(round * 1000, round);
        if (round % 2 == rank) {
          file.writeAt(0, data, data.length, MPI.BYTE);
        }
        settle(file);
        if (round % 3 == 0) {
          expect(file.getSize() == data.length, name + " has an old size in round " + round);
        }
        byte[] read = new byte[data.length];
        if (round <= 3) {
          file.readAt(0, read, read.length, MPI.BYTE);
        } else {
          file.readAtAll(0, read, read.length, MPI.BYTE);
        }
        expect(Arrays.equals(read, data), name + " has old data in round " + round);
        settle(file);
      }
      file.setSize(10);
      expect(file.getSize() == 10, name + " is not seen to be cut");
      file.preallocate(BLOCK);
      file.seek(0, MPI.SEEK_END);
      expect(file.getPosition() == BLOCK, name + " is not seen to be extended");
      byte[] read = new byte[BLOCK];
      file.readAt(0, read, BLOCK, MPI.BYTE);
      expect(Arrays.equals(read, Arrays.copyOf(filled(10, 6), BLOCK)), name + " kept cut data");
    }
  }

  private void settle(File file) throws MPIException {
    if (file.getAtomicity()) {
      world.barrier();
    } else {
      file.sync();
      world.barrier();
      file.sync();
    }
  }

  private void aNameThatWasMissingIsFound(String late) throws Exception {
    expect(!Files.exists(Path.of(late)), "late exists");
    world.barrier();
    try (File file = new File(world, late, NEW)) {
      expect(file.getSize() == 0, "late is not empty");
    } catch (MPIException missing) {
      expect(false, missing.getMessage());
    }
  }

  private void aFullServerFailsTheWrite() throws Exception {
    byte[] tooMuch = new byte[20 << 20];
    try (File file = new File(world, name("full"), NEW | MPI.MODE_DELETE_ON_CLOSE)) {
      try {
        file.writeAtAll(0, tooMuch, rank * tooMuch.length, MPI.BYTE);
        expect(false, "a write beyond the server's room succeeded");
      } catch (MPIException full) {
        expect(full.getErrorClass() == MPI.ERR_NO_SPACE, full.getMessage());
      }
    } catch (MPIException again) {
      expect(again.getErrorClass() == MPI.ERR_NO_SPACE, again.getMessage());
    }
  }

  private void withoutLocksWritersAreRefusedAndReadersSeeChanges() throws Exception {
    try (File _ = new File(world, name("refused"), NEW)) {
      expect(false, "a file that cannot be locked was opened for writing");
    } catch (MPIException refused) {
      expect(refused.getMessage().contains("rpc.statd"), refused.getMessage());
    }
    try (File reader = new File(world, name("refused"), MPI.MODE_RDONLY);
        File writer = new File(world, "/run/v4/" + rank + "/refused", MPI.MODE_WRONLY)) {
      for (int round = 1; round <= 3; round++) {
        byte[] data = filled(round * 1000, round);
        writer.writeAt(0, data, rank * data.length, MPI.BYTE);
        writer.sync();
        reader.sync();
        byte[] read = new byte[data.length];
        reader.readAtAll(0, read, read.length, MPI.BYTE);
        expect(Arrays.equals(read, data), "a reader has old data in round " + round);
      }
    }
  }

  private String name(String file) {
    return "/run/" + mounts + "/" + rank + "/" + file;
  }

  private void expect(boolean holds, String otherwise) {
    if (!holds) {
      wrong.add(otherwise);
    }
  }

  private static byte[] filled(int length, int value) {
    byte[] bytes = new byte[length];
    Arrays.fill(bytes, (byte) value);
    return bytes;
  }
}
