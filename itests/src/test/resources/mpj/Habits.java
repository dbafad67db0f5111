import java.util.Arrays;
import mpi.*;

/** What programs rely on, and the differential test cannot show. */
final class Habits extends MPI {
  private final Intracomm world;
  private final int rank;
  private final int next;
  private final int previous;

  Habits(Intracomm world) {
    this.world = world;
    rank = world.Rank();
    next = (rank + 1) % 4;
    previous = (rank + 3) % 4;
  }

  void run() {
    longRequests();
    freedReceives();
    bufferedWithoutABuffer();
    tagsThatTravelAlike();
    wholeBlocks();
    boundsWithoutData();
  }

  private void longRequests() {
    if (rank < 2) {
      long[] data = new long[(8 << 20) + 1];
      int last = data.length - 1;
      data[last] = rank + 1;
      Request request =
          rank == 0
              ? world.Isend(data, 0, data.length, LONG, 1, 0)
              : world.Irecv(data, 0, data.length, LONG, 0, 0);
      data[last] = -1;
      if (rank == 0) {
        request.Wait();
      }
      world.Sendrecv_replace(new int[1], 0, 1, INT, 1 - rank, 1, 1 - rank, 1);
      Check.equal(data[last], -1L);
      request.Wait();
      Check.equal(data[last], rank == 0 ? -1L : 1L);
    }
  }

  private void freedReceives() {
    int[] number = {-1};
    String[] name = new String[1];
    free(world.Irecv(number, 0, 1, INT, previous, 2));
    free(world.Irecv(name, 0, 1, OBJECT, previous, 2));
    free(world.Isend(Check.ints(rank), 0, 1, INT, next, 2));
    world.Send(new String[] {"rank " + rank}, 0, 1, OBJECT, next, 2);
    world.Send(new int[0], 0, 0, INT, next, 2);
    world.Recv(new int[0], 0, 0, INT, previous, 2);
    Check.equal(number[0] + name[0], previous + "rank " + previous);

    Request tooShort = world.Irecv(number, 0, 1, INT, rank, 3);
    world.Send(new int[2], 0, 2, INT, rank, 3);
    world.Sendrecv_replace(number, 0, 1, INT, rank, 3, rank, 3);
    Check.refused("freed receive", () -> free(tooShort));
  }

  /** These sources also compile against MPJ Express, which lacks the method. */
  private static void free(Request request) {
    try {
      Request.class.getMethod("Free").invoke(request);
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof MPIException refusal ? refusal : new IllegalStateException(e);
    }
  }

  private void bufferedWithoutABuffer() {
    int[] data = new int[200_000];
    for (int i = 0; i < 3; i++) {
      Arrays.fill(data, i);
      world.Bsend(data, 0, data.length, INT, next, 4);
    }
    for (int i = 0; i < 3; i++) {
      world.Recv(data, 0, data.length, INT, previous, 4);
      Check.equal(data[data.length - 1], i);
    }
    Buffer_detach();
  }

  private void tagsThatTravelAlike() {
    int twin = 0x4A5C3694;
    world.Send(new int[1], 0, 1, INT, rank, twin);
    Check.refused("travel as one", () -> world.Probe(rank, -1));
    Check.equal(world.Recv(new int[1], 0, 1, INT, rank, ANY_TAG).tag, twin);
  }

  /** Reduce_scatter gives a function one rank's block, and may write to the array that it reads. */
  private void wholeBlocks() {
    int[] counts = {30_000, 0, 1, 20_000};
    User_function length =
        new User_function() {
          @Override
          public void Call(Object in, int inAt, Object inOut, int at, int count, Datatype type) {
            Arrays.setAll(
                (int[]) inOut, i -> i == 0 ? count : ((int[]) in)[i] + ((int[]) inOut)[i]);
          }
        };
    int[] data = new int[50_001];
    Arrays.fill(data, 1);
    world.Reduce_scatter(data, 0, data, 20_000, counts, INT, new Op(length, true));
    int[] expected = new int[counts[rank]];
    Arrays.setAll(expected, i -> i == 0 ? expected.length : 4);
    Check.equal(Arrays.copyOfRange(data, 20_000, 20_000 + counts[rank]), expected);
  }

  private void boundsWithoutData() {
    Datatype frame = Datatype.Struct(Check.ints(1, 1), Check.ints(-1, 4), new Datatype[] {LB, UB});
    Datatype framed =
        Datatype.Struct(Check.ints(1, 1), Check.ints(0, 1), new Datatype[] {frame, DOUBLE});
    Check.equal(Check.ints(frame.Size(), frame.Extent()), Check.ints(0, 5));
    Check.equal(Check.ints(framed.Size(), framed.Lb(), framed.Ub()), Check.ints(1, -1, 4));
    Datatype nothing = Datatype.Struct(new int[0], new int[0], new Datatype[0]);
    world.Sendrecv_replace(new int[1], 0, 1, nothing, next, 5, previous, 5);
    world.Bcast(new int[1], 0, 1, nothing, 0);
  }
}
