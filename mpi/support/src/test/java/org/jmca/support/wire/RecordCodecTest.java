package org.jmca.support.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.ProtocolException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RecordCodecTest {
  private enum Colour {
    RED,
    GREEN
  }

  private record Inner(long number, boolean flag) {
    Inner {
      if (number < 0) {
        throw new IllegalArgumentException("negative");
      }
    }
  }

  private record Outer(
      int count,
      String text,
      Colour colour,
      Instant when,
      Duration span,
      List<Inner> items,
      Map<Integer, Set<String>> groups) {}

  private static final Outer SAMPLE =
      new Outer(
          -7,
          "nœud",
          Colour.GREEN,
          Instant.ofEpochMilli(12),
          Duration.ofNanos(34),
          List.of(new Inner(Long.MAX_VALUE, true), new Inner(0, false)),
          Map.of(1, Set.of("a", ""), 2, Set.of()));

  private final byte[] encoded = RecordCodec.encode(SAMPLE, Outer.class);

  @Test
  void aRecordComesBackEqual() throws ProtocolException {
    assertThat(RecordCodec.decode(encoded, Outer.class)).isEqualTo(SAMPLE);
  }

  @Test
  void aMessageOfAnyOtherLengthIsRefused() {
    for (int length = 0; length < encoded.length + 9; length++) {
      byte[] other = Arrays.copyOf(encoded, length);
      if (length != encoded.length) {
        assertThatThrownBy(() -> RecordCodec.decode(other, Outer.class))
            .isInstanceOf(ProtocolException.class);
      }
    }
  }

  @Test
  void damageIsRefusedOrGivesAnotherRecord() {
    Random random = new Random(2);
    Set<String> reasons = new HashSet<>();
    for (int round = 0; round < 20_000; round++) {
      byte[] damaged = encoded.clone();
      damaged[random.nextInt(damaged.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
      try {
        assertThat(RecordCodec.decode(damaged, Outer.class)).isNotEqualTo(SAMPLE);
      } catch (ProtocolException refused) {
        reasons.add(refused.getMessage());
      }
    }
    assertThat(String.join("\n", reasons))
        .contains("unknown Colour", "for a flag", "negative", "does not fit");
  }

  @Test
  void aTypeThatCannotTravelIsNamed() {
    record Measure(double value) {}
    assertThatThrownBy(() -> RecordCodec.encode(new Measure(1), Measure.class))
        .hasMessage("double cannot be part of a message");
  }
}
