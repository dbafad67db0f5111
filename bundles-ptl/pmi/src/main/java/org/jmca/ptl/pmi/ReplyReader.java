package org.jmca.ptl.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gathers the launcher's lines, however their bytes arrive. */
final class ReplyReader {
  /** The longest line, with its end. */
  static final int MAX_LINE_BYTES = 4096;

  private final ByteBuffer unread = ByteBuffer.allocate(MAX_LINE_BYTES);

  /** Goes on where another reader stopped, given its {@link #unread} bytes. */
  ReplyReader(byte[] unread) {
    this.unread.put(unread);
  }

  /** The next line, or null if the wire stays silent for the given time. */
  @Nullable Reply read(Wire wire, int patienceMillis) throws IOException {
    for (int at = 0; ; at++) {
      if (at == MAX_LINE_BYTES) {
        throw new ProtocolException("the launcher sent a line of over " + at + " bytes");
      }
      if (at == unread.position() && !wire.receive(unread, patienceMillis)) {
        return null;
      }
      if (unread.get(at) == '\n') {
        String line = new String(unread.array(), 0, at, ISO_8859_1);
        unread.flip().position(at + 1).compact();
        return Reply.parse(line);
      }
    }
  }

  byte[] unread() {
    return Arrays.copyOf(unread.array(), unread.position());
  }
}
