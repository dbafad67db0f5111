package org.jmca.support.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A listener whose queue is full answers no call, like a dead host. */
@Timeout(60)
class PathProbeTest {
  private static final KeepAlive THREE_SECONDS = new KeepAlive(1, 1, 2);
  private static final KeepAlive PATIENT = new KeepAlive(1, 1, 30);

  @AutoClose private final EventLoop loop = new EventLoop();
  @AutoClose private final ServerSocketChannel listener = ServerSocketChannel.open();
  private final InetSocketAddress place;
  private final BlockingQueue<String> reports = new LinkedBlockingQueue<>();

  PathProbeTest() throws IOException {
    listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1);
    place = (InetSocketAddress) listener.getLocalAddress();
    loop.start(Thread::new, failure -> reports.add("the loop has failed: " + failure));
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "other kernels refuse when the queue is full")
  void aHostThatDoesNotAnswerIsReportedEvenAfterTheLastWord() throws Exception {
    try (var _ = SocketChannel.open(place);
        var _ = SocketChannel.open(place)) {
      PathProbe.start(loop, place, THREE_SECONDS, reports::add).endWhenAnswered();
      assertThat(reports.take()).isEqualTo("silent for 4 s");
    }
  }

  @Test
  void aPeerThatHangsUpIsCalledAgainUntilTheProbeIsCancelled() throws Exception {
    PathProbe probe = PathProbe.start(loop, place, PATIENT, reports::add);
    listener.accept().close();
    try (SocketChannel second = listener.accept()) {
      probe.cancel();
      assertThat(second.read(ByteBuffer.allocate(1))).isEqualTo(-1);
    }
    assertThat(reports).isEmpty();
  }

  @Test
  void oneAnswerAfterTheLastWordEndsIt() throws Exception {
    PathProbe.start(loop, place, PATIENT, reports::add).endWhenAnswered();
    try (SocketChannel call = listener.accept()) {
      assertThat(call.read(ByteBuffer.allocate(1))).isEqualTo(-1);
    }
    assertThat(reports).isEmpty();
  }
}
