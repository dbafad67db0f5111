package org.jmca.support.net;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import javax.crypto.Cipher;

/**
 * Encrypts and authenticates what passes through a channel, which may block or not. One thread may
 * read while another writes.
 *
 * <pre>
 * 0        2         4
 * +--------+---------+---------------------------+--------+
 * | length | ~length | ciphertext, up to 15 KiB  | tag 16 |
 * +--------+---------+---------------------------+--------+
 * </pre>
 *
 * <p>The tag covers the length. The complement shows a damaged one without a wait for the tag.
 */
@SuppressWarnings("ByteBufferBackingArray") // All three buffers are allocated here.
public final class EncryptedChannel implements ByteChannel {
  /**
   * Four of these fit the largest packet that the kernel makes. A few bytes more would cost two.
   */
  static final int MAX_RECORD = 15 * 1024;

  private static final int HEADER = 4;
  private static final int OVERHEAD = HEADER + RecordCipher.TAG_BYTES;
  private static final int RECORDS_PER_CALL = 4;
  private static final int LARGEST_BUFFER = RECORDS_PER_CALL * (MAX_RECORD + OVERHEAD);
  private static final int SMALLEST_BUFFER = 2048;

  private final ByteChannel channel;
  private final RecordCipher sending;
  private final RecordCipher receiving;

  // Each holds its content between its position and its limit.
  private ByteBuffer unsent = ByteBuffer.allocate(0);
  private ByteBuffer unopened = ByteBuffer.allocate(SMALLEST_BUFFER).flip();
  private ByteBuffer opened = ByteBuffer.allocate(0);

  /** How many of the caller's bytes {@link #unsent} was made of. */
  private int sealed;

  private boolean forged;

  EncryptedChannel(ByteChannel channel, RecordCipher sending, RecordCipher receiving) {
    this.channel = channel;
    this.sending = sending;
    this.receiving = receiving;
  }

  /**
   * Bytes count as written once their records have left whole. So nothing is ever left to flush,
   * but the next call must begin with the bytes that this one did not take.
   */
  @Override
  public int write(ByteBuffer source) throws IOException {
    int start = source.position();
    while (source.hasRemaining()) {
      if (sealed == 0) {
        seal(source);
      }
      channel.write(unsent);
      if (unsent.hasRemaining()) {
        break;
      }
      source.position(source.position() + sealed);
      sealed = 0;
    }
    sending.prepare(Cipher.ENCRYPT_MODE);
    return source.position() - start;
  }

  /**
   * Gives only bytes whose record has proved whole.
   *
   * @throws ProtocolException from the first record that has not, and ever after
   */
  @Override
  public int read(ByteBuffer target) throws IOException {
    int start = target.position();
    while (target.hasRemaining()) {
      if (opened.hasRemaining()) {
        int count = Math.min(opened.remaining(), target.remaining());
        target.put(opened.array(), opened.position(), count);
        opened.position(opened.position() + count);
      } else if (hasRecord()) {
        open();
      } else if (target.position() > start) {
        break;
      } else {
        int count = receive();
        if (count <= 0) {
          receiving.prepare(Cipher.DECRYPT_MODE);
          return count;
        }
      }
    }
    return target.position() - start;
  }

  /** Whether {@link #read} has work that no selector would show. */
  public boolean hasUnread() {
    return opened.hasRemaining() || hasRecord();
  }

  @Override
  public boolean isOpen() {
    return channel.isOpen();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private void seal(ByteBuffer source) {
    sealed = Math.min(source.remaining(), RECORDS_PER_CALL * MAX_RECORD);
    int size = sealed + OVERHEAD * Math.ceilDiv(sealed, MAX_RECORD);
    if (unsent.capacity() < size) {
      unsent = ByteBuffer.allocate(Math.clamp(2L * size, SMALLEST_BUFFER, LARGEST_BUFFER));
    }
    unsent.clear();
    for (int done = 0; done < sealed; done += MAX_RECORD) {
      int length = Math.min(MAX_RECORD, sealed - done);
      int body = unsent.putChar((char) length).putChar((char) ~length).position();
      source.get(source.position() + done, unsent.array(), body, length);
      sending.seal(unsent.array(), body, length);
      unsent.position(body + length + RecordCipher.TAG_BYTES);
    }
    unsent.flip();
  }

  /** Whether {@link #open} can decide without more bytes. */
  private boolean hasRecord() {
    return unopened.remaining() >= HEADER
        && (!hasValidHeader() || unopened.remaining() >= OVERHEAD + nextLength());
  }

  private int nextLength() {
    return unopened.getChar(unopened.position());
  }

  private boolean hasValidHeader() {
    int complement = unopened.getChar(unopened.position() + Character.BYTES);
    return nextLength() <= MAX_RECORD && (nextLength() ^ complement) == Character.MAX_VALUE;
  }

  private void open() throws ProtocolException {
    int length = nextLength();
    forged |= !hasValidHeader();
    if (!forged && opened.capacity() < length) {
      opened = ByteBuffer.allocate(Math.clamp(2L * length, SMALLEST_BUFFER, MAX_RECORD)).flip();
    }
    if (forged
        || !receiving.open(
            unopened.array(), unopened.position() + HEADER, length, opened.array())) {
      forged = true;
      throw new ProtocolException("its bytes were changed on the way");
    }
    unopened.position(unopened.position() + OVERHEAD + length);
    opened.clear().limit(length);
  }

  private int receive() throws IOException {
    if (unopened.limit() == unopened.capacity() && unopened.capacity() < LARGEST_BUFFER) {
      unopened =
          ByteBuffer.allocate(Math.min(LARGEST_BUFFER, 4 * unopened.capacity())).put(unopened);
    } else {
      unopened.compact();
    }
    try {
      return channel.read(unopened);
    } finally {
      unopened.flip();
    }
  }
}
