package mpjbuf;

/** The room that a {@link Buffer} starts with. */
public interface RawBuffer {
  int getCapacity();

  /** Does nothing: the garbage collector frees it. */
  default void free() {}
}
