package org.jmca.support.net;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.ByteChannel;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jmca.support.wire.Decoder;
import org.jmca.support.wire.Encoder;
import org.jmca.support.wire.FrameReader;
import org.jmca.support.wire.Frames;

/**
 * One end of the frames that open a connection, on a channel that blocks or one that does not.
 * Nothing past the last of them is read.
 *
 * <pre>
 * caller                                    called
 *   | --- protocol, hello, nonce ----------&gt; |
 *   | &lt;-- protocol, nonce, proof ----------- |   HMAC-SHA256 of a role, the first frame
 *   | --- proof ---------------------------&gt; |   and the second nonce
 * </pre>
 *
 * <p>A nonce's first byte says whether its end asks for encryption. The proofs cover both, and one
 * such wish is enough. Each direction's key comes from the secret and from what the proofs cover.
 *
 * <p>With {@link Protocol.Proof#SECRET}, the secret stands in the place of the first nonce, and the
 * answer is the last frame. A caller of another protocol is told so; any other stranger gets no
 * word.
 */
public final class Handshake {
  /** The longest of its frames. */
  public static final int MAX_BYTES = 1024;

  /** What the called end knows. */
  @FunctionalInterface
  public interface Secrets {
    /** The secret that a caller who says this must know, or a refusal. */
    byte[] of(byte[] hello) throws ProtocolException;
  }

  private enum Awaiting {
    OPENING,
    ANSWER,
    PROOF,
    NOTHING
  }

  private static final int NONCE_BYTES = 16;
  private static final String MAC = "HmacSHA256";
  private static final String CALLER = "caller";
  private static final String CALLED = "called";
  private static final byte[] NONE = {};

  private final ByteChannel channel;
  private final Protocol protocol;
  private final Secrets secrets;
  private final FrameReader reader = new FrameReader();
  private Awaiting awaiting = Awaiting.OPENING;
  private byte[] hello = NONE;
  private byte[] opening = NONE;
  private byte[] challenge = NONE;
  private boolean encrypts;
  private ByteChannel stream;

  private Handshake(ByteChannel channel, Protocol protocol, Secrets secrets) {
    this.channel = channel;
    this.stream = channel;
    this.protocol = protocol;
    this.secrets = secrets;
  }

  /**
   * Sends the first frame. The hello says who calls whom, in the protocol's own terms.
   *
   * @param toOtherHost encrypts even if the socket seems to stay on this host. Hosts share
   *     addresses, such as a container bridge's, where anybody may run a relay
   */
  public static Handshake call(
      ByteChannel channel, Protocol protocol, byte[] hello, byte[] secret, boolean toOtherHost)
      throws IOException {
    Handshake caller = new Handshake(channel, protocol, _ -> secret);
    caller.encrypts = toOtherHost && protocol.proof() == Protocol.Proof.CHALLENGE;
    byte[] token = caller.challenges() ? caller.nonce() : secret;
    caller.hello = hello;
    caller.opening = new Encoder().text(protocol.name()).bytes(hello).bytes(token).toBytes();
    caller.awaiting = Awaiting.ANSWER;
    Frames.write(channel, caller.opening);
    return caller;
  }

  /** The end that was called. */
  public static Handshake answer(ByteChannel channel, Protocol protocol, Secrets secrets) {
    return new Handshake(channel, protocol, secrets);
  }

  /** The caller's words. They can be believed once {@link #advance} has returned true. */
  public byte[] hello() {
    return hello;
  }

  /** What to read and write, once {@link #advance} has returned true. */
  public ByteChannel stream() {
    return stream;
  }

  /**
   * Answers what has come, and returns whether it is over. With a blocking channel it always is.
   */
  public boolean advance() throws IOException {
    while (awaiting != Awaiting.NOTHING) {
      byte[] frame = reader.read(channel, MAX_BYTES);
      if (frame == null) {
        return false;
      }
      awaiting =
          switch (awaiting) {
            case OPENING -> onOpening(frame);
            case ANSWER -> onAnswer(new Decoder(frame));
            default -> {
              verify(frame, proof(CALLER));
              encryptAs(CALLED, CALLER);
              yield Awaiting.NOTHING;
            }
          };
    }
    return true;
  }

  private Awaiting onOpening(byte[] frame) throws IOException {
    Decoder in = new Decoder(frame);
    String spoken = in.text();
    hello = in.bytes();
    byte[] token = in.last(in.bytes());
    if (!spoken.equals(protocol.name())) {
      Frames.write(channel, new Encoder().text(protocol.name()).bytes(NONE).bytes(NONE).toBytes());
      throw new ProtocolException("it does not speak " + protocol.name());
    }
    opening = frame;
    byte[] proof = NONE;
    if (challenges()) {
      heed(token);
      challenge = nonce();
      proof = proof(CALLED);
    } else {
      verify(token, secrets.of(hello));
    }
    Frames.write(
        channel, new Encoder().text(protocol.name()).bytes(challenge).bytes(proof).toBytes());
    return challenges() ? Awaiting.PROOF : Awaiting.NOTHING;
  }

  private Awaiting onAnswer(Decoder in) throws IOException {
    String spoken = in.text();
    challenge = in.bytes();
    byte[] proof = in.last(in.bytes());
    if (!spoken.equals(protocol.name())) {
      throw new ProtocolException(
          "it speaks " + spoken.replaceAll("[^ -~]", "?") + ", not " + protocol.name());
    }
    if (challenges()) {
      verify(proof, proof(CALLED));
      Frames.write(channel, proof(CALLER));
      heed(challenge);
      encryptAs(CALLER, CALLED);
    }
    return Awaiting.NOTHING;
  }

  private boolean challenges() {
    return protocol.proof() != Protocol.Proof.SECRET;
  }

  private static void verify(byte[] shown, byte[] expected) throws ProtocolException {
    if (!MessageDigest.isEqual(expected, shown)) {
      throw new ProtocolException("it does not know the job's secret");
    }
  }

  private byte[] proof(String role) throws ProtocolException {
    byte[] secret = secrets.of(hello);
    try {
      Mac mac = Mac.getInstance(MAC);
      mac.init(new SecretKeySpec(secret, MAC));
      return mac.doFinal(transcript(role));
    } catch (GeneralSecurityException everyJdkHasIt) {
      throw new IllegalStateException(everyJdkHasIt);
    }
  }

  private byte[] transcript(String purpose) {
    return new Encoder().text(purpose).bytes(opening).bytes(challenge).toBytes();
  }

  private byte[] nonce() throws IOException {
    byte[] nonce = new byte[1 + NONCE_BYTES];
    new SecureRandom().nextBytes(nonce);
    encrypts |= protocol.proof() == Protocol.Proof.CHALLENGE && !Sockets.staysOnHost(channel);
    nonce[0] = (byte) (encrypts ? 1 : 0);
    return nonce;
  }

  private void heed(byte[] othersNonce) {
    encrypts |= othersNonce.length == 0 || othersNonce[0] != 0;
  }

  private void encryptAs(String own, String other) throws ProtocolException {
    if (encrypts) {
      stream = new EncryptedChannel(channel, cipherOf(own), cipherOf(other));
    }
  }

  private RecordCipher cipherOf(String sender) throws ProtocolException {
    return new RecordCipher(
        secrets.of(hello), transcript("key of the " + sender), RecordCipher.RECORDS_PER_KEY);
  }
}
