import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/**
 * Fortran's coarrays on one dynamic window, in the manner of OpenCoarrays, and a program that uses
 * them. Images count from 1.
 *
 * <p>Run it with {@code jmca run -n 4 examples/Coarrays.java}.
 */
public class Coarrays {
  private static final int CELLS = 8;
  private static final int VISITS = 25;

  /** One image's runtime. Its window stays in one epoch, and each remote access is flushed. */
  static final class Image implements AutoCloseable {
    private final Intracomm images = MPI.COMM_WORLD.dup();
    private final Win heap = new Win(MPI.INFO_NULL, images);
    private final Set<Coarray> allocated = new LinkedHashSet<>();
    private final Coarray turnstile;

    Image() throws MPIException {
      heap.setName("coarrays");
      heap.lockAll(MPI.MODE_NOCHECK);
      turnstile = allocate(2);
    }

    int thisImage() throws MPIException {
      return images.getRank() + 1;
    }

    int numImages() throws MPIException {
      return images.getSize();
    }

    /** Collective. */
    Coarray allocate(int length) throws MPIException {
      Coarray coarray = new Coarray(heap, new long[length], new long[numImages()]);
      coarray.addresses[thisImage() - 1] = heap.attach(coarray.local);
      images.allGather(coarray.addresses, 1, MPI.LONG);
      allocated.add(coarray);
      return coarray;
    }

    /** Collective. What is detached is the memory that was attached, not the record of it. */
    void deallocate(Coarray coarray) throws MPIException {
      syncAll();
      heap.detach(coarray.local);
      allocated.remove(coarray);
    }

    /** Collective: what any image did before it, every image sees after it. */
    void syncAll() throws MPIException {
      heap.sync();
      images.barrier();
      heap.sync();
    }

    /** Runs a block on one image at a time, in the order of tickets drawn on image 1. */
    void critical(Block block) throws MPIException {
      long ticket = turnstile.fetchAndAdd(1, 0, 1);
      while (turnstile.fetchAndAdd(1, 1, 0) != ticket) {
        Thread.onSpinWait();
      }
      try {
        block.run();
      } finally {
        turnstile.fetchAndAdd(1, 1, 1);
      }
    }

    /** Collective: the sum of every image's value. */
    long coSum(long value) throws MPIException {
      long[] sum = {value};
      images.allReduce(sum, 1, MPI.LONG, MPI.SUM);
      return sum[0];
    }

    /** Collective: deallocates what is left, and ends the runtime. */
    @Override
    public void close() throws MPIException {
      for (Coarray coarray : allocated.toArray(Coarray[]::new)) {
        deallocate(coarray);
      }
      heap.unlockAll();
      heap.free();
      images.free();
    }
  }

  interface Block {
    void run() throws MPIException;
  }

  /** An array of longs on each image, and the address of each. */
  record Coarray(Win heap, long[] local, long[] addresses) {
    /** {@code a(index)[image]} */
    long get(int image, int index) throws MPIException {
      long[] value = new long[1];
      heap.get(value, 1, MPI.LONG, image - 1, address(image, index), 1, MPI.LONG);
      heap.flush(image - 1);
      return value[0];
    }

    /** {@code a(index:)[image] = values} */
    void put(int image, int index, long... values) throws MPIException {
      int count = values.length;
      heap.put(values, count, MPI.LONG, image - 1, address(image, index), count, MPI.LONG);
      heap.flush(image - 1);
    }

    long fetchAndAdd(int image, int index, long amount) throws MPIException {
      long[] former = new long[1];
      heap.fetchAndOp(
          new long[] {amount}, former, MPI.LONG, image - 1, address(image, index), MPI.SUM);
      heap.flush(image - 1);
      return former[0];
    }

    private long address(int image, int index) {
      return addresses[image - 1] + (long) index * Long.BYTES;
    }
  }

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    try (Image image = new Image()) {
      int me = image.thisImage();
      int right = me % image.numImages() + 1;

      // Each image fills its right neighbour's cells, and then reads the last one back.
      Coarray cells = image.allocate(CELLS);
      long[] values = new long[CELLS];
      Arrays.setAll(values, i -> 100L * me + i);
      cells.put(right, 0, values);
      image.syncAll();
      long firsts = image.coSum(cells.local()[0]);
      long lasts = image.coSum(cells.get(right, CELLS - 1));
      image.deallocate(cells);

      // A read and a write that would lose updates outside a critical section.
      Coarray visits = image.allocate(1);
      for (int visit = 0; visit < VISITS; visit++) {
        image.critical(() -> visits.put(1, 0, visits.get(1, 0) + 1));
      }
      image.syncAll();

      if (me == 1) {
        System.out.println("images: " + image.numImages());
        System.out.println("sum of first cells: " + firsts);
        System.out.println("sum of last cells: " + lasts);
        System.out.println("visits: " + visits.local()[0]);
      }
    }
    MPI.Finalize();
  }
}
