package org.jmca.btl.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.jmca.base.Scope;
import org.jmca.support.net.EventLoop;
import org.jmca.support.net.PortRange;
import org.jmca.support.net.ProvenConnection;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class TiebreakTest {
  private record End(boolean chooses, boolean takes, EventLoop loop, List<String> heard)
      implements Tiebreak.Side {
    @Override
    public void use(ProvenConnection connection) {
      SocketChannel channel = connection.socket();
      loop.release(channel);
      heard.add("use");
    }

    @Override
    public void spare() {
      heard.add("spare");
    }

    @Override
    public void failed(String reason) {
      heard.add(reason);
    }
  }

  private final Scope scope = new Scope("the test");
  private final List<String> heard = new ArrayList<>();
  private EventLoop loop;
  private SocketChannel caller;
  private SocketChannel called;

  @BeforeEach
  void connect() throws IOException {
    loop = scope.own(new EventLoop());
    try (ServerSocketChannel listener = PortRange.ANY.listen(InetAddress.getLoopbackAddress(), 0)) {
      caller = scope.own(SocketChannel.open(listener.getLocalAddress()));
      called = scope.own(listener.accept());
    }
    caller.configureBlocking(false);
    called.configureBlocking(false);
  }

  @AfterEach
  void close() {
    scope.close();
  }

  @ParameterizedTest
  @CsvSource({"true,true,use", "true,false,spare", "false,true,use", "false,false,spare"})
  void bothEndsFollowTheOneThatChooses(boolean callerChooses, boolean takes, String expected)
      throws IOException {
    Tiebreak.asCaller(
        loop,
        new ProvenConnection(caller, caller),
        new End(callerChooses, callerChooses == takes, loop, heard));
    Tiebreak.asCalled(
        loop,
        new ProvenConnection(called, called),
        new End(!callerChooses, callerChooses != takes, loop, heard));
    runUntil(2);
    assertThat(heard).containsExactly(expected, expected);
    assertThat(List.of(caller.isOpen(), called.isOpen())).containsOnly(takes);
  }

  @Test
  void framesThatFollowAtOnceAreLeftUnread() throws IOException {
    Tiebreak.asCalled(loop, new ProvenConnection(called, called), new End(true, true, loop, heard));
    called.write(ByteBuffer.allocate(100));
    called.close();
    Tiebreak.asCaller(
        loop, new ProvenConnection(caller, caller), new End(false, true, loop, heard));
    runUntil(2);
    caller.configureBlocking(true);
    loop.runOnce(1);
    assertThat(Channels.newInputStream(caller).readAllBytes()).hasSize(100);
  }

  @Test
  void anEndThatHangsUpFailsIt() throws IOException {
    Tiebreak.asCaller(
        loop, new ProvenConnection(caller, caller), new End(false, true, loop, heard));
    called.close();
    runUntil(1);
    assertThat(heard).containsExactly("it hung up in the handshake");
    assertThat(caller.isOpen()).isFalse();
  }

  private void runUntil(int count) throws IOException {
    while (heard.size() < count) {
      loop.runOnce(100);
    }
  }
}
