package org.jmca.support.launch;

import java.io.DataInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/** Draws the id and the secret of a new job. */
public final class JobIds {
  /** Names a job that jmca run did not start. */
  public static final String NAME_VARIABLE = "JMCA_JOB_NAME";

  private static final int SECRET_BYTES = 16;

  private JobIds() {}

  /** Short, because it is part of the paths of Unix sockets, which have about 100 bytes. */
  public static String newId() {
    int salt = ThreadLocalRandom.current().nextInt();
    return ProcessHandle.current().pid() + "-" + HexFormat.of().toHexDigits(salt);
  }

  public static String newSecret() {
    byte[] secret = new byte[SECRET_BYTES];
    // SecureRandom reads the same device, but takes 25 ms of the launcher's start to get there.
    if (File.separatorChar == '/') {
      try (DataInputStream device = new DataInputStream(new FileInputStream("/dev/urandom"))) {
        device.readFully(secret);
      } catch (IOException e) {
        throw new UncheckedIOException("cannot draw a secret: " + e.getMessage(), e);
      }
    } else {
      new SecureRandom().nextBytes(secret);
    }
    return HexFormat.of().formatHex(secret);
  }
}
