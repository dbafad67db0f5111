package mpjbuf;

/** Makes the argument of {@link Buffer#Buffer(RawBuffer, int, int)}. */
public final class BufferFactory {
  private BufferFactory() {}

  /** Does nothing: there is no pool to choose. */
  public static void init(String poolingAlgorithm) {}

  /** Does nothing: there is no pool to empty. */
  public static void shut() {}

  public static RawBuffer create(int capacity) {
    return () -> capacity;
  }

  public static void destroy(RawBuffer room) {
    room.free();
  }
}
