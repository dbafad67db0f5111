package org.jmca.support.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jmca.base.Scope;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The test's thread runs the loop. */
@Timeout(60)
class AcceptorTest implements Acceptor.Owner {
  private static final Protocol PROTOCOL = new Protocol("test/1", Protocol.Proof.CHALLENGE);
  private static final byte[] SECRET = {4, 2};

  private final List<String> events = new ArrayList<>();
  private final Scope scope = new Scope("the test");
  private EventLoop loop;
  private SocketAddress address;

  @AfterEach
  void close() {
    scope.close();
  }

  @Test
  void aCallerThatStallsIsDroppedInTime() throws IOException {
    listen(Duration.ofMillis(50), 9);
    SocketChannel stalled = scope.own(SocketChannel.open(address));
    runUntil(1);
    assertThat(events).singleElement().asString().contains("stalled");
    assertThat(stalled.read(ByteBuffer.allocate(1))).isNegative();
  }

  @Test
  void theOldestStrangerMakesRoom() throws IOException {
    listen(Duration.ofDays(1), 2);
    SocketChannel oldest = scope.own(SocketChannel.open(address));
    scope.own(SocketChannel.open(address));
    call("friend");
    runUntil(2);
    assertThat(events).containsExactly("too many are waiting", "admitted friend");
    assertThat(oldest.read(ByteBuffer.allocate(1))).isNegative();
  }

  @Test
  void aConnectionThatTheOwnerCannotTakeIsClosed() throws IOException {
    listen(Duration.ofDays(1), 2);
    SocketChannel caller = call("late");
    runUntil(1);
    assertThat(events).containsExactly("it is too late");
    caller.configureBlocking(true);
    assertThat(caller.read(ByteBuffer.allocate(1))).isNegative();
  }

  @Override
  public byte[] secret(byte[] hello) {
    return SECRET.clone();
  }

  @Override
  public void admit(ProvenConnection connection, byte[] hello) throws IOException {
    String name = new String(hello, UTF_8);
    if (name.equals("late")) {
      throw new IOException("it is too late");
    }
    events.add("admitted " + name);
  }

  @Override
  public void dropped(String reason) {
    events.add(reason);
  }

  private void listen(Duration patience, int mostUnproven) throws IOException {
    loop = scope.own(new EventLoop());
    ServerSocketChannel listener = PortRange.ANY.listen(InetAddress.getLoopbackAddress(), 0);
    address = listener.getLocalAddress();
    new Acceptor(loop, PROTOCOL, patience, mostUnproven, this).serve(listener);
  }

  private SocketChannel call(String name) throws IOException {
    SocketChannel channel = scope.own(SocketChannel.open(address));
    channel.configureBlocking(false);
    Handshake handshake = Handshake.call(channel, PROTOCOL, name.getBytes(UTF_8), SECRET, false);
    while (!handshake.advance()) {
      loop.runOnce(1);
    }
    return channel;
  }

  private void runUntil(int count) throws IOException {
    while (events.size() < count) {
      loop.runOnce(100);
    }
  }
}
