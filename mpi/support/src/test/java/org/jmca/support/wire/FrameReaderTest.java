package org.jmca.support.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrameReaderTest {
  private static final int LIMIT = 1024;

  private final Random random = new Random(5);

  @Test
  void aFrameSurvivesAnyPiecesAndAChangeOfReaderBetweenThem() throws IOException {
    for (int round = 0; round < 2000; round++) {
      byte[] message = new byte[random.nextInt(LIMIT + 1)];
      random.nextBytes(message);
      Pipe channel = new Pipe(random).feed(Frames.of(message).array()).feed(new byte[3]);
      FrameReader reader = new FrameReader();
      byte[] read;
      while ((read = reader.read(channel, LIMIT)) == null) {
        reader = random.nextBoolean() ? reader : new FrameReader(reader.unfinished());
      }
      assertThat(read).isEqualTo(message);
      assertThat(channel.unread()).isEqualTo(3);
    }
  }

  @Test
  void aCutFrameIsAnEndOfFile() {
    byte[] whole = Frames.of(new byte[20]).array();
    for (int length = 0; length < whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> readOne(cut)).isInstanceOf(EOFException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {LIMIT + 1, -1})
  void aFrameOverTheLimitIsRefusedByItsLengthAlone(int length) {
    assertThatThrownBy(() -> readOne(ByteBuffer.allocate(4).putInt(length).array()))
        .isInstanceOf(ProtocolException.class)
        .hasMessageContainingAll(Integer.toUnsignedString(length), "1024");
  }

  private void readOne(byte[] bytes) throws IOException {
    Pipe channel = new Pipe(random).feed(bytes).end();
    FrameReader reader = new FrameReader();
    while (reader.read(channel, LIMIT) == null) {
      Thread.onSpinWait();
    }
  }
}
