package org.jmca.btl.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchIOException;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Proxy;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class FrameParserTest {
  private record Fragment(int tag, ByteBuffer bytes) {}

  private final Random random = new Random(1);
  private final List<Fragment> delivered = new ArrayList<>();
  private long allocated;

  @Test
  void fragmentsSurviveAnyCuttingOfTheStream() throws IOException {
    for (int round = 0; round < 100; round++) {
      List<Fragment> sent = someFragments(17);
      parse(stream(sent));
      assertThat(delivered).isEqualTo(sent);
    }
  }

  @Test
  void aStreamThatEndsEarlyGivesItsWholeFragmentsAndThenAnError() {
    for (int round = 0; round < 1000; round++) {
      List<Fragment> sent = someFragments(8);
      byte[] stream = stream(sent);
      int cut = random.nextInt(stream.length);
      assertThat(catchIOException(() -> parse(Arrays.copyOf(stream, cut))))
          .isInstanceOf(EOFException.class);
      assertThat(delivered).isEqualTo(sent.subList(0, delivered.size()));
      assertThat(stream(sent.subList(0, delivered.size())).length - FragmentFrames.HEADER)
          .isLessThanOrEqualTo(cut);
    }
  }

  @Test
  void randomBytesAreRefusedWithNothingDelivered() {
    for (int round = 0; round < 2000; round++) {
      byte[] junk = new byte[random.nextInt(FragmentFrames.HEADER, 200)];
      random.nextBytes(junk);
      assertThat(catchIOException(() -> parse(junk))).isInstanceOf(ProtocolException.class);
      assertThat(delivered).isEmpty();
    }
  }

  @Test
  void aDamagedStreamNeverPassesTheLimits() {
    int refused = 0;
    for (int round = 0; round < 2000; round++) {
      byte[] stream = stream(someFragments(5));
      stream[random.nextInt(stream.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
      refused += catchIOException(() -> parse(stream)) == null ? 0 : 1;
      assertThat(delivered).allMatch(fragment -> fragment.tag() < Route.TAGS);
      assertThat(allocated).isLessThan(2L * FragmentFrames.MAX_FRAGMENT);
    }
    assertThat(refused).isPositive();
  }

  @Test
  void theLongestFragmentPassesAndALongerOneIsRefusedBeforeItTakesMemory() throws IOException {
    List<Fragment> longest =
        List.of(new Fragment(1, ByteBuffer.allocate(FragmentFrames.MAX_FRAGMENT)));
    byte[] stream = stream(longest);
    parse(stream);
    assertThat(delivered).isEqualTo(longest);

    FragmentFrames.putHeader(
        ModuleMemory.checked(MemorySegment.ofArray(stream)), 0, 1, FragmentFrames.MAX_FRAGMENT + 1);
    assertThat(catchIOException(() -> parse(stream)))
        .hasMessage("it sent a fragment of 8388609 bytes, and the limit is 8388608");
    assertThat(allocated).isEqualTo(4096);
  }

  private List<Fragment> someFragments(int lengthBits) {
    List<Fragment> fragments = new ArrayList<>();
    for (int left = random.nextInt(1, 20); left > 0; left--) {
      byte[] bytes = new byte[random.nextInt(1 << random.nextInt(lengthBits))];
      random.nextBytes(bytes);
      fragments.add(new Fragment(random.nextInt(Route.TAGS), ByteBuffer.wrap(bytes)));
    }
    return fragments;
  }

  private static byte[] stream(List<Fragment> fragments) {
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    fragments.forEach(each -> stream.writeBytes(frame(each.tag(), each.bytes().array())));
    stream.writeBytes(frame(FragmentFrames.GOODBYE, new byte[0]));
    return stream.toByteArray();
  }

  private static byte[] frame(int tag, byte[] bytes) {
    byte[] frame = new byte[FragmentFrames.size(bytes.length)];
    FragmentFrames.putHeader(
        ModuleMemory.checked(MemorySegment.ofArray(frame)), 0, tag, bytes.length);
    System.arraycopy(bytes, 0, frame, FragmentFrames.HEADER, bytes.length);
    return frame;
  }

  private void parse(byte[] stream) throws IOException {
    delivered.clear();
    allocated = 0;
    try (Arena arena = Arena.ofConfined()) {
      FrameParser parser =
          new FrameParser(
              size -> {
                allocated += size;
                return ModuleMemory.checked(arena.allocate(size, Long.BYTES));
              },
              recorder());
      Pipe pipe = new Pipe(random, stream);
      while (!parser.saidGoodbye()) {
        if (!parser.deliver()) {
          parser.read(pipe);
        }
      }
    }
  }

  private Route recorder() {
    return (Route)
        Proxy.newProxyInstance(
            Route.class.getClassLoader(),
            new Class<?>[] {Route.class},
            (_, _, given) -> {
              MemorySegment data =
                  ((ModuleMemory) given[1]).segment().asSlice((long) given[2], (int) given[3]);
              return delivered.add(
                  new Fragment(
                      (int) given[0], ByteBuffer.wrap(data.toArray(ValueLayout.JAVA_BYTE))));
            });
  }
}
