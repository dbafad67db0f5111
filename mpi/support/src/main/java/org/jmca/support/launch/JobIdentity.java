package org.jmca.support.launch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/** A job's id and secret, which rank 0 draws where the launcher supplies none. */
public record JobIdentity(String id, String secret) {
  public static JobIdentity draw() {
    return new JobIdentity(JobIds.newId(), JobIds.newSecret());
  }

  /** Refuses anything but what {@link #encode} makes, since the id names a folder. */
  public static JobIdentity decode(byte @Nullable [] bytes) throws ProtocolException {
    String text = bytes == null ? "" : new String(bytes, US_ASCII);
    if (!text.matches("[0-9a-f-]{1,40} [0-9a-f]{32}")) {
      throw new ProtocolException("rank 0 has not published the job's id; is it a jmca program?");
    }
    int blank = text.indexOf(' ');
    return new JobIdentity(text.substring(0, blank), text.substring(blank + 1));
  }

  public byte[] encode() {
    return (id + " " + secret).getBytes(US_ASCII);
  }

  /** Leaves out the secret. */
  @Override
  public String toString() {
    return id;
  }
}
