package org.jmca.btl.tcp;

import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.Random;

/** A channel that hands out what it was fed in random pieces. */
final class Pipe implements ReadableByteChannel {
  private final Random random;

  private ByteBuffer input = ByteBuffer.allocate(0);
  private boolean ended;

  Pipe(Random random) {
    this.random = random;
  }

  Pipe feed(byte[] bytes) {
    input = ByteBuffer.allocate(input.remaining() + bytes.length).put(input).put(bytes).flip();
    return this;
  }

  Pipe end() {
    ended = true;
    return this;
  }

  int unread() {
    return input.remaining();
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
  public boolean isOpen() {
    return !ended;
  }

  @Override
  public void close() {
    end();
  }
}
