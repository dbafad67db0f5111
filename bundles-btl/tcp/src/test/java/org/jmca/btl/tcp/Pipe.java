package org.jmca.btl.tcp;

import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.Random;

/** A channel that hands out its bytes in random pieces. */
final class Pipe implements ReadableByteChannel {
  private final Random random;

  private final ByteBuffer input;

  Pipe(Random random, byte[] bytes) {
    this.random = random;
    input = ByteBuffer.wrap(bytes);
  }

  @Override
  public int read(ByteBuffer to) {
    if (!input.hasRemaining()) {
      return -1;
    }
    int piece = random.nextInt(1 << random.nextInt(1, 18));
    int length = Math.min(piece, Math.min(to.remaining(), input.remaining()));
    to.put(input.slice(input.position(), length));
    input.position(input.position() + length);
    return length;
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public void close() {}
}
