package org.jmca.support.wire;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.util.Random;

/** A channel that hands out what it was fed in random pieces, and keeps what is written to it. */
public final class Pipe implements ByteChannel {
  private final Random random;
  private final ByteArrayOutputStream written = new ByteArrayOutputStream();
  private ByteBuffer input = ByteBuffer.allocate(0);
  private boolean ended;

  public Pipe(Random random) {
    this.random = random;
  }

  public Pipe feed(byte[] bytes) {
    input = ByteBuffer.allocate(input.remaining() + bytes.length).put(input).put(bytes).flip();
    return this;
  }

  public Pipe end() {
    ended = true;
    return this;
  }

  public int unread() {
    return input.remaining();
  }

  public byte[] takeWritten() {
    byte[] bytes = written.toByteArray();
    written.reset();
    return bytes;
  }

  @Override
  public int read(ByteBuffer to) {
    if (!input.hasRemaining()) {
      return ended ? -1 : 0;
    }
    int piece = random.nextInt(1 << random.nextInt(1, 18));
    int length = Math.min(piece, Math.min(to.remaining(), input.remaining()));
    to.put(input.slice(input.position(), length));
    input.position(input.position() + length);
    return length;
  }

  @Override
  public int write(ByteBuffer from) {
    byte[] bytes = new byte[from.remaining()];
    from.get(bytes);
    written.writeBytes(bytes);
    return bytes.length;
  }

  @Override
  public boolean isOpen() {
    return !ended;
  }

  @Override
  public void close() {
    end();
  }
}
