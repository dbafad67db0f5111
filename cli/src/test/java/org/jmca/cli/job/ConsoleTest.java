package org.jmca.cli.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ConsoleTest {
  private final ByteArrayOutputStream shown = new ByteArrayOutputStream();
  private final Console console = new Console();
  private final OutputStream first = console.writer(shown);
  private final OutputStream second = console.writer(shown);

  @Test
  void linesStayWholeAndInOrderHoweverTheyAreCut() throws IOException {
    Random random = new Random(11);
    List<OutputStream> writers = List.of(first, second, console.writer(shown));
    List<List<String>> written = new ArrayList<>();
    List<ByteBuffer> left = new ArrayList<>();
    for (int writer = 0; writer < writers.size(); writer++) {
      String digit = Integer.toString(writer);
      written.add(random.ints(3000, 1, 40).mapToObj(digit::repeat).toList());
      left.add(ByteBuffer.wrap(String.join("\n", written.get(writer)).getBytes(UTF_8)));
    }
    while (left.stream().anyMatch(ByteBuffer::hasRemaining)) {
      int writer = random.nextInt(writers.size());
      ByteBuffer text = left.get(writer);
      int length = Math.min(text.remaining(), 1 + random.nextInt(60));
      writers.get(writer).write(text.array(), text.position(), length);
      if (!text.position(text.position() + length).hasRemaining()) {
        writers.get(writer).close();
      }
    }
    for (int writer = 0; writer < writers.size(); writer++) {
      String digit = Integer.toString(writer);
      assertThat(shown.toString(UTF_8).lines().filter(line -> line.contains(digit)).toList())
          .isEqualTo(written.get(writer));
    }
  }

  @Test
  void anUnfinishedLineHoldsOthersBackOnlyForAWhile() throws IOException {
    long before = System.nanoTime();
    first.write("working".getBytes(UTF_8));
    second.write("news\n".getBytes(UTF_8));
    console.endOverdueLine(before);
    assertThat(shown.toString(UTF_8)).isEqualTo("working");
    console.endOverdueLine(System.nanoTime() + Console.MAX_HOLD_NANOS + 1);
    assertThat(shown.toString(UTF_8)).isEqualTo("working\nnews\n");
  }

  @Test
  void whatIsHeldHasACap() throws IOException {
    first.write('?');
    second.write(new byte[Console.MAX_HELD_BYTES + 1]);
    assertThat(shown.size()).isEqualTo("?\n".length() + Console.MAX_HELD_BYTES + 1);
  }
}
