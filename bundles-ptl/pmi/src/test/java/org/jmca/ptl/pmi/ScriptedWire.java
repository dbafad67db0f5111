package org.jmca.ptl.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** Plays the launcher, whose bytes arrive in random pieces. */
final class ScriptedWire implements Wire {
  private static final int END = -1;

  private final BlockingQueue<Integer> bytes = new LinkedBlockingQueue<>();
  private final Random pieces = new Random(1);
  private final UnaryOperator<String> answer;

  ScriptedWire(UnaryOperator<String> answer) {
    this.answer = answer;
  }

  ScriptedWire say(String text) {
    text.chars().forEach(bytes::add);
    return this;
  }

  ScriptedWire hangUp() {
    bytes.add(END);
    return this;
  }

  @Override
  public void send(byte[] line) {
    say(answer.apply(new String(line, ISO_8859_1)));
  }

  @Override
  public boolean receive(ByteBuffer into, int patienceMillis) throws IOException {
    try {
      Integer first = bytes.poll(1, TimeUnit.MILLISECONDS);
      if (first == null) {
        return false;
      } else if (first == END) {
        throw new EOFException("the connection was closed");
      }
      into.put(first.byteValue());
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
    for (int more = pieces.nextInt(100); more > 0 && into.hasRemaining(); more--) {
      if (bytes.isEmpty() || bytes.element() == END) {
        break;
      }
      into.put(bytes.remove().byteValue());
    }
    return true;
  }
}
