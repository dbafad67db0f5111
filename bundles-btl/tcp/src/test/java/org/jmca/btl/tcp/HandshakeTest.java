package org.jmca.btl.tcp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.jmca.btl.tcp.Handshake.Result;
import org.jmca.spi.PeerId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class HandshakeTest {
  private static final String SECRET = "0123456789abcdef";
  private static final Hello HELLO = new Hello(false, new PeerId("job-1", 3), 11, 22, "nœud");

  /** All that a caller sends to an end that chooses, and all that it gets. */
  private static final int CALLER_BYTES = 592;

  private static final int CALLED_BYTES = 49;

  private final Random random = new Random(1);

  private record Side(String word, boolean isChooser, boolean isTaking) implements Handshake.Side {
    @Override
    public byte[] secret(Hello hello) {
      return word.getBytes(UTF_8);
    }

    @Override
    public boolean chooses(Hello hello) {
      return isChooser;
    }

    @Override
    public boolean takes(Hello hello) {
      return isTaking;
    }
  }

  private final class End {
    final Pipe pipe = new Pipe(random);
    final ByteArrayOutputStream heard = new ByteArrayOutputStream();
    final Handshake handshake;
    Result result = Result.UNFINISHED;
    int damagedByte = -1;

    End(String secret, boolean chooses, boolean takes) {
      handshake = new Handshake(pipe, new Side(secret, chooses, takes));
    }

    void hear(byte[] bytes) throws IOException {
      int at = damagedByte - heard.size();
      if (at >= 0 && at < bytes.length) {
        bytes[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
      }
      heard.writeBytes(bytes);
      pipe.feed(bytes);
      while (result == Result.UNFINISHED && (pipe.unread() > 0 || !pipe.isOpen())) {
        result = handshake.advance();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"true,true,USE", "true,false,SPARE", "false,true,USE", "false,false,SPARE"})
  void bothEndsFollowTheOneThatChooses(boolean callerChooses, boolean takes, Result expected)
      throws IOException {
    End caller = new End(SECRET, callerChooses, callerChooses == takes);
    End called = new End(SECRET, !callerChooses, callerChooses != takes);
    talk(caller, called);
    assertThat(caller.result).isEqualTo(called.result).isEqualTo(expected);
    assertThat(called.handshake.hello()).isEqualTo(HELLO);
    assertThat(called.heard.toString(ISO_8859_1) + caller.heard.toString(ISO_8859_1))
        .doesNotContain(SECRET);
  }

  @Test
  void framesThatFollowAtOnceAreLeftUnread() throws IOException {
    End caller = new End(SECRET, false, true);
    End called = new End(SECRET, true, true);
    caller.handshake.call(HELLO);
    called.hear(caller.pipe.takeWritten());
    caller.hear(called.pipe.takeWritten());
    called.hear(caller.pipe.takeWritten());
    caller.hear(Arrays.copyOf(called.pipe.takeWritten(), 101));
    assertThat(caller.result).isEqualTo(Result.USE);
    assertThat(caller.pipe.unread()).isEqualTo(100);
  }

  @Test
  void anotherSecretIsRefused() {
    End called = new End("other", true, true);
    assertThatIOException()
        .isThrownBy(() -> talk(new End(SECRET, false, true), called))
        .withMessage("it does not know the job's secret");
    assertThat(called.handshake.isProven()).isFalse();
  }

  @Test
  void aRecordedCallIsRefused() throws IOException {
    End called = new End(SECRET, true, true);
    talk(new End(SECRET, false, true), called);
    assertThat(called.heard.size()).isEqualTo(CALLER_BYTES);
    assertThatIOException()
        .isThrownBy(() -> new End(SECRET, true, true).hear(called.heard.toByteArray()))
        .withMessage("it does not know the job's secret");
  }

  @Test
  void anotherWireVersionIsRefusedFromItsFirstBytes() {
    byte[] preamble = Arrays.copyOf(HELLO.encode(), Hello.PREAMBLE);
    ByteBuffer.wrap(preamble).putInt(Integer.BYTES, 7);
    assertThatIOException()
        .isThrownBy(() -> new End(SECRET, true, true).hear(preamble))
        .withMessage("its wire version is 7, not 1");
  }

  @Test
  void damageToAnyByteIsRefused() {
    for (int at = 0; at < CALLER_BYTES + CALLED_BYTES; at++) {
      End caller = new End(SECRET, false, true);
      End called = new End(SECRET, true, true);
      called.damagedByte = at;
      caller.damagedByte = at - CALLER_BYTES;
      assertThatIOException().as("byte %d", at).isThrownBy(() -> talk(caller, called));
    }
  }

  @Test
  void randomAndCutInputIsRefusedWithinTheSizeOfAHandshake() throws IOException {
    for (int round = 0; round < 2000; round++) {
      byte[] junk = new byte[random.nextInt(2 * CALLER_BYTES)];
      random.nextBytes(junk);
      int sound = Math.min(junk.length, random.nextInt(1 << random.nextInt(10)));
      System.arraycopy(HELLO.encode(), 0, junk, 0, sound);
      End end = new End(SECRET, true, true);
      if (random.nextBoolean()) {
        end.handshake.call(HELLO);
      }
      end.pipe.end();
      assertThatIOException().isThrownBy(() -> end.hear(junk));
      assertThat(end.handshake.isProven()).isFalse();
      assertThat(junk.length - end.pipe.unread()).isLessThanOrEqualTo(CALLER_BYTES);
    }
  }

  private static void talk(End caller, End called) throws IOException {
    caller.handshake.call(HELLO);
    for (int turn = 0; turn < 3; turn++) {
      called.hear(caller.pipe.takeWritten());
      caller.hear(called.pipe.takeWritten());
    }
  }
}
