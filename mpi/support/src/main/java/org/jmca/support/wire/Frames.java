package org.jmca.support.wire;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;

/** Puts messages into the frames that a {@link FrameReader} gathers. */
public final class Frames {
  /** For each call, the JDK keeps a direct buffer of the size that was asked for. */
  static final int MOST_PER_CALL = 64 * 1024;

  private Frames() {}

  /** The whole frame, ready to be written. */
  public static ByteBuffer of(byte[] message) {
    return ByteBuffer.allocate(Integer.BYTES + message.length)
        .putInt(message.length)
        .put(message)
        .flip();
  }

  /** Writes a frame to a channel that blocks, or that has room for all of it. */
  public static void write(WritableByteChannel channel, byte[] message) throws IOException {
    ByteBuffer frame = of(message);
    while (frame.position() < frame.capacity()) {
      frame.limit(Math.min(frame.capacity(), frame.position() + MOST_PER_CALL));
      if (channel.write(frame) == 0) {
        throw new IOException("its socket does not take a short message");
      }
    }
  }
}
