package mpjbuf;

/** Makes the argument of {@link Buffer#Buffer(RawBuffer, int, int)}. */
public final class BufferFactory {
  private BufferFactory() {}

  public static RawBuffer create(int capacity) {
    return () -> capacity;
  }

  public static void destroy(RawBuffer room) {
    room.free();
  }
}
