package org.jmca.ptl.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jmca.spi.MpiError;
import org.jmca.spi.ptl.LauncherLink;
import org.jmca.spi.ptl.PtlEvents;
import org.jmca.support.launch.LaunchMessage;
import org.jmca.support.launch.LaunchProtocol;
import org.jmca.support.launch.TaggedMessage;
import org.jmca.support.net.Handshake;
import org.jmca.support.wire.FrameReader;
import org.jmca.support.wire.Frames;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The test plays the launcher. */
@Timeout(60)
class TcpModuleTest implements PtlEvents {
  private final CompletableFuture<String> lost = new CompletableFuture<>();
  private SocketChannel launcher;
  private LauncherLink link;
  private TcpModule module;

  @BeforeEach
  void connect() throws IOException {
    try (ServerSocketChannel listener = ServerSocketChannel.open()) {
      listener.bind(new InetSocketAddress(LaunchProtocol.HOST, 0));
      module =
          new TcpModule(
              Map.of(
                  LaunchProtocol.PORT_VARIABLE, listener.socket().getLocalPort() + "",
                  LaunchProtocol.SECRET_VARIABLE, "secret",
                  LaunchProtocol.RANK_VARIABLE, "1"));
      Thread.ofPlatform().start(() -> greet(listener));
      link = module.connect();
    }
    module.attach(link, this);
  }

  @AfterEach
  void close() throws IOException {
    module.close();
    link.close();
    launcher().close();
  }

  @Test
  void aGetPassesAFenceThatIsWaiting() throws Exception {
    Future<Void> fence = CompletableFuture.runAsync(module::fence, Thread::startVirtualThread);
    TaggedMessage fenceRequest = next();
    assertGetWorks();
    assertThat(fence).isNotDone();
    answer(fenceRequest, new LaunchMessage.Done());
    fence.get();
  }

  @Test
  void aSuccessorTakesOverTheConnectionAndNoOldThreadSurvives() throws Exception {
    assertGetWorks();
    LauncherLink handed = module.detach();
    module.close();
    assertThat(Thread.getAllStackTraces().keySet()).noneMatch(t -> t.getName().contains("ptl-tcp"));

    module = new TcpModule(Map.of());
    module.attach(handed, this);
    assertGetWorks();
    assertThat(lost).isNotDone();
    launcher().close();
    assertThat(lost.get()).contains("jmca run is gone");
  }

  @Test
  void anInterruptedCallerKeepsTheLinkAndItsFlag() throws Exception {
    Future<Boolean> flag =
        CompletableFuture.supplyAsync(
            () -> {
              Thread.currentThread().interrupt();
              module.fence();
              return Thread.interrupted();
            },
            Thread::startVirtualThread);
    answer(next(), new LaunchMessage.Done());
    assertThat(flag.get()).isTrue();
    assertGetWorks();
  }

  @Test
  void junkFromTheLauncherIsALostConnection() throws Exception {
    launcher().write(ByteBuffer.wrap(new byte[] {-1, -1, -1, -1}));
    assertThat(lost.get()).contains("the limit is " + LaunchProtocol.MAX_FRAME_BYTES);
    assertThatThrownBy(module::fence).isInstanceOf(MpiError.class);
  }

  @Override
  public void connectionLost(String reason) {
    lost.complete(reason);
  }

  @Override
  public void jobFailed(int status, String reason) {
    lost.complete(reason);
  }

  private void assertGetWorks() throws Exception {
    Future<byte[]> value =
        CompletableFuture.supplyAsync(() -> module.get(0, "key"), Thread::startVirtualThread);
    answer(next(), new LaunchMessage.Value(new byte[] {4, 2}));
    assertThat(value.get()).containsExactly(4, 2);
  }

  private synchronized void greet(ServerSocketChannel listener) {
    try {
      launcher = listener.accept();
      assertThat(
              Handshake.answer(launcher, LaunchProtocol.PROTOCOL, _ -> "secret".getBytes(UTF_8))
                  .advance())
          .isTrue();
      Frames.write(
          launcher,
          new TaggedMessage(0, new LaunchMessage.Welcome("id", "name", 2, 0, 2, "/job", List.of()))
              .encode());
    } catch (IOException e) {
      lost.completeExceptionally(e);
    }
  }

  private synchronized SocketChannel launcher() {
    return launcher;
  }

  private TaggedMessage next() throws IOException {
    return TaggedMessage.decode(new FrameReader().read(launcher(), LaunchProtocol.MAX_FRAME_BYTES));
  }

  private void answer(TaggedMessage request, LaunchMessage answer) throws IOException {
    Frames.write(launcher(), new TaggedMessage(request.tag(), answer).encode());
  }
}
