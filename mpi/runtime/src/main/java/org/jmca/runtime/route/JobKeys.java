package org.jmca.runtime.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.spec.NamedParameterSpec;
import java.security.spec.XECPrivateKeySpec;
import java.security.spec.XECPublicKeySpec;
import java.util.HexFormat;
import javax.crypto.KeyAgreement;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/**
 * Gives two jobs a secret that never travels, by X25519. A job's private key follows from its own
 * secret, so all of its ranks reach the same result without a word.
 */
final class JobKeys {
  private static final String BASE_POINT = "9";
  private static final int HEX = 16;

  private JobKeys() {}

  static String publicKey(String jobSecret) {
    byte[] littleEndian = multiply(jobSecret, BASE_POINT);
    byte[] bigEndian = new byte[littleEndian.length];
    for (int i = 0; i < bigEndian.length; i++) {
      bigEndian[i] = littleEndian[littleEndian.length - 1 - i];
    }
    return HexFormat.of().formatHex(bigEndian);
  }

  static String shared(String jobSecret, String otherPublicKey) {
    return HexFormat.of().formatHex(multiply(jobSecret, otherPublicKey));
  }

  private static byte[] multiply(String jobSecret, String point) {
    NamedParameterSpec curve = NamedParameterSpec.X25519;
    try {
      byte[] scalar = MessageDigest.getInstance("SHA-256").digest(jobSecret.getBytes(UTF_8));
      KeyFactory keys = KeyFactory.getInstance(curve.getName());
      KeyAgreement agreement = KeyAgreement.getInstance(curve.getName());
      agreement.init(keys.generatePrivate(new XECPrivateKeySpec(curve, scalar)));
      BigInteger u = new BigInteger(point, HEX);
      agreement.doPhase(keys.generatePublic(new XECPublicKeySpec(curve, u)), true);
      return agreement.generateSecret();
    } catch (GeneralSecurityException | NumberFormatException e) {
      throw new MpiError(ErrorClass.OTHER, "cannot agree on a secret with a job: " + e, e);
    }
  }
}
