package org.jmca.btl.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Objects;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * One end of the talk that opens a connection. Each proves that it knows the job's secret, which
 * never travels. Every message has a fixed size, and nothing past the last one is read.
 *
 * <pre>
 * caller                                    called
 *    | --- {@link Hello} 544, nonce 16 -------> |
 *    | &lt;-- nonce 16, proof 32 ---------------- |   HMAC-SHA256 of a role and all before
 *    | --- proof 32 -------------------------> |
 *    | &lt;-- USE, SPARE or CHOOSE -------------- |
 *    | --- USE or SPARE, after CHOOSE -------> |
 * </pre>
 *
 * <p>Two ranks may call each other at once, and at several addresses. One of the two chooses for
 * both: it uses the first connection that is proven, and calls the others spare.
 */
final class Handshake {
  enum Result {
    UNFINISHED,
    USE,
    SPARE
  }

  /** What a handshake asks of its module. */
  interface Side {
    /**
     * The secret to share with the other end.
     *
     * @throws ProtocolException if the caller is nobody that this module talks to
     */
    byte[] secret(Hello hello) throws ProtocolException;

    /** Whether this end is the one that chooses. */
    boolean chooses(Hello hello);

    /** Whether to use this connection. It is asked only of a proven one. */
    boolean takes(Hello hello);
  }

  private enum Awaiting {
    HELLO(Hello.SIZE + NONCE),
    CHALLENGE(NONCE + PROOF),
    RESPONSE(PROOF),
    VERDICT(1);

    final int bytes;

    Awaiting(int bytes) {
      this.bytes = bytes;
    }
  }

  private static final int NONCE = 16;
  private static final int PROOF = 32;
  private static final byte CALLER = 1;
  private static final byte CALLED = 2;
  private static final byte USE = 'U';
  private static final byte SPARE = 'S';
  private static final byte CHOOSE = 'C';
  private static final String MAC = "HmacSHA256";

  private final ByteChannel channel;
  private final Side side;
  private final ByteBuffer input = ByteBuffer.allocate(Hello.SIZE + NONCE);
  private final ByteBuffer transcript = ByteBuffer.allocate(Hello.SIZE + 2 * NONCE);
  private Awaiting awaiting = Awaiting.HELLO;
  private @Nullable Hello hello;

  /** The end that was called, unless {@link #call} follows. */
  Handshake(ByteChannel channel, Side side) {
    this.channel = channel;
    this.side = side;
  }

  void call(Hello own) throws IOException {
    hello = own;
    transcript.put(own.encode()).put(nonce());
    send(Arrays.copyOf(transcript.array(), transcript.position()));
    expect(Awaiting.CHALLENGE);
  }

  /** The caller's words, once they have come. */
  Hello hello() {
    return Objects.requireNonNull(hello);
  }

  /** Whether the other end has shown that it knows the secret. */
  boolean isProven() {
    return awaiting == Awaiting.VERDICT;
  }

  /** Reads what has come, and answers it. */
  Result advance() throws IOException {
    if (channel.read(input) < 0) {
      throw new EOFException("it hung up in the handshake");
    }
    if (awaiting == Awaiting.HELLO && input.position() >= Hello.PREAMBLE) {
      Hello.checkPreamble(input);
    }
    if (input.hasRemaining()) {
      return Result.UNFINISHED;
    }
    input.flip();
    return switch (awaiting) {
      case HELLO -> onHello();
      case CHALLENGE -> onChallenge();
      case RESPONSE -> onResponse();
      case VERDICT -> onVerdict(input.get());
    };
  }

  private Result onHello() throws IOException {
    hello = Hello.decode(input.array());
    byte[] nonce = nonce();
    transcript.put(input).put(nonce);
    send(ByteBuffer.allocate(NONCE + PROOF).put(nonce).put(proof(CALLED)).array());
    return expect(Awaiting.RESPONSE);
  }

  private Result onChallenge() throws IOException {
    transcript.put(take(NONCE));
    verify(CALLED);
    send(proof(CALLER));
    return expect(Awaiting.VERDICT);
  }

  private Result onResponse() throws IOException {
    verify(CALLER);
    expect(Awaiting.VERDICT);
    if (side.chooses(hello())) {
      return choose();
    }
    send(CHOOSE);
    return Result.UNFINISHED;
  }

  private Result onVerdict(byte verdict) throws IOException {
    boolean chooses = side.chooses(hello());
    if (chooses && verdict == CHOOSE) {
      return choose();
    }
    if (!chooses && (verdict == USE || verdict == SPARE)) {
      return verdict == USE ? Result.USE : Result.SPARE;
    }
    throw new ProtocolException("it ended the handshake with the byte " + verdict);
  }

  private Result choose() throws IOException {
    boolean use = side.takes(hello());
    send(use ? USE : SPARE);
    return use ? Result.USE : Result.SPARE;
  }

  private Result expect(Awaiting next) {
    awaiting = next;
    input.clear().limit(next.bytes);
    return Result.UNFINISHED;
  }

  private void verify(byte role) throws ProtocolException {
    if (!MessageDigest.isEqual(take(PROOF), proof(role))) {
      throw new ProtocolException("it does not know the job's secret");
    }
  }

  private byte[] proof(byte role) throws ProtocolException {
    byte[] secret = side.secret(hello());
    try {
      Mac mac = Mac.getInstance(MAC);
      mac.init(new SecretKeySpec(secret, MAC));
      mac.update(role);
      return mac.doFinal(transcript.array());
    } catch (GeneralSecurityException everyJdkHasIt) {
      throw new IllegalStateException(everyJdkHasIt);
    }
  }

  private byte[] take(int length) {
    byte[] bytes = new byte[length];
    input.get(bytes);
    return bytes;
  }

  // The smallest buffer that a new socket can have holds a whole handshake.
  private void send(byte... message) throws IOException {
    if (channel.write(ByteBuffer.wrap(message)) < message.length) {
      throw new IOException("its socket did not take the handshake");
    }
  }

  private static byte[] nonce() {
    byte[] nonce = new byte[NONCE];
    new SecureRandom().nextBytes(nonce);
    return nonce;
  }
}
