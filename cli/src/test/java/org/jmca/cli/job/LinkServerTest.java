package org.jmca.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jmca.cli.job.Verdict.Failure;
import org.jmca.support.launch.Frame;
import org.jmca.support.launch.Frame.Kind;
import org.jmca.support.launch.FrameReader;
import org.jmca.support.launch.LaunchProtocol;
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
  private final Verdict verdict = new Verdict();
  private final List<SocketChannel> clients = new ArrayList<>();
  private LinkServer server;

  @BeforeEach
  void listen() throws IOException {
    List<RankState> ranks = IntStream.range(0, SIZE).mapToObj(r -> new RankState(r, 0)).toList();
    RankService.Identity job = new RankService.Identity("id", "name", SIZE, Path.of("folder"));
    server = new LinkServer(SECRET, 1, new RankService(job, ranks, verdict));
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
    assertThat(ask(connect(), Kind.HELLO, LaunchProtocol.NAME, "wrong", 0)).isNull();
    assertThat(ask(connect(), Kind.ABORT, 1, "with no hello")).isNull();
    join(0);
    assertThat(verdict.hasFailure()).isFalse();
  }

  @Test
  void aRankJoinsOnceAndInOurVersion() throws IOException {
    join(0);
    assertThat(ask(connect(), Kind.HELLO, LaunchProtocol.NAME, SECRET, 0).text(0))
        .contains("has called Init before");
    assertThat(ask(connect(), Kind.HELLO, "jmca-run/99", SECRET, 1).text(0))
        .contains("jmca-run/99", LaunchProtocol.NAME);
  }

  @Test
  void randomCutAndStalledInputDoesNotDisturbARank() throws IOException {
    SocketChannel rank = join(0);
    ask(rank, Kind.PUT, "key", "value");
    for (int round = 0; round < 3 * LinkServer.SPARE_CONNECTIONS; round++) {
      ByteBuffer input = Frame.of(Kind.HELLO, 0, LaunchProtocol.NAME, SECRET, 1).encode();
      if (random.nextBoolean()) {
        random.nextBytes(input.array());
      }
      connect().write(input.limit(random.nextInt(input.limit())));
      server.serve(1);
    }
    assertThat(ask(join(1), Kind.GET, 0, "key").text(0)).isEqualTo("value");
    assertThat(ask(rank, Kind.GET, 1, "key").fieldCount()).isZero();
  }

  @Test
  void aMalformedRequestIsRefusedWithItsReason() throws IOException {
    List<Kind> kinds = List.of(Kind.GET, Kind.ABORT, Kind.HELLO, Kind.REPLY, Kind.REFUSAL);
    for (int rank = 0; rank < SIZE; rank++) {
      Object[] fields = random.ints(random.nextInt(3)).mapToObj(n -> "x" + n).toArray();
      Frame answer = ask(join(rank), kinds.get(random.nextInt(kinds.size())), fields);
      assertThat(answer.kind()).isEqualTo(Kind.REFUSAL);
    }
    assertThat(verdict.hasFailure()).isFalse();
  }

  @Test
  void whatARankPutsHasALimit() throws IOException {
    SocketChannel rank = join(0);
    byte[] value = new byte[32 * 1024];
    int accepted = 0;
    while (ask(rank, Kind.PUT, "key" + accepted, value).kind() == Kind.REPLY) {
      accepted++;
    }
    assertThat(accepted).isEqualTo(RankService.MAX_BYTES_PER_RANK / value.length - 1);
  }

  @Test
  void aDeathOutranksTheAbortThatItCausedEvenIfHeardJustAfter() {
    verdict.consider(Failure.afterFinalize(0, 3, "later"));
    verdict.consider(Failure.abort(1_000_000, 1, "lost a peer"));
    verdict.consider(Failure.death(2_000_000, 137, "killed"));
    assertThat(verdict.close().report()).isEqualTo("killed");
    verdict.consider(Failure.death(0, 143, "ended by us"));
    assertThat(verdict.close().status()).isEqualTo(137);
  }

  private SocketChannel connect() throws IOException {
    SocketChannel client =
        SocketChannel.open(new InetSocketAddress(LaunchProtocol.HOST, server.port()));
    clients.add(client);
    client.configureBlocking(false);
    return client;
  }

  private SocketChannel join(int rank) throws IOException {
    SocketChannel client = connect();
    assertThat(ask(client, Kind.HELLO, LaunchProtocol.NAME, SECRET, rank).number(2))
        .isEqualTo(SIZE);
    return client;
  }

  /** The answer, or null if the server hung up instead. */
  private Frame ask(SocketChannel client, Kind kind, Object... fields) throws IOException {
    ByteBuffer request = Frame.of(kind, 1, fields).encode();
    FrameReader reader = new FrameReader();
    while (true) {
      if (request.hasRemaining()) {
        client.write(request);
      }
      server.serve(1);
      try {
        Frame answer = reader.read(client, LaunchProtocol.MAX_FRAME_BYTES);
        if (answer != null) {
          return answer;
        }
      } catch (IOException _) {
        return null;
      }
    }
  }
}
