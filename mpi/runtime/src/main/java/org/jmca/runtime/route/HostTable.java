package org.jmca.runtime.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * The host of every rank of a job as one value, so that a rank which needs them all asks its
 * launcher once. It is one line for each rank, deflated.
 */
final class HostTable {
  private static final int LONGEST_LINE = 256;

  private HostTable() {}

  static byte[] encode(List<String> hosts) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(bytes)) {
      out.write(String.join("\n", hosts).getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  static List<String> decode(byte[] bytes, int ranks) throws IOException {
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(bytes))) {
      byte[] text = in.readNBytes(Math.clamp((long) ranks * LONGEST_LINE, 0, Integer.MAX_VALUE));
      List<String> hosts = List.of(new String(text, UTF_8).split("\n", -1));
      if (hosts.size() != ranks || in.read() >= 0) {
        throw new IOException("the launcher has garbled the names of the hosts");
      }
      return hosts;
    }
  }
}
