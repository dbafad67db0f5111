package org.jmca.cli.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;

/** Reads a stream of messages, and keeps the last line that says something. */
final class LastLine {
  private static final int MOST_BYTES = 500;

  private final Thread reader;
  private volatile String line = "";
  private volatile boolean isNewerThanMark;

  LastLine(InputStream in) {
    reader = Thread.ofPlatform().daemon().name("jmca-helper-errors").start(() -> read(in));
  }

  /** After the writer's end. Its children may hold the stream open, hence the limit. */
  String await(Duration limit) throws InterruptedException {
    reader.join(limit);
    return line;
  }

  void mark() {
    isNewerThanMark = false;
  }

  boolean isNewerThanMark() {
    return isNewerThanMark;
  }

  private void read(InputStream in) {
    ByteArrayOutputStream current = new ByteArrayOutputStream();
    try (in) {
      for (int next = in.read(); next >= 0; next = in.read()) {
        if (next == '\n') {
          keep(current);
        } else if (current.size() < MOST_BYTES) {
          current.write(next);
        }
      }
    } catch (IOException _) {
      // The JDK closes a pipe when its process has ended.
    }
    keep(current);
  }

  private void keep(ByteArrayOutputStream bytes) {
    String text = bytes.toString(UTF_8).replaceAll("\\p{Cntrl}", " ").strip();
    bytes.reset();
    // srun adds only that its task has failed, after the task has said why.
    if (!text.isEmpty() && (line.isEmpty() || !text.matches("srun: .*: task \\d+: Exited .*"))) {
      line = text.replaceFirst("^jmca: ", "");
      isNewerThanMark = true;
    }
  }
}
