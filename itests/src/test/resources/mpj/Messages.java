import java.io.*;
import java.nio.ByteBuffer;
import mpi.*;

/** Point-to-point calls round a ring. */
final class Messages extends MPI {
  record Point(int x) implements Serializable {}

  private final Intracomm world;
  private final int rank;
  private final int next;
  private final int previous;

  Messages(Intracomm world) {
    this.world = world;
    rank = world.Rank();
    next = (rank + 1) % 4;
    previous = (rank + 3) % 4;
  }

  void run() throws Exception {
    offsetsAndModes();
    objects();
    derivedTypes();
    requests();
    arraysInUse();
    persistent();
    packing();
    nobody();
    mistakes();
  }

  private void offsetsAndModes() {
    Buffer_attach(ByteBuffer.allocate(world.Pack_size(100_000, INT) + BSEND_OVERHEAD));
    int[] large = new int[100_000];
    large[99_999] = rank;
    world.Bsend(large, 0, large.length, INT, next, 9);
    world.Recv(large, 0, large.length, INT, previous, 9);
    Check.equal(large[99_999], previous);
    Buffer_detach();

    int[] got = new int[6];
    Request[] receives = new Request[4];
    for (int tag = 0; tag < 4; tag++) {
      receives[tag] = world.Irecv(got, tag + 1, 1, INT, ANY_SOURCE, tag);
    }
    world.Barrier();
    int[] data = {9, 10, 11, 12, 13};
    world.Send(data, 1, 1, INT, next, 0);
    world.Ssend(data, 2, 1, INT, next, 1);
    world.Rsend(data, 3, 1, INT, next, 2);
    world.Ibsend(data, 4, 1, INT, next, 3).Wait();
    Status last = Request.Waitall(receives)[3];
    Check.equal(got, Check.ints(0, 10, 11, 12, 13, 0));
    Check.equal(Check.ints(last.source, last.tag, last.count), Check.ints(previous, 3, 1));

    boolean[] flags = {false, rank == 1};
    world.Sendrecv_replace(flags, 1, 1, BOOLEAN, next, 0, previous, ANY_TAG);
    Check.equal(flags[1], rank == 2);

    // A count beyond the array is harmless while the message fits.
    char[] text = new char[3];
    Request sent = world.Issend("hi".toCharArray(), 0, 2, CHAR, next, 0);
    Check.equal(world.Recv(text, 1, 100, CHAR, previous, 0).Get_count(CHAR), 2);
    Check.equal(text, "\0hi".toCharArray());
    sent.Wait();
  }

  private void objects() {
    for (int count : new int[] {0, 1, 2, 3, 31, 32, 33, 1000, 70_001}) {
      Point[] points = new Point[count + 1];
      java.util.Arrays.setAll(points, Point::new);
      Request sent = world.Isend(points, 1, count, OBJECT, next, 1);
      Check.equal(world.Probe(ANY_SOURCE, 1).Get_count(OBJECT), count);
      Point[] got = new Point[count + 1];
      got[0] = points[0];
      Check.equal(world.Recv(got, 1, count, OBJECT, previous, 1).count, count);
      Check.equal(got, points);
      sent.Wait();
    }
    double[][] rows = {{rank}, {rank, 0.5}, null};
    world.Sendrecv(rows, 1, 1, OBJECT, next, 2, rows, 2, 1, OBJECT, previous, 2);
    Check.equal(rows, new double[][] {{rank}, {rank, 0.5}, {previous, 0.5}});

    String[] every = new String[3];
    Datatype alternate = Datatype.Vector(2, 1, 2, OBJECT);
    Request receive = world.Irecv(every, 0, 1, alternate, previous, 3);
    world.Bsend(new Object[] {"a", "b"}, 0, 2, OBJECT, next, 3);
    Check.equal(receive.Wait().Get_elements(alternate), 2);
    Check.equal(every, new String[] {"a", null, "b"});
  }

  /** The measures are those that MPJ Express gives. */
  private void derivedTypes() {
    measures(Datatype.Vector(3, 2, 4, DOUBLE), 6, 10, 0);
    measures(Datatype.Hvector(3, 2, 5, INT2), 12, 14, 0);
    measures(Datatype.Hindexed(Check.ints(1, 2), Check.ints(1, 5), INT2), 6, 8, 1);
    Datatype padded =
        Datatype.Struct(Check.ints(1, 1, 1), Check.ints(0, 2, 4), new Datatype[] {INT, INT, UB});
    measures(padded, 2, 4, 0);
    Datatype tail =
        Datatype.Indexed(Check.ints(1, 1), Check.ints(2, 0), Datatype.Contiguous(2, INT));
    tail.Commit();
    int[] got = new int[7];
    world.Sendrecv(
        Check.ints(0, 1, 2, 3, 4, 5, 6, 7), 1, 2, padded, next, 0, got, 1, 1, tail, previous, 0);
    Check.equal(got, Check.ints(0, 5, 7, 0, 0, 1, 3));
    Check.refused(
        "one element type",
        () -> Datatype.Struct(Check.ints(1, 1), Check.ints(0, 1), new Datatype[] {INT, LONG}));
  }

  private static void measures(Datatype type, int size, int extent, int lb) {
    Check.equal(
        Check.ints(type.Size(), type.Extent(), type.Lb(), type.Ub()),
        Check.ints(size, extent, lb, lb + extent));
  }

  private void requests() {
    long[] got = new long[2];
    Request[] all = {
      null,
      world.Irecv(got, 0, 1, LONG, previous, 1),
      world.Irecv(got, 1, 1, LONG, previous, 2),
      REQUEST_NULL
    };
    Check.equal(Request.Testany(all), null);
    Check.equal(Request.Testall(all), null);
    Check.equal(Request.Testsome(all).length, 0);
    Check.equal(all[1].Test(), null);
    Check.equal(world.Iprobe(previous, 2), null);
    world.Barrier();
    world.Send(new long[] {7}, 0, 1, LONG, next, 2);
    Check.equal(Request.Waitany(all).index, 2);
    Check.equal(all[2].Is_null(), true);
    all[1].Cancel();
    Status[] ended = Request.Waitsome(all);
    Check.equal(Check.ints(ended.length, ended[0].index), Check.ints(1, 1));
    Check.equal(ended[0].Test_cancelled(), true);
    Check.equal(Request.Waitany(all).index, UNDEFINED);
    Check.equal(got, new long[] {0, 7});
    world.Barrier();
  }

  /** MPJ Express reads a send's array at the start, and fills a receive's in the wait. */
  private void arraysInUse() {
    int[] data = new int[100_000];
    int last = data.length - 1;
    data[last] = rank;
    Request sent = world.Isend(data, 0, data.length, INT, next, 0);
    data[last] = -1;
    world.Barrier();
    Request receive = world.Irecv(data, 0, data.length, INT, previous, 0);
    sent.Wait();
    world.Barrier();
    Check.equal(data[last], -1);
    Check.equal(receive.Wait().count, data.length);
    Check.equal(data[last], previous);

    int[] got = new int[4];
    Request[] all = {
      world.Irecv(got, 1, 1, INT, previous, 1),
      world.Irecv(got, 2, 1, INT, previous, 2),
      world.Irecv(got, 3, 1, INT, previous, 3)
    };
    Request tooShort = world.Irecv(got, 0, 1, INT, previous, 4);
    world.Barrier();
    world.Irsend(Check.ints(1), 0, 1, INT, next, 1).Wait();
    Prequest[] kept = {
      world.Rsend_init(Check.ints(2), 0, 1, INT, next, 2),
      world.Bsend_init(Check.ints(3), 0, 1, INT, next, 3)
    };
    Prequest.Startall(kept);
    Request.Waitall(kept);
    world.Send(new int[2], 0, 2, INT, next, 4);
    Request.Waitall(all);
    Check.equal(got, Check.ints(0, 1, 2, 3));
    Check.refused("8 bytes with tag 4", tooShort::Wait);
  }

  private void persistent() {
    Object[] out = new Object[1];
    Object[] in = new Object[1];
    short[] number = new short[2];
    Prequest[] all = {
      world.Recv_init(in, 0, 1, OBJECT, previous, 0),
      world.Recv_init(number, 1, 1, SHORT, previous, 1),
      world.Send_init(out, 0, 1, OBJECT, next, 0),
      world.Ssend_init(number, 0, 1, SHORT, next, 1)
    };
    for (short round = 1; round < 4; round++) {
      out[0] = "round " + round;
      number[0] = round;
      Prequest.Startall(all);
      Check.refused("active", all[0]::Start);
      Request.Waitall(all);
      Check.equal(in, out);
      Check.equal(number[1], round);
    }
  }

  private void packing() throws mpjbuf.BufferException {
    mpjbuf.Buffer out = new mpjbuf.Buffer(mpjbuf.BufferFactory.create(16), SEND_OVERHEAD, 16);
    int position = world.Pack(new byte[] {1, 2}, 1, 1, BYTE, out, 0);
    position = world.Pack(new Object[] {new Point(rank)}, 0, 1, OBJECT, out, position);
    position = world.Pack(new double[] {0.25}, 0, 1, DOUBLE, out, position);
    out.commit();
    mpjbuf.Buffer in = new mpjbuf.Buffer(1000);
    world.Sendrecv(out, 0, position, PACKED, next, 0, in, 0, 1000, PACKED, previous, 0);
    unpack(in, previous);
    world.Bcast(out, 0, position, PACKED, 2);
    unpack(out, 2);
  }

  private void unpack(mpjbuf.Buffer in, int sender) {
    byte[] small = new byte[1];
    Point[] point = new Point[1];
    double[] real = new double[1];
    int position = world.Unpack(in, 0, small, 0, 1, BYTE);
    position = world.Unpack(in, position, point, 0, 1, OBJECT);
    int end = world.Unpack(in, position, real, 0, 1, DOUBLE);
    Check.equal(small[0] + " " + point[0].x() + " " + real[0], "2 " + sender + " 0.25");
    Check.refused("no section is left", () -> world.Unpack(in, end, real, 0, 1, DOUBLE));
  }

  /** MPJ Express gives -1 at an edge, and its Irecv refuses that and PROC_NULL. */
  private void nobody() {
    Cartcomm line = world.Create_cart(Check.ints(4), new boolean[] {false}, false);
    ShiftParms shift = line.Shift(0, 1);
    Check.equal(shift.rank_source, rank == 0 ? PROC_NULL : previous);
    Check.equal(shift.rank_dest, rank == 3 ? PROC_NULL : next);
    int[] got = {-7};
    Request receive = line.Irecv(got, 0, 1, INT, shift.rank_source, 0);
    line.Send(Check.ints(rank), 0, 1, INT, shift.rank_dest, 0);
    Check.equal(receive.Wait().source, shift.rank_source);
    Check.equal(got[0], rank == 0 ? -7 : previous);
    Check.equal(world.Recv(new Object[1], 0, 1, OBJECT, PROC_NULL, 0).Get_count(OBJECT), 0);
  }

  private void mistakes() {
    Check.refused("int[], not long[]", () -> world.Send(new long[1], 0, 1, INT, next, 0));
    Check.refused("int[], not int[][]", () -> world.Send(new int[1][1], 0, 1, INT, next, 0));
    Check.refused("array of length 3", () -> world.Isend(new int[3], 2, 2, INT, next, 0));
    Check.refused("offset -1", () -> world.Send(new int[3], -1, 1, INT, next, 0));
    Check.refused("destination 4", () -> world.Send(new int[1], 0, 1, INT, 4, 0));
    Check.refused("rank -1", () -> world.Recv(new int[1], 0, 1, INT, -1, 0));
    Check.refused(
        "serialised", () -> world.Send(new Object[] {new Object()}, 0, 1, OBJECT, next, 0));
    world.Send(new int[2], 0, 2, INT, next, 0);
    Check.refused("TRUNCATE", () -> world.Recv(new int[1], 0, 2, INT, previous, 0));
    world.Send(new Object[] {new File("f"), 1}, 0, 2, OBJECT, next, 0);
    Check.refused(
        "String[] cannot hold", () -> world.Recv(new String[2], 0, 2, OBJECT, previous, 0));
  }
}
