package org.jmca.cli.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jmca.cli.job.OutputStyle.Flag;

/** Marks each line of one stream of a rank in mpirun's formats: tag, time or XML. */
final class LineLabels extends OutputStream {
  private static final DateTimeFormatter CTIME =
      DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.US);

  private final OutputStream out;
  private final boolean xml;
  private final boolean timed;
  private final String label;
  private final byte[] xmlEnd;
  private boolean inLine;

  LineLabels(OutputStream out, OutputStyle style, int rank, String detail, String stream) {
    this.out = out;
    this.xml = style.has(Flag.XML);
    this.timed = style.has(Flag.TIMESTAMP);
    this.xmlEnd = ("</" + stream + ">\n").getBytes(UTF_8);
    String tag = style.has(Flag.TAG) || style.has(Flag.TAG_DETAILED) ? "[1," + rank + "]" : "";
    this.label = xml ? "<" + stream + " rank=\"" + rank + "\"" : tag + detail + "<" + stream + ">:";
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int start, int length) throws IOException {
    byte[] opening = opening().getBytes(UTF_8);
    ByteArrayOutputStream marked = new ByteArrayOutputStream(length + opening.length);
    for (int at = start, end = start + length; at < end; ) {
      int lineEnd = at;
      while (lineEnd < end && bytes[lineEnd] != '\n') {
        lineEnd++;
      }
      if (!inLine) {
        marked.writeBytes(opening);
      }
      inLine = lineEnd == end;
      int next = inLine ? end : lineEnd + 1;
      if (xml) {
        escape(bytes, at, next, marked);
        marked.write(xmlEnd, 0, inLine ? 0 : xmlEnd.length);
      } else {
        marked.write(bytes, at, next - at);
      }
      at = next;
    }
    marked.writeTo(out);
  }

  @Override
  public void close() throws IOException {
    try (out) {
      if (inLine && xml) {
        out.write(xmlEnd);
      }
    }
  }

  private String opening() {
    String time = timed ? CTIME.format(ZonedDateTime.now(ZoneId.systemDefault())) : "";
    return xml ? label + (timed ? " timestamp=\"" + time + "\">" : ">") : time + label;
  }

  private static void escape(byte[] bytes, int start, int end, ByteArrayOutputStream out) {
    for (int i = start; i < end; i++) {
      int c = bytes[i] & 0xff;
      switch (c) {
        case '<' -> out.writeBytes("&lt;".getBytes(UTF_8));
        case '>' -> out.writeBytes("&gt;".getBytes(UTF_8));
        case '&' -> out.writeBytes("&amp;".getBytes(UTF_8));
        case '\n' -> out.writeBytes("&#010;".getBytes(UTF_8));
        case '\r' -> out.writeBytes("&#013;".getBytes(UTF_8));
        default -> out.write(c < ' ' && c != '\t' ? '?' : c); // XML has no way to write those.
      }
    }
  }
}
