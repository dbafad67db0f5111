import java.nio.ByteBuffer;
import java.util.Arrays;
import mpi.*;

/** Sends in every mode round a ring, with probes, statuses and derived types. */
final class Messaging {
  private static final int[] TAGS = {0, 7, -1, -77, Integer.MAX_VALUE, Integer.MIN_VALUE};

  private final Trial t;
  private final Intracomm world;

  Messaging(Trial trial) {
    t = trial;
    world = trial.world;
  }

  void run() {
    for (int i = 0; i < 24; i++) {
      modes(i % 8);
      probes();
      exchanges();
      derivedTypes();
    }
    buffered();
    mistakes();
    emptyTypes();
  }

  private void modes(int mode) {
    Trial.Kind kind = t.kind();
    Datatype type = kind.type();
    int count = t.count(kind);
    int from = t.upTo(3);
    int to = t.upTo(3);
    int tag = TAGS[t.upTo(TAGS.length - 1)];
    Object out = t.data(kind, from + count);
    Object in = t.data(kind, to + count + t.upTo(2));
    int source = t.upTo(1) == 0 ? MPI.ANY_SOURCE : t.previous;
    Request receive =
        world.Irecv(in, to, count + t.upTo(50), type, source, t.upTo(1) == 0 ? MPI.ANY_TAG : tag);
    MPI.Buffer_attach(ByteBuffer.allocate(world.Pack_size(count, type) + MPI.BSEND_OVERHEAD));
    world.Barrier();
    switch (mode) {
      case 0 -> world.Send(out, from, count, type, t.next, tag);
      case 1 -> world.Ssend(out, from, count, type, t.next, tag);
      case 2 -> world.Rsend(out, from, count, type, t.next, tag);
      case 3 -> world.Bsend(out, from, count, type, t.next, tag);
      case 4 -> t.see("sent", world.Isend(out, from, count, type, t.next, tag).Wait().tag);
      case 5 -> world.Issend(out, from, count, type, t.next, tag).Wait();
      case 6 -> world.Irsend(out, from, count, type, t.next, tag).Wait();
      default -> world.Ibsend(out, from, count, type, t.next, tag).Wait();
    }
    world.Barrier();
    t.see("before the wait", in);
    Status status = receive.Wait();
    t.see("mode " + mode, in, status, status.Get_count(type), status.Get_elements(type));
    MPI.Buffer_detach();
  }

  private void probes() {
    Trial.Kind kind = t.kind();
    int count = t.count(kind) + t.rank;
    int tag = TAGS[t.upTo(TAGS.length - 1)];
    Object out = t.data(kind, count);
    Request sent = world.Isend(out, 0, count, kind.type(), t.next, tag);
    System.arraycopy(t.data(kind, count), 0, out, 0, count);
    Status found = world.Probe(t.previous, t.upTo(1) == 0 ? MPI.ANY_TAG : tag);
    Status again;
    do {
      again = world.Iprobe(t.previous, tag); // MPJ Express looks without a lock, and may miss it.
    } while (again == null);
    t.see("probe", found, found.type.getCode(), again);
    t.see("counts", found.Get_count(kind.type()), found.Get_count(t.kind().type()), found);
    t.see("no such tag", world.Iprobe(MPI.ANY_SOURCE, 12345));
    Object in = t.data(kind, found.count);
    t.see("probed", world.Recv(in, 0, found.numEls, kind.type(), found.source, found.tag), in);
    sent.Wait();
  }

  private void exchanges() {
    Trial.Kind kind = t.kind();
    Datatype type = kind.type();
    int count = t.count(kind);
    Object data = t.data(kind, 2 * count + 3);
    int to = t.upTo(count + 3);
    Status status =
        world.Sendrecv(data, 1, count, type, t.next, 1, data, to, count, type, t.previous, 1);
    t.see("Sendrecv", status, data);
    t.see("replace", world.Sendrecv_replace(data, 2, count, type, t.previous, 2, t.next, 2), data);
  }

  private void derivedTypes() {
    Trial.Kind kind = t.kinds.get(t.upTo(7));
    Datatype old = t.upTo(2) == 0 ? Datatype.Contiguous(2, kind.type()) : kind.type();
    int[] lengths = {2, 1 + t.upTo(1), t.upTo(2)};
    int[] places = {t.upTo(1), 12 + t.upTo(1), 6};
    int form = t.upTo(5);
    Datatype type =
        switch (form) {
          case 0 -> Datatype.Contiguous(1 + t.upTo(3), old);
          case 1 -> Datatype.Vector(1 + t.upTo(3), 1 + t.upTo(1), 2 + t.upTo(2), old);
          case 2 -> Datatype.Hvector(1 + t.upTo(3), 1 + t.upTo(1), 4 + t.upTo(2), old);
          case 3 -> Datatype.Indexed(lengths, places, old);
          case 4 -> Datatype.Hindexed(lengths, places, old);
          default ->
              Datatype.Struct(
                  new int[] {2, 1, 1},
                  new int[] {0, 3 + t.upTo(2), 7 + t.upTo(2)},
                  new Datatype[] {kind.type(), kind.type(), kind.type()});
        };
    type.Commit();
    t.see("measures", type.Size(), type.Extent(), type.Lb(), type.Ub(), type.getType());
    int count = 2 + t.upTo(2);
    int elements = count * type.Size();
    Object spread = t.data(kind, 3 + type.Lb() + count * type.Extent());
    t.see(
        "alike", world.Sendrecv_replace(spread, 2, count, type, t.next, 3, t.previous, 3), spread);
    if (form == 1 || form == 2) {
      return; // MPJ Express packs a vector out of order, which only the same type undoes.
    }
    Object flat = t.data(kind, elements);
    Status status =
        world.Sendrecv(
            spread, 1, count, type, t.next, 3, flat, 0, elements, kind.type(), t.previous, 3);
    t.see("gathered", status, flat);
    int fewer = elements - t.upTo(1) * type.Size();
    status =
        world.Sendrecv(
            flat, 0, fewer, kind.type(), t.next, 4, spread, 2, count, type, t.previous, 4);
    t.see("spread", status, status.Get_count(type), status.Get_elements(type), spread);
  }

  /** Room for one message serves any number of them, and a second buffer replaces the first. */
  private void buffered() {
    int[] data = new int[30_000];
    MPI.Buffer_attach(ByteBuffer.allocate(8));
    MPI.Buffer_attach(ByteBuffer.allocate(world.Pack_size(data.length, MPI.INT)));
    for (int i = 0; i < 5; i++) {
      if (t.rank == 0) {
        Arrays.fill(data, i);
        world.Bsend(data, 0, data.length, MPI.INT, 1, 5);
      } else if (t.rank == 1) {
        t.see("buffered", world.Recv(data, 0, data.length, MPI.INT, 0, 5), data);
      }
    }
    MPI.Buffer_detach();
    MPI.Buffer_detach();
  }

  private void mistakes() {
    Request sent = world.Isend(new int[4], 0, 4, MPI.INT, t.next, 6);
    t.see("type", t.throwsIn(() -> world.Recv(new double[4], 0, 4, MPI.DOUBLE, t.previous, 6)));
    sent.Wait();
    sent = world.Isend(new int[4], 0, 4, MPI.INT, t.next, 6);
    Request receive = world.Irecv(new float[4], 0, 4, MPI.FLOAT, t.previous, 6);
    t.see("type in a wait", t.throwsIn(receive::Wait));
    sent.Wait();
    t.see("overrun", t.throwsIn(() -> world.Send(new int[2], 1, 2, MPI.INT, t.next, 0)));
    t.see("array", t.throwsIn(() -> world.Send(new long[2], 0, 2, MPI.INT, t.next, 0)));
    t.see("rank", t.throwsIn(() -> world.Send(new int[2], 0, 2, MPI.INT, t.size, 0)));
  }

  private void emptyTypes() {
    Datatype nothing = Datatype.Struct(new int[0], new int[0], new Datatype[0]);
    t.see("no blocks", nothing.Size(), nothing.Extent(), nothing.getType());
    Datatype part =
        Datatype.Struct(new int[] {1, 2}, new int[] {9, 0}, new Datatype[] {nothing, MPI.LONG});
    t.see("as a block", part.Size(), part.Extent(), part.getType());
    Datatype padded =
        Datatype.Struct(new int[] {1, 1}, new int[] {0, 5}, new Datatype[] {MPI.INT, MPI.UB});
    t.see("padded", padded.Size(), padded.Extent(), padded.Ub());
    Datatype none = Datatype.Contiguous(0, MPI.INT);
    int[] data = {1};
    t.see("no data", world.Sendrecv_replace(data, 0, 3, none, t.next, 7, t.previous, 7), data);
  }
}
