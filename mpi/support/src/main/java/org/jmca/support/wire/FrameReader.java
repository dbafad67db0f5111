package org.jmca.support.wire;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gathers frames from a channel, however their bytes arrive. A frame is a message after its length
 * of 4 bytes. It never reads past one.
 */
public final class FrameReader {
  /** The frame so far: first with room for its length alone, then for all of it. */
  private ByteBuffer partial;

  public FrameReader() {
    this(new byte[0]);
  }

  /** Goes on where another reader stopped, given its {@link #unfinished} bytes. */
  public FrameReader(byte[] unfinished) {
    partial = ByteBuffer.allocate(Math.max(Integer.BYTES, unfinished.length)).put(unfinished);
  }

  /**
   * The next message, or null if the channel has no more bytes for now.
   *
   * @throws EOFException if the other end has closed the channel
   * @throws ProtocolException if the frame is longer than the limit
   */
  public byte @Nullable [] read(ReadableByteChannel channel, int limit) throws IOException {
    if (!fill(channel)) {
      return null;
    }
    int length = partial.getInt(0);
    if (length < 0 || length > limit) {
      throw new ProtocolException(
          "a frame of " + Integer.toUnsignedString(length) + " bytes; the limit is " + limit);
    }
    if (partial.capacity() < Integer.BYTES + length) {
      partial = ByteBuffer.allocate(Integer.BYTES + length).put(partial.flip());
      if (!fill(channel)) {
        return null;
      }
    }
    byte[] message = Arrays.copyOfRange(partial.array(), Integer.BYTES, partial.capacity());
    partial = ByteBuffer.allocate(Integer.BYTES);
    return message;
  }

  /** The bytes read of a frame that is not yet whole. */
  public byte[] unfinished() {
    return Arrays.copyOf(partial.array(), partial.position());
  }

  private boolean fill(ReadableByteChannel channel) throws IOException {
    while (partial.position() < partial.capacity()) {
      int count =
          channel.read(
              partial.limit(
                  Math.min(partial.capacity(), partial.position() + Frames.MOST_PER_CALL)));
      if (count < 0) {
        throw new EOFException("the connection was closed");
      }
      if (count == 0) {
        return false;
      }
    }
    return true;
  }
}
