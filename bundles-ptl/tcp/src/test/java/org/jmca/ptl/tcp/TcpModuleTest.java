package org.jmca.ptl.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jmca.spi.MpiError;
import org.jmca.spi.ptl.LauncherLink;
import org.jmca.spi.ptl.PtlEvents;
import org.jmca.support.launch.Frame;
import org.jmca.support.launch.Frame.Kind;
import org.jmca.support.launch.FrameReader;
import org.jmca.support.launch.LaunchProtocol;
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
    Frame fenceRequest = next();
    assertGetWorks();
    assertThat(fence).isNotDone();
    launcher().write(Frame.of(Kind.REPLY, fenceRequest.tag()).encode());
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
    launcher().write(Frame.of(Kind.REPLY, next().tag()).encode());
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
    launcher().write(Frame.of(Kind.REPLY, next().tag(), new byte[] {4, 2}).encode());
    assertThat(value.get()).containsExactly(4, 2);
  }

  private synchronized void greet(ServerSocketChannel listener) {
    try {
      launcher = listener.accept();
      launcher.write(Frame.of(Kind.REPLY, next().tag(), "id", "name", 2, 0, 2, "/job").encode());
    } catch (IOException e) {
      lost.completeExceptionally(e);
    }
  }

  private synchronized SocketChannel launcher() {
    return launcher;
  }

  private Frame next() throws IOException {
    return new FrameReader().read(launcher(), LaunchProtocol.MAX_FRAME_BYTES);
  }
}
