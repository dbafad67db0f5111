package org.jmca.support.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EncryptedChannelTest {
  private static final byte[] SECRET = "secret".getBytes(UTF_8);

  /** So few that every test passes several changes of key. */
  private static final int RECORDS_PER_KEY = 3;

  /** A wire that takes and gives a random part of what it is asked to, as a socket may. */
  private static final class Wire implements ByteChannel {
    private final Random random;
    private final ByteBuffer bytes = ByteBuffer.allocate(1 << 22);
    private int read;

    Wire(Random random) {
      this.random = random;
    }

    @Override
    public int write(ByteBuffer source) {
      int count = random.nextInt(source.remaining() + 1);
      bytes.put(source.slice(source.position(), count));
      source.position(source.position() + count);
      return count;
    }

    @Override
    public int read(ByteBuffer target) {
      if (read == bytes.position()) {
        return -1;
      }
      int count = random.nextInt(Math.min(target.remaining(), bytes.position() - read) + 1);
      target.put(bytes.slice(read, count));
      read += count;
      return count;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}

    byte[] content() {
      byte[] content = new byte[bytes.position()];
      bytes.get(0, content);
      return content;
    }
  }

  private final Random random = new Random(16);
  private final ByteArrayOutputStream delivered = new ByteArrayOutputStream();

  @Test
  void bytesArriveWholeHoweverTheyAreCutAndNeverInTheClear() throws IOException {
    byte[] message = "plain words ".repeat(100_000).getBytes(UTF_8);
    byte[] sealed = sealed(message, 100_000);
    assertThat(new String(sealed, ISO_8859_1)).doesNotContain("plain");
    receive(sealed, "there");
    assertThat(delivered.toByteArray()).isEqualTo(message);
  }

  @Test
  void everyChangedBitIsAnErrorAndNothingOfItsRecordIsDelivered() throws IOException {
    byte[] message = new byte[40];
    random.nextBytes(message);
    byte[] sealed = sealed(message, 8);
    for (int bit = 0; bit < 8 * sealed.length; bit++) {
      byte[] changed = sealed.clone();
      changed[bit / 8] ^= (byte) (1 << bit % 8);
      assertThatThrownBy(() -> receive(changed, "there")).isInstanceOf(ProtocolException.class);
      assertThat(delivered.size()).isLessThan(message.length);
      assertThat(delivered.toByteArray()).isEqualTo(Arrays.copyOf(message, delivered.size()));
    }
  }

  @Test
  void aRecordThatIsReplayedLeftOutOrReflectedDoesNotOpen() throws IOException {
    byte[] sealed = sealed(new byte[2], 1);
    int record = sealed.length / 2;
    byte[] replayed = sealed.clone();
    System.arraycopy(sealed, 0, replayed, record, record);
    assertThatThrownBy(() -> receive(replayed, "there")).hasMessageContaining("changed on the way");
    assertThatThrownBy(() -> receive(Arrays.copyOfRange(sealed, record, sealed.length), "there"))
        .hasMessageContaining("changed on the way");
    assertThatThrownBy(() -> receive(sealed, "back")).hasMessageContaining("changed on the way");
  }

  @Test
  void aRecordThatIsCutShortIsNotDelivered() throws IOException {
    byte[] sealed = sealed(new byte[1], 1);
    receive(Arrays.copyOf(sealed, sealed.length - 1), "there");
    assertThat(delivered.size()).isZero();
  }

  private byte[] sealed(byte[] message, int mostPerWrite) throws IOException {
    Wire wire = new Wire(random);
    EncryptedChannel channel = new EncryptedChannel(wire, cipher("there"), cipher("back"));
    ByteBuffer source = ByteBuffer.wrap(message).limit(0);
    while (source.position() < message.length) {
      source.limit(
          Math.clamp(
              source.position() + 1L + random.nextInt(mostPerWrite),
              source.limit(),
              message.length));
      channel.write(source);
    }
    return wire.content();
  }

  private void receive(byte[] sealed, String direction) throws IOException {
    Wire wire = new Wire(random);
    wire.bytes.put(sealed);
    EncryptedChannel channel = new EncryptedChannel(wire, cipher("unused"), cipher(direction));
    delivered.reset();
    byte[] room = new byte[40_000];
    for (int count = 0;
        count >= 0;
        count = channel.read(ByteBuffer.wrap(room, 0, 1 + random.nextInt(room.length)))) {
      delivered.write(room, 0, count);
    }
  }

  private static RecordCipher cipher(String direction) {
    return new RecordCipher(SECRET, direction.getBytes(UTF_8), RECORDS_PER_KEY);
  }
}
