package org.jmca.support.net;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.KDF;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.HKDFParameterSpec;

/**
 * AES-GCM for one direction of one connection. A record's nonce is its number, so one that is
 * replayed, dropped or moved does not open.
 */
@SuppressWarnings("ByteBufferBackingArray") // The nonce is allocated here.
final class RecordCipher {
  static final int TAG_BYTES = 16;

  /** With records of 15 KiB, this stays under what TLS 1.3 allows one key (RFC 8446, 5.5). */
  static final long RECORDS_PER_KEY = 1L << 24;

  private static final int KEY_BYTES = 16;
  private static final int NONCE_BYTES = 12;

  private final Cipher cipher;
  private final ByteBuffer nonce = ByteBuffer.allocate(NONCE_BYTES);
  private final long recordsPerKey;
  private SecretKey key;
  private long records;
  private boolean prepared;

  /** {@code context} must differ for every connection and direction that has this secret. */
  RecordCipher(byte[] secret, byte[] context, long recordsPerKey) {
    this.recordsPerKey = recordsPerKey;
    try {
      cipher = Cipher.getInstance("AES/GCM/NoPadding");
      key = derive(secret, context);
    } catch (GeneralSecurityException everyJdkHasIt) {
      throw new IllegalStateException(everyJdkHasIt);
    }
  }

  /** Encrypts in place, and puts the tag behind. */
  void seal(byte[] bytes, int start, int length) {
    try {
      next(Cipher.ENCRYPT_MODE).doFinal(bytes, start, length, bytes, start);
    } catch (GeneralSecurityException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Decrypts {@code length} bytes and their tag, and returns whether they are what was sealed. */
  boolean open(byte[] sealed, int start, int length, byte[] plain) {
    try {
      next(Cipher.DECRYPT_MODE).doFinal(sealed, start, length + TAG_BYTES, plain, 0);
      return true;
    } catch (AEADBadTagException _) {
      return false;
    } catch (GeneralSecurityException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Does half of the next record's work now, while nobody waits for it. */
  void prepare(int mode) {
    try {
      if (!prepared) {
        start(mode);
        var _ = cipher.getOutputSize(TAG_BYTES); // The JDK sets its engine up at the first use.
        prepared = true;
      }
    } catch (GeneralSecurityException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  private Cipher next(int mode) {
    prepare(mode);
    prepared = false;
    return cipher;
  }

  private void start(int mode) throws GeneralSecurityException {
    if (records == recordsPerKey) {
      key = derive(key.getEncoded(), "next key".getBytes(US_ASCII));
      records = 0;
    }
    nonce.putLong(NONCE_BYTES - Long.BYTES, records++);
    cipher.init(mode, key, new GCMParameterSpec(Byte.SIZE * TAG_BYTES, nonce.array()));
  }

  private static SecretKey derive(byte[] secret, byte[] context) throws GeneralSecurityException {
    return KDF.getInstance("HKDF-SHA256")
        .deriveKey(
            "AES", HKDFParameterSpec.ofExtract().addIKM(secret).thenExpand(context, KEY_BYTES));
  }
}
