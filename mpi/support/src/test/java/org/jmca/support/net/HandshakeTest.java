package org.jmca.support.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.jmca.support.wire.Frames;
import org.jmca.support.wire.Pipe;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
class HandshakeTest {
  private static final String SECRET = "0123456789abcdef";
  private static final String UNPROVEN = "it does not know the job's secret";
  private static final Protocol PROTOCOL = new Protocol("test/1", Protocol.Proof.CHALLENGE);
  private static final byte[] HELLO = "nœud 3".getBytes(UTF_8);

  private final Random random = new Random(1);

  private final class End {
    final Pipe pipe = new Pipe(random);
    final ByteArrayOutputStream heard = new ByteArrayOutputStream();
    final Handshake handshake;
    boolean proven;
    int damagedByte = -1;

    End(boolean calls, Protocol protocol, String secret) throws IOException {
      byte[] known = secret.getBytes(UTF_8);
      handshake =
          calls
              ? Handshake.call(pipe, protocol, HELLO, known, false)
              : Handshake.answer(pipe, protocol, _ -> known);
    }

    void hear(byte[] bytes) throws IOException {
      int at = damagedByte - heard.size();
      if (at >= 0 && at < bytes.length) {
        bytes[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
      }
      heard.writeBytes(bytes);
      pipe.feed(bytes);
      while (!proven && (pipe.unread() > 0 || !pipe.isOpen())) {
        proven = handshake.advance();
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void itEndsProvenAndReadsNothingThatFollows(Protocol.Proof proof) throws IOException {
    Protocol protocol = new Protocol("test/1", proof);
    End caller = new End(true, protocol, SECRET);
    End called = new End(false, protocol, SECRET);
    called.hear(caller.pipe.takeWritten());
    byte[] answer = called.pipe.takeWritten();
    caller.hear(Arrays.copyOf(answer, answer.length + 100));
    called.hear(caller.pipe.takeWritten());
    assertThat(List.of(caller.proven, called.proven)).containsOnly(true);
    assertThat(called.handshake.hello()).isEqualTo(HELLO);
    assertThat(caller.pipe.unread()).isEqualTo(100);
  }

  @Test
  void theSecretOfAChallengeNeverTravels() throws IOException {
    End caller = caller();
    End called = called();
    talk(caller, called);
    assertThat(called.heard.toString(ISO_8859_1) + caller.heard.toString(ISO_8859_1))
        .doesNotContain(SECRET);
  }

  @ParameterizedTest
  @EnumSource
  void anotherSecretIsRefused(Protocol.Proof proof) throws IOException {
    Protocol protocol = new Protocol("test/1", proof);
    End called = new End(false, protocol, "other");
    assertThatIOException()
        .isThrownBy(() -> talk(new End(true, protocol, SECRET), called))
        .withMessage(UNPROVEN);
    assertThat(called.proven).isFalse();
  }

  @Test
  void neitherARecordedCallNorTheCalledEndsOwnProofIsTaken() throws IOException {
    End recorded = called();
    talk(caller(), recorded);
    assertThatIOException()
        .isThrownBy(() -> called().hear(recorded.heard.toByteArray()))
        .withMessage(UNPROVEN);

    End mirrored = called();
    mirrored.hear(caller().pipe.takeWritten());
    byte[] answer = mirrored.pipe.takeWritten();
    byte[] itsProof = Arrays.copyOfRange(answer, answer.length - 32, answer.length);
    assertThatIOException()
        .isThrownBy(() -> mirrored.hear(Frames.of(itsProof).array()))
        .withMessage(UNPROVEN);
  }

  @Test
  void aCallerOfAnotherVersionIsToldSo() throws IOException {
    End caller = new End(true, new Protocol("test/7", PROTOCOL.proof()), SECRET);
    End called = called();
    assertThatIOException().isThrownBy(() -> called.hear(caller.pipe.takeWritten()));
    assertThatIOException()
        .isThrownBy(() -> caller.hear(called.pipe.takeWritten()))
        .withMessage("it speaks test/1, not test/7");
  }

  @Test
  void damageToAnyByteIsRefused() throws IOException {
    End soundCaller = caller();
    End soundCalled = called();
    talk(soundCaller, soundCalled);
    int callerBytes = soundCalled.heard.size();
    for (int at = 0; at < callerBytes + soundCaller.heard.size(); at++) {
      End caller = caller();
      End called = called();
      called.damagedByte = at;
      caller.damagedByte = at - callerBytes;
      assertThatIOException()
          .as("byte %d", at)
          .isThrownBy(
              () -> {
                talk(caller, called);
                called.pipe.end();
                called.hear(new byte[0]);
              });
    }
  }

  @Test
  void randomAndCutInputIsRefusedWithinTheSizeOfAHandshake() throws IOException {
    byte[] opening = caller().pipe.takeWritten();
    for (int round = 0; round < 2000; round++) {
      byte[] junk = new byte[random.nextInt(4 * Handshake.MAX_BYTES)];
      random.nextBytes(junk);
      System.arraycopy(
          opening, 0, junk, 0, Math.min(junk.length, random.nextInt(opening.length + 1)));
      End end = random.nextBoolean() ? caller() : called();
      end.pipe.end();
      assertThatIOException().isThrownBy(() -> end.hear(junk));
      assertThat(junk.length - end.pipe.unread()).isLessThan(2 * Handshake.MAX_BYTES);
    }
  }

  private End caller() throws IOException {
    return new End(true, PROTOCOL, SECRET);
  }

  private End called() throws IOException {
    return new End(false, PROTOCOL, SECRET);
  }

  private static void talk(End caller, End called) throws IOException {
    for (int turn = 0; turn < 2; turn++) {
      called.hear(caller.pipe.takeWritten());
      caller.hear(called.pipe.takeWritten());
    }
  }
}
