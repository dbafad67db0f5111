package org.jmca.cli.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jmca.cli.job.FirstFailure.Failure;
import org.jmca.support.launch.LaunchMessage;
import org.jmca.support.launch.LaunchProtocol;
import org.jmca.support.launch.TaggedMessage;
import org.jmca.support.net.Handshake;
import org.jmca.support.net.Protocol;
import org.jmca.support.wire.Encoder;
import org.jmca.support.wire.FrameReader;
import org.jmca.support.wire.Frames;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The launcher's side of the protocol, on real sockets, served from the test's own thread. */
@Timeout(120)
class LinkServerTest {
  private static final String SECRET = "right";
  private static final int SIZE = 300;

  private final Random random = new Random(3);
  private final FirstFailure firstFailure = new FirstFailure();
  private final List<SocketChannel> clients = new ArrayList<>();
  private LinkServer server;

  @BeforeEach
  void listen() throws IOException {
    List<RankState> ranks = IntStream.range(0, SIZE).mapToObj(r -> new RankState(r, 0)).toList();
    RankService.Identity job = new RankService.Identity("id", "name", SIZE, Path.of("folder"));
    server =
        new LinkServer(
            SECRET,
            1,
            new RankService(job, ranks, firstFailure, null),
            (_, channel) -> channel.close());
  }

  @AfterEach
  void close() throws IOException {
    for (SocketChannel client : clients) {
      client.close();
    }
    server.close();
  }

  @Test
  void aWrongSecretGetsNoAnswerAndTakesNoRank() throws IOException {
    assertThatThrownBy(() -> introduce(LaunchProtocol.PROTOCOL, "wrong", 0))
        .isInstanceOf(EOFException.class);
    assertThatThrownBy(() -> ask(connect(), new LaunchMessage.Abort(1, "with no hello")))
        .isInstanceOf(IOException.class);
    join(0);
    assertThat(firstFailure.hasFailure()).isFalse();
  }

  @Test
  void aRankJoinsOnceAndInOurVersion() throws IOException {
    join(0);
    assertThat(next(introduce(LaunchProtocol.PROTOCOL, SECRET, 0)))
        .asString()
        .contains("has called Init before");
    assertThatThrownBy(
            () -> introduce(new Protocol("jmca-run/99", Protocol.Proof.SECRET), SECRET, 1))
        .hasMessageContainingAll("jmca-run/99", LaunchProtocol.NAME);
  }

  @Test
  void randomCutAndStalledInputDoesNotDisturbARank() throws IOException {
    SocketChannel rank = join(0);
    ask(rank, new LaunchMessage.Put("key", new byte[] {7}));
    for (int round = 0; round < 3 * LinkServer.SPARE_CONNECTIONS; round++) {
      ByteBuffer input =
          Frames.of(new Encoder().text(LaunchProtocol.NAME).bytes(hello(1)).text(SECRET).toBytes());
      if (random.nextBoolean()) {
        random.nextBytes(input.array());
      }
      connect().write(input.limit(random.nextInt(input.limit())));
      server.serve(1);
    }
    assertThat(((LaunchMessage.Value) ask(join(1), new LaunchMessage.Get(0, "key"))).bytes())
        .containsExactly(7);
    assertThat(ask(rank, new LaunchMessage.Get(1, "key"))).isInstanceOf(LaunchMessage.Done.class);
  }

  @Test
  void aMalformedRequestIsRefusedWithItsReason() throws IOException {
    List<String> kinds = List.of("get", "abort", "welcome", "done", "refusal", "sing");
    for (int rank = 0; rank < SIZE; rank++) {
      Encoder request = new Encoder().int32(1).text(kinds.get(random.nextInt(kinds.size())));
      random.ints(random.nextInt(3)).forEach(n -> request.text("x" + n));
      SocketChannel client = join(rank);
      Frames.write(client, request.toBytes());
      assertThat(next(client)).isInstanceOf(LaunchMessage.Refusal.class);
    }
    assertThat(firstFailure.hasFailure()).isFalse();
  }

  @Test
  void whatARankPutsHasALimit() throws IOException {
    SocketChannel rank = join(0);
    byte[] value = new byte[32 * 1024];
    int accepted = 0;
    while (ask(rank, new LaunchMessage.Put("key" + accepted, value))
        instanceof LaunchMessage.Done) {
      accepted++;
    }
    assertThat(accepted).isEqualTo(RankService.MAX_BYTES_PER_RANK / value.length - 1);
  }

  @Test
  void aDeathOutranksTheAbortThatItCausedEvenIfHeardJustAfter() {
    firstFailure.consider(Failure.afterFinalize(0, 3, "later"));
    firstFailure.consider(Failure.abort(1_000_000, 1, "lost a peer"));
    firstFailure.consider(Failure.death(2_000_000, 137, "killed"));
    assertThat(firstFailure.close().report()).isEqualTo("killed");
    firstFailure.consider(Failure.death(0, 143, "ended by us"));
    assertThat(firstFailure.close().status()).isEqualTo(137);
  }

  private SocketChannel connect() throws IOException {
    SocketChannel client =
        SocketChannel.open(new InetSocketAddress(LaunchProtocol.HOST, server.port()));
    clients.add(client);
    client.configureBlocking(false);
    return client;
  }

  private SocketChannel join(int rank) throws IOException {
    SocketChannel client = introduce(LaunchProtocol.PROTOCOL, SECRET, rank);
    assertThat(((LaunchMessage.Welcome) next(client)).size()).isEqualTo(SIZE);
    return client;
  }

  private SocketChannel introduce(Protocol protocol, String secret, int rank) throws IOException {
    SocketChannel client = connect();
    Handshake handshake =
        Handshake.call(client, protocol, hello(rank), secret.getBytes(UTF_8), false);
    while (!handshake.advance()) {
      server.serve(1);
    }
    return client;
  }

  private static byte[] hello(int rank) {
    return new Encoder().int32(rank).toBytes();
  }

  private LaunchMessage ask(SocketChannel client, LaunchMessage message) throws IOException {
    ByteBuffer request = Frames.of(new TaggedMessage(1, message).encode());
    while (request.hasRemaining()) {
      client.write(request);
      server.serve(1);
    }
    return next(client);
  }

  private LaunchMessage next(SocketChannel client) throws IOException {
    FrameReader reader = new FrameReader();
    byte[] frame;
    while ((frame = reader.read(client, LaunchProtocol.MAX_FRAME_BYTES)) == null) {
      server.serve(1);
    }
    return TaggedMessage.decode(frame).message();
  }
}
