package org.jmca.runtime.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jmca.base.Log;
import org.jmca.base.Scope;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.jmca.runtime.route.Guests;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.thread.Deadline;
import org.jmca.support.wire.RecordCodec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ControlChannelTest {
  private static final Duration LONG = Duration.ofSeconds(60);
  private static final String SECRET = "open sesame";
  private static final Topic<Integer, Integer> ADD =
      new Topic<>("add", Integer.class, Integer.class);

  private final Scope scope = new Scope("the test");
  private final Log log =
      scope.own(Container.ofClasses()).newMca(ParamSources.none()).context("mpi").log();
  private final List<ControlChannel> ranks = new ArrayList<>();
  private final List<Scope> scopes = new ArrayList<>();
  @TempDir Path folder;

  @AfterEach
  void leavesNoThread() {
    scope.close();
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().startsWith("jmca-c"));
  }

  @Test
  void gathersFromEveryRankInOrder() throws IOException {
    startJob(256);
    List<Reply<Integer>> replies = ranks.get(7).askAll(ADD, 1000, LONG);
    assertThat(replies.stream().map(Reply::orThrow))
        .containsExactlyElementsOf(IntStream.range(1000, 1256).boxed().toList());
  }

  @Test
  void takesACallFromEveryRankAtOnce() throws IOException {
    startJob(128);
    List<CompletableFuture<Reply<Integer>>> calls;
    try (var threads = Executors.newCachedThreadPool()) {
      calls =
          ranks.stream()
              .map(rank -> CompletableFuture.supplyAsync(() -> add(rank, 0), threads))
              .toList();
    }
    assertThat(calls).allMatch(call -> call.join().orThrow() == 40);
  }

  @Test
  void aRefusalCarriesItsReasonAndSpoilsNothing() throws IOException {
    startJob(2);
    ControlChannel first = ranks.getFirst();
    assertThat(first.ask(1, text("add"), "x", LONG).refusal()).contains("too many");
    assertThat(first.ask(1, text("sing"), "", LONG).refusal()).contains("'sing'");
    assertThat(add(first, 1).orThrow()).isEqualTo(41);
  }

  @Test
  void aLateAnswerIsNeverTakenForTheNext() throws IOException {
    startJob(2);
    CompletableFuture<String> late = new CompletableFuture<>();
    ranks.get(1).serve(text("wait"), _ -> late.join());
    assertThat(ranks.getFirst().ask(1, text("wait"), "", Duration.ofMillis(200)).refusal())
        .isEqualTo("no answer within 200 ms");
    late.complete("");
    assertThat(add(ranks.getFirst(), 1).orThrow()).isEqualTo(41);
  }

  @Test
  void aCallerWithoutTheSecretIsTurnedAway() throws IOException {
    startJob(2);
    ControlChannel impostor = open(1, 2, "guess", List.of(0, 1));
    assertThat(add(impostor, 0).refusal()).contains("does not know the job's secret");
    assertThat(add(ranks.get(1), 0).orThrow()).isEqualTo(40);
  }

  @Test
  void aProofForOneRankDoesNotOpenAnother() throws IOException {
    startJob(2);
    try (Connection link = new Connection(SocketChannel.open(addressOf(1)))) {
      assertThatThrownBy(() -> introduce(link, 0)).isInstanceOf(IOException.class);
    }
  }

  @Test
  void randomAndCutInputIsDroppedBeforeAndAfterTheHandshake() throws IOException {
    startJob(2);
    Random random = new Random(3);
    byte[] body =
        RecordCodec.encode(new Connection.Request("add", ADD.encode(40)), Connection.Request.class);
    byte[] valid = ByteBuffer.allocate(4 + body.length).putInt(body.length).put(body).array();
    for (int round = 0; round < 300; round++) {
      byte[] junk = Arrays.copyOf(valid, random.nextInt(valid.length));
      if (round % 3 == 1) {
        random.nextBytes(junk);
      } else if (round % 3 == 2) {
        junk = valid.clone();
        junk[random.nextInt(junk.length)] ^= (byte) (1 << random.nextInt(8));
      }
      try (SocketChannel channel = SocketChannel.open(addressOf(1))) {
        Connection link = new Connection(channel);
        if (round % 2 == 0) {
          introduce(link, 1);
        }
        channel.write(ByteBuffer.wrap(junk));
        assertHangsUp(channel.socket(), true);
      }
    }
    assertThat(add(ranks.getFirst(), 1).orThrow()).isEqualTo(41);
  }

  @Test
  void aMessageOverTheLimitIsRefusedBeforeItIsRead() throws IOException {
    startJob(2);
    SocketChannel channel = SocketChannel.open(addressOf(1));
    try (Connection link = new Connection(channel)) {
      introduce(link, 1);
      channel.write(ByteBuffer.allocate(4).putInt(Connection.MAX_BYTES + 1).flip());
      assertThat(link.readReply(1).refusal()).contains("the limit is " + Connection.MAX_BYTES);
    }
  }

  @Test
  void stalledStrangersKeepNoRankOut() throws IOException {
    startJob(2);
    List<Socket> stalled = new ArrayList<>();
    for (int i = 0; i < 2 * ControlServer.MAX_STRANGERS; i++) {
      stalled.add(scope.own(SocketChannel.open(addressOf(1))).socket());
    }
    assertThat(add(ranks.getFirst(), 1).orThrow()).isEqualTo(41);
    assertHangsUp(stalled.getFirst(), false);
  }

  @Test
  void triesEveryAddressUntilOneProvesItself() throws IOException {
    startJob(2);
    InetSocketAddress closed;
    try (ServerSocket gone = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      closed = (InetSocketAddress) gone.getLocalSocketAddress();
    }
    try (Connection link =
        Dialer.dial(
            List.of(closed, addressOf(0), addressOf(1)),
            Deadline.after(LONG),
            candidate -> introduce(candidate, 1))) {
      link.request(ADD.name(), ADD.encode(40));
      assertThat(ADD.decode(link.readReply(1)).orThrow()).isEqualTo(41);
    }
  }

  @Test
  void aWatcherHearsOfALossButNotOfAnOrderlyEnd() throws IOException {
    startJob(3);
    CompletableFuture<String> orderly = new CompletableFuture<>();
    CompletableFuture<String> lost = new CompletableFuture<>();
    ranks.getFirst().watch(1, LONG, orderly::complete);
    ranks.getFirst().watch(2, LONG, lost::complete);
    ranks.get(1).leaveInOrder();
    scopes.get(1).close();
    scopes.get(2).close();
    assertThat(lost.join()).isNotBlank();
    scope.close();
    assertThat(orderly).isNotDone();
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "other kernels refuse when the queue is full")
  void aWatchInItsHandshakeTellsASilentHostFromAPausedRank() throws Exception {
    // Neither accepts. The first has room for the watch's call, and then answers no other.
    ServerSocket silent = scope.own(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    ServerSocket paused = scope.own(new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
    scope.own(SocketChannel.open(silent.getLocalSocketAddress()));
    JobInfo job = new JobInfo("id", "my job", SECRET, 0, 3, List.of(0), 0, 3, folder);
    IntFunction<String> addressOf = peer -> "" + (peer == 1 ? silent : paused).getLocalPort();
    ControlChannel watcher =
        new ControlChannel(
            job, addressOf, new Guests(job), ListenSettings.LOOPBACK, false, scope, log);
    watcher.start();
    BlockingQueue<String> lost = new LinkedBlockingQueue<>();
    for (int rank : List.of(2, 1)) {
      Thread.startVirtualThread(
          () -> watcher.watch(rank, ControlChannel.NO_LIMIT, why -> lost.add(rank + " is " + why)));
    }
    assertThat(lost.take()).startsWith("1 is silent for ");
    assertThat(lost.poll(500, TimeUnit.MILLISECONDS)).isNull();
  }

  @Test
  void aToolEntersEvenADeepFolderAndReachesOnlyToolVerbs() throws IOException {
    folder = Files.createDirectories(folder.resolve("deep".repeat(40)));
    startJob(2);
    ranks.getFirst().serveTool(text("echo"), request -> request);
    ToolSocket tool = ToolSocket.find(folder).getFirst();
    assertThat(tool).isEqualTo(new ToolSocket("id", "my job", 2, folder.resolve("ctl-0")));
    assertThat(tool.ask(text("echo"), "hi", LONG)).isEqualTo("hi");
    assertThatThrownBy(() -> tool.ask(text("add"), "", LONG)).hasMessageContaining("'add'");
    scope.close();
    assertThat(folder).isEmptyDirectory();
  }

  private void startJob(int size) throws IOException {
    List<Integer> all = IntStream.range(0, size).boxed().toList();
    for (int rank : all) {
      ControlChannel channel = open(rank, size, SECRET, all);
      channel.serve(ADD, number -> number + rank);
      channel.start();
      ranks.add(channel);
    }
  }

  @Test
  void aRangeOfPortsIsKeptTo() throws IOException {
    try (Scope listeners = new Scope("the test")) {
      int port = ListenSettings.LOOPBACK.open(listeners).getFirst().socket().getLocalPort();
      List<InetAddress> loopback = ListenSettings.LOOPBACK.addresses();
      assertThatThrownBy(() -> new ListenSettings(loopback, port, 1).open(listeners))
          .hasMessageContaining("no port from " + port);
      ServerSocketChannel next =
          new ListenSettings(loopback, port, 1000).open(listeners).getFirst();
      assertThat(next.socket().getLocalPort()).isBetween(port + 1, port + 999);
      assertThat(next.socket().getInetAddress().isLoopbackAddress()).isTrue();
    }
  }

  private ControlChannel open(int rank, int size, String secret, List<Integer> local)
      throws IOException {
    Scope own = scope.child("rank " + rank);
    scopes.add(own);
    JobInfo job = new JobInfo("id", "my job", secret, rank, size, local, 0, size, folder);
    return new ControlChannel(
        job,
        peer -> ranks.get(peer).address(),
        new Guests(job),
        ListenSettings.LOOPBACK,
        local.getFirst() == rank,
        own,
        log);
  }

  private InetSocketAddress addressOf(int rank) throws IOException {
    return Addresses.parse(ranks.get(rank).address(), true).getFirst();
  }

  private static Reply<Integer> add(ControlChannel from, int rank) {
    return from.ask(rank, ADD, 40, LONG);
  }

  private static Topic<String, String> text(String name) {
    return new Topic<>(name, String.class, String.class);
  }

  private static void introduce(Connection link, int rank) throws IOException {
    link.introduce(Connection.PROTOCOL, new Connection.Hello("id", rank), SECRET, true);
  }

  private static void assertHangsUp(Socket socket, boolean afterOurEnd) throws IOException {
    socket.setSoTimeout(20_000);
    try {
      if (afterOurEnd) {
        socket.shutdownOutput();
      }
      assertThat(socket.getInputStream().readAllBytes()).hasSizeLessThan(200);
    } catch (SocketException reset) {
      assertThat(reset).message().containsAnyOf("reset", "not connected");
    }
  }
}
