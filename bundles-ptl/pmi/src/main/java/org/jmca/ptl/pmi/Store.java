package org.jmca.ptl.pmi;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.Base64;
import org.jmca.spi.ptl.PtlModule;
import org.jspecify.annotations.Nullable;

/**
 * Values of any bytes in the launcher's store, which cuts long ones and those with blanks. A value
 * is base 64 in pieces, and each piece but the last ends in a dot.
 *
 * <pre>
 * RANK-KEY-0 = AAAA...AAAA.   RANK-KEY-1 = AAAA       (rank and piece in base 36)
 * </pre>
 */
record Store(PmiClient launcher, String name) {
  /** With the longest name and key, a request stays within the 1024 bytes that Slurm reads. */
  private static final int PIECE_CHARS = 640;

  private static final int MOST_PIECES = PtlModule.MAX_VALUE_LENGTH * 4 / 3 / PIECE_CHARS + 1;
  private static final String MORE = ".";

  /** Before the first piece, as no launcher keeps an empty value. */
  private static final String START = "v";

  void put(int rank, String key, byte[] value) throws IOException {
    String text = START + Base64.getUrlEncoder().withoutPadding().encodeToString(value);
    for (int at = 0; at < text.length(); at += PIECE_CHARS) {
      int end = Math.min(text.length(), at + PIECE_CHARS);
      String piece = text.substring(at, end) + (end < text.length() ? MORE : "");
      String request = "put " + place(rank, key, at / PIECE_CHARS) + " value=" + piece;
      launcher.ask(request, "put_result").granted();
    }
  }

  byte @Nullable [] get(int rank, String key) throws IOException {
    StringBuilder text = new StringBuilder();
    for (int index = 0; index < MOST_PIECES; index++) {
      Reply reply = launcher.ask("get " + place(rank, key, index), "get_result");
      if (index == 0 && !reply.succeeded()) {
        return null;
      }
      String piece = reply.granted().text("value");
      if (!piece.endsWith(MORE)) {
        return decode(key, text.append(piece));
      }
      text.append(piece, 0, piece.length() - 1);
    }
    throw new ProtocolException(key + " is over " + PtlModule.MAX_VALUE_LENGTH + " bytes");
  }

  private static byte[] decode(String key, StringBuilder text) throws ProtocolException {
    try {
      return Base64.getUrlDecoder().decode(text.substring(START.length()));
    } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
      throw new ProtocolException("the launcher has garbled " + key);
    }
  }

  private String place(int rank, String key, int piece) {
    String rankText = Integer.toString(rank, Character.MAX_RADIX);
    String pieceText = Integer.toString(piece, Character.MAX_RADIX);
    return "kvsname=" + name + " key=" + rankText + "-" + key + "-" + pieceText;
  }
}
