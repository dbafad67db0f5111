package org.jmca.runtime.control;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.ProtocolException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.function.Function;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * How two ranks prove to each other that they know the job's secret, without sending it. Each proof
 * covers both nonces, the prover's role and the rank that is being called.
 *
 * <pre>
 * caller: | greeting (8) | nonce (16) |                    | proof (32) |
 * called:                              | nonce (16) |                    | proof (32) |
 * </pre>
 *
 * <p>A rank of a joined job has another greeting, followed by its job's id with a byte of length.
 * The secret is then the one that the two jobs share.
 */
final class Handshake {
  private static final byte[] GREETING = "jmcactl1".getBytes(US_ASCII);
  private static final byte[] GUEST_GREETING = "jmcajob1".getBytes(US_ASCII);
  private static final String ALGORITHM = "HmacSHA256";
  private static final int NONCE_BYTES = 16;
  private static final int PROOF_BYTES = 32;

  private final String secret;

  Handshake(String secret) {
    this.secret = secret;
  }

  /** Names the protocol and its version. That is all that a tool has to send. */
  static void greet(Link link) throws IOException {
    link.writeBytes(GREETING);
  }

  static void expectGreeting(Link link) throws IOException {
    requireGreeting(link.readBytes(GREETING.length));
  }

  private static void requireGreeting(byte[] heard) throws ProtocolException {
    if (!Arrays.equals(heard, GREETING)) {
      throw new ProtocolException("it does not speak this version of the control protocol");
    }
  }

  void call(Link link, int calledRank) throws IOException {
    link.tune();
    greet(link);
    prove(link, calledRank);
  }

  void callAsGuest(Link link, int calledRank, String ownJob) throws IOException {
    link.tune();
    byte[] job = ownJob.getBytes(US_ASCII);
    link.writeBytes(GUEST_GREETING);
    link.writeBytes(new byte[] {(byte) job.length});
    link.writeBytes(job);
    prove(link, calledRank);
  }

  private void prove(Link link, int calledRank) throws IOException {
    byte[] own = nonce();
    link.writeBytes(own);
    byte[] other = link.readBytes(NONCE_BYTES);
    link.writeBytes(proof("caller", calledRank, own, other));
    expect(link, proof("called", calledRank, own, other));
  }

  void admit(Link link, int ownRank) throws IOException {
    admit(link, ownRank, _ -> null);
  }

  void admit(Link link, int ownRank, Function<String, @Nullable String> secretWithJob)
      throws IOException {
    link.tune();
    byte[] greeting = link.readBytes(GREETING.length);
    if (!Arrays.equals(greeting, GUEST_GREETING)) {
      requireGreeting(greeting);
      examine(link, ownRank);
      return;
    }
    String job = new String(link.readBytes(Byte.toUnsignedInt(link.readBytes(1)[0])), US_ASCII);
    String shared = secretWithJob.apply(job);
    if (shared == null) {
      throw new ProtocolException("its job has not been joined");
    }
    link.markAsGuest();
    new Handshake(shared).examine(link, ownRank);
  }

  private void examine(Link link, int ownRank) throws IOException {
    byte[] other = link.readBytes(NONCE_BYTES);
    byte[] own = nonce();
    link.writeBytes(own);
    expect(link, proof("caller", ownRank, other, own));
    link.writeBytes(proof("called", ownRank, other, own));
  }

  private static void expect(Link link, byte[] proof) throws IOException {
    if (!MessageDigest.isEqual(link.readBytes(PROOF_BYTES), proof)) {
      throw new ProtocolException("it does not know the job's secret");
    }
  }

  private static byte[] nonce() {
    byte[] nonce = new byte[NONCE_BYTES];
    new SecureRandom().nextBytes(nonce);
    return nonce;
  }

  private byte[] proof(String role, int calledRank, byte[] callerNonce, byte[] calledNonce)
      throws IOException {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM));
      return mac.doFinal(Message.of(GREETING, role, calledRank, callerNonce, calledNonce).encode());
    } catch (GeneralSecurityException failure) {
      throw new IOException("this JVM has no " + ALGORITHM, failure);
    }
  }
}
