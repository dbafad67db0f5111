import java.util.*;
import mpi.*;
import mpjbuf.Buffer;
import mpjbuf.BufferException;
import mpjbuf.BufferFactory;
import mpjbuf.Type;

/** Pack, Unpack, and the sections of mpjbuf. */
final class Packing {
  private static final int ROOM = 4096;

  private final Trial t;
  private final Intracomm world;

  Packing(Trial trial) {
    t = trial;
    world = trial.world;
  }

  void run() throws BufferException {
    for (int i = 0; i < 8; i++) {
      packed();
    }
    sections();
    arraysAndBuffers();
  }

  private static Buffer buffer() {
    return new Buffer(BufferFactory.create(ROOM), MPI.SEND_OVERHEAD, ROOM);
  }

  private Buffer passOn(Buffer out, int count) {
    Buffer in = buffer();
    Request sent = world.Isend(out, 0, count, MPI.PACKED, t.next, 1);
    Status status = world.Recv(in, 0, ROOM, MPI.PACKED, t.previous, 1);
    sent.Wait();
    t.see("packed message", status.source, status.tag, in.getSize(), in.isWritable());
    BufferFactory.destroy(out.getStaticBuffer());
    return in;
  }

  /** MPJ Express can read only one section of objects from a buffer. */
  private void packed() {
    List<Trial.Kind> kinds = new ArrayList<>(t.kinds);
    Collections.shuffle(kinds, t.shared);
    int[] counts = kinds.stream().mapToInt(_ -> 1 + t.upTo(9)).toArray();
    Buffer out = buffer();
    world.Pack(new long[3], 0, 3, MPI.LONG, out, 0);
    int position = t.upTo(1) * out.getSize();
    boolean kept = position > 0;
    for (int i = 0; i < counts.length; i++) {
      Datatype type = kinds.get(i).type();
      position = world.Pack(t.data(kinds.get(i), counts[i] + 1), 1, counts[i], type, out, position);
      t.see("Pack", position, world.Pack_size(counts[i], type), out.getCapacity());
    }
    Buffer in = passOn(out, position);
    position = kept ? world.Unpack(in, 0, new long[3], 0, 3, MPI.LONG) : 0;
    for (int i = 0; i < counts.length; i++) {
      Object data = t.data(kinds.get(i), counts[i] + 3);
      // Unpack in MPJ Express takes the position for the buffer's size, so it must be generous.
      int room = counts[i] + t.upTo(1);
      position = world.Unpack(in, position + 8, data, 2, room, kinds.get(i).type());
      t.see("Unpack", position, data);
    }
  }

  private void sections() throws BufferException {
    int[] shape = {2, 3, 1, 4};
    int[] indexes = {9, 5, 0, 3};
    Buffer out = buffer();
    out.putSectionHeader(Type.INT);
    out.write((int[]) t.data(t.ints, 5), 1, 3);
    out.gather((int[]) t.data(t.ints, 6), 3, 1, indexes);
    out.strGather((int[]) t.data(t.ints, 12), 1, 2, 0, 2, shape);
    t.see("written", out.getSectionSize(), out.getSize(), out.isWritable());
    out.putSectionHeader(Type.BOOLEAN);
    out.write(new boolean[] {true, t.rank == 1, false}, 0, 3);
    out.putSectionHeader(Type.OBJECT);
    out.write(new String[] {"a", "rank " + t.rank}, 0, 2);
    out.commit();
    Buffer in = passOn(out, 1);
    int[] ints = new int[14];
    t.see("section", in.getSectionHeader().getCode(), in.getSectionSize());
    in.strScatter(ints, 2, 2, 0, 2, shape);
    t.see("patch", ints, in.getRemaining());
    in.scatter(ints, 4, 0, indexes);
    in.read(ints, 12, 2);
    t.see("ints", ints, in.getSectionHeader() == Type.BOOLEAN);
    try {
      in.read(ints, 0, 1);
    } catch (BufferException wrongType) {
      t.see("wrong type");
    }
    boolean[] flags = new boolean[3];
    in.read(flags, 0, 3);
    String[] names = new String[2];
    in.getSectionHeader();
    in.read(names, 0, 2);
    t.see("rest", flags, names);
    in.clear();
    t.see("cleared", in.getSize(), in.isWritable());
  }

  /** Any message is a section, so either side may use an array. */
  private void arraysAndBuffers() {
    int[] data = (int[]) t.data(t.ints, 6);
    Buffer out = buffer();
    int size = world.Pack(data, 0, 2, Datatype.Contiguous(2, MPI.INT), out, 0);
    Request sent = world.Isend(out, 0, size, MPI.PACKED, t.next, 2);
    t.see("into an array", world.Recv(data, 1, 5, MPI.INT, t.previous, 2), data);
    sent.Wait();
    Buffer in = buffer();
    sent = world.Isend(data, 0, 3, MPI.INT, t.next, 3);
    world.Recv(in, 0, ROOM, MPI.PACKED, t.previous, 3);
    t.see("from an array", world.Unpack(in, 0, data, 3, 3, MPI.INT), data);
    sent.Wait();
  }
}
