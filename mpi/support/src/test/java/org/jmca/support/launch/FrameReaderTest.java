package org.jmca.support.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FrameReaderTest {
  private static final int LIMIT = 1024;

  private final Random random = new Random(5);

  @Test
  void aFrameSurvivesAnyPiecesAndAChangeOfReaderBetweenThem() throws IOException {
    for (int round = 0; round < 2000; round++) {
      byte[] value = randomBytes(900);
      Trickle channel =
          new Trickle(Frame.of(Frame.Kind.PUT, round, "é", value, -7).encode().array());
      FrameReader reader = new FrameReader();
      Frame frame;
      while ((frame = reader.read(channel, LIMIT)) == null) {
        reader = random.nextBoolean() ? reader : new FrameReader(reader.unfinished());
      }
      assertThat(frame.tag()).isEqualTo(round);
      assertThat(frame.text(0)).isEqualTo("é");
      assertThat(frame.bytes(1)).isEqualTo(value);
      assertThat(frame.number(2)).isEqualTo(-7);
    }
  }

  @Test
  void aCutFrameIsAnEndOfFile() {
    byte[] whole = Frame.of(Frame.Kind.GET, 1, 3, "key").encode().array();
    for (int length = 0; length < whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> readAll(cut)).isInstanceOf(EOFException.class);
    }
  }

  @Test
  void damagedAndRandomInputIsRefusedWithNoOtherException() {
    for (int round = 0; round < 20_000; round++) {
      byte[] bytes = Frame.of(Frame.Kind.GET, 1, 3, randomBytes(20)).encode().array();
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      byte[] input = random.nextInt(4) == 0 ? randomBytes(64) : bytes;
      assertThatThrownBy(() -> readAll(input))
          .isInstanceOfAny(ProtocolException.class, EOFException.class);
    }
  }

  @Test
  void aFrameOverTheLimitIsRefusedByItsLengthAlone() {
    assertThatThrownBy(() -> readAll(ByteBuffer.allocate(4).putInt(LIMIT + 1).array()))
        .isInstanceOf(ProtocolException.class)
        .hasMessageContainingAll("1025", "1024");
  }

  private void readAll(byte[] bytes) throws IOException {
    Trickle channel = new Trickle(bytes);
    FrameReader reader = new FrameReader();
    while (true) {
      Frame frame = reader.read(channel, LIMIT);
      if (frame != null) {
        frame.number(0);
        frame.text(1);
      }
    }
  }

  private byte[] randomBytes(int most) {
    byte[] bytes = new byte[random.nextInt(most)];
    random.nextBytes(bytes);
    return bytes;
  }

  /** Gives its bytes in random pieces, some of them empty. */
  private final class Trickle implements ReadableByteChannel {
    private final ByteBuffer rest;

    Trickle(byte[] bytes) {
      rest = ByteBuffer.wrap(bytes);
    }

    @Override
    public int read(ByteBuffer into) {
      if (!rest.hasRemaining()) {
        return -1;
      }
      int count = random.nextInt(Math.min(rest.remaining(), into.remaining()) + 1);
      into.put(rest.slice(rest.position(), count));
      rest.position(rest.position() + count);
      return count;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}
  }
}
