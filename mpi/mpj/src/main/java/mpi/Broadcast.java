package mpi;

import java.lang.foreign.MemorySegment;
import org.jmca.runtime.coll.CollCall;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.request.HeapBytes;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.TypeMap;

/**
 * A broadcast of primitive data. In MPJ Express only the root's count decides how much moves, so a
 * head of fixed length goes first. Short data is part of it, and any other follows.
 *
 * <pre>
 * | length in bytes: 7 | label: 1 | data: up to 56 |
 * </pre>
 */
final class Broadcast {
  private static final int HEAD = 64;
  private static final int DATA = Long.BYTES;
  private static final long FAILED = -1;

  private final OpenCommunicator comm;
  private final int root;
  private final byte[] head = new byte[HEAD];

  Broadcast(OpenCommunicator comm, int root) {
    this.comm = comm;
    this.root = root;
  }

  void run(Slice data) {
    if (comm.view().rank() == root) {
      send(data);
    } else {
      receive(data);
    }
  }

  private void send(Slice data) {
    Object array;
    try {
      array = data.array();
    } catch (MpiError e) {
      Memory.putLong(head, 0, FAILED);
      move(head, 0, HEAD, TypeMap.BYTE);
      throw e;
    }
    TypeMap type = data.type().map;
    long bytes = data.size();
    Memory.putLong(head, 0, bytes << Byte.SIZE | Label.of(data.type().element, 0));
    if (bytes <= HEAD - DATA) {
      TypeMap.copy(array, data.byteOffset(), type, head, DATA, TypeMap.PACKED, bytes);
    }
    move(head, 0, HEAD, TypeMap.BYTE);
    if (bytes > HEAD - DATA) {
      move(array, data.byteOffset(), data.count(), type);
    }
  }

  /** A rank that cannot store the data still passes it on, and throws afterwards. */
  private void receive(Slice data) {
    move(head, 0, HEAD, TypeMap.BYTE);
    long word = Memory.getLong(head, 0);
    if (word == FAILED) {
      throw new MpiError(ErrorClass.BUFFER, "the root " + root + " of Bcast has a bad buffer");
    }
    long bytes = word >>> Byte.SIZE;
    long label = word & 0xFF;
    MemorySegment message;
    if (bytes <= HEAD - DATA) {
      message = MemorySegment.ofArray(head).asSlice(DATA, bytes);
    } else if (Label.element(label) == data.type().element && takesWhole(data, bytes)) {
      TypeMap type = data.type().map;
      move(data.room().array(), data.byteOffset(), bytes / type.size(), type);
      return;
    } else {
      message = HeapBytes.allocate(bytes);
      move(message, 0, bytes, TypeMap.BYTE);
    }
    if (bytes > 0) {
      Label.require(label, data.type(), root);
      data.room().store(message, root, "in Bcast");
    }
  }

  private static boolean takesWhole(Slice data, long bytes) {
    try {
      Slice room = data.room();
      room.array();
      return bytes <= room.size() && bytes % data.type().map.size() == 0;
    } catch (MpiError _) {
      return false;
    }
  }

  private void move(Object base, long offset, long count, TypeMap type) {
    CollCall call = comm.collectives().call(Collective.BCAST, root, false);
    (call.send().matters() ? call.send() : call.receive()).set(base, offset, count, type);
    call.run();
  }
}
