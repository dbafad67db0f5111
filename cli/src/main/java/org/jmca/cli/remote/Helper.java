package org.jmca.cli.remote;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.remote.HelperMessage.AllEnded;
import org.jmca.cli.remote.HelperMessage.AskStacks;
import org.jmca.cli.remote.HelperMessage.Connected;
import org.jmca.cli.remote.HelperMessage.Exited;
import org.jmca.cli.remote.HelperMessage.Finish;
import org.jmca.cli.remote.HelperMessage.Kill;
import org.jmca.cli.remote.HelperMessage.MayLeave;
import org.jmca.cli.remote.HelperMessage.Prepared;
import org.jmca.cli.remote.HelperMessage.Ready;
import org.jmca.cli.remote.HelperMessage.Refused;
import org.jmca.cli.remote.HelperMessage.Report;
import org.jmca.cli.remote.HelperMessage.Stacks;
import org.jmca.cli.remote.HelperMessage.Start;
import org.jmca.cli.remote.HelperMessage.Started;
import org.jmca.cli.remote.HelperMessage.ToolSign;
import org.jmca.runtime.control.ToolSocket;
import org.jmca.spi.plm.RankCommand;
import org.jmca.support.launch.FinalizedExits;
import org.jmca.support.launch.LaunchProtocol;
import org.jmca.support.linux.SocketPaths;

/** The launcher's end of the helper on one host. */
public final class Helper {
  /** How long a helper has for what takes it no time, before it counts as lost. */
  static final Duration PATIENCE = Duration.ofSeconds(5);

  private static final Duration LAST_WORDS = Duration.ofSeconds(1);
  private static final Duration STACKS_LIMIT = Duration.ofSeconds(30);

  /** In a job that goes on, a host gets as long as ssh would give it. */
  private static final Duration SILENCE_OF_LOST_HOST = Duration.ofSeconds(30);

  final String name;
  final CompletableFuture<Ready> ready = new CompletableFuture<>();
  final CompletableFuture<Prepared> prepared = new CompletableFuture<>();

  /** Why the job cannot go on with this host. */
  final CompletableFuture<CommandFailure> failure = new CompletableFuture<>();

  private final Process agent;
  private final HelperChannel channel;
  private final LastLine errors;
  private final Path jobFolder;
  private final Map<Integer, RemoteProcess> ranks = new ConcurrentHashMap<>();
  private volatile int linkPort;
  private volatile boolean allEnded;
  private volatile boolean gone;

  /** {@code agent} is the process that runs it, such as ssh. */
  Helper(String name, Process agent, String release, Path jobFolder) {
    this.name = name;
    this.agent = agent;
    this.jobFolder = jobFolder;
    channel = new HelperChannel(agent.getInputStream(), agent.getOutputStream());
    errors = new LastLine(agent.getErrorStream());
    Thread reader = Thread.ofPlatform().daemon().name("jmca-helper-in").start(() -> read(release));
    Tunnels.inBackground(() -> awaitEnd(reader));
  }

  /** What it has said of its host. */
  public Ready facts() {
    return ready.join();
  }

  Streams streams() {
    return channel.streams();
  }

  void send(HelperMessage message) {
    channel.send(message);
  }

  /** For a launcher that is about to be stopped. */
  void awaitSent() {
    channel.awaitSent(LAST_WORDS);
  }

  void relayLinksTo(int port) {
    linkPort = port;
  }

  Process start(RankCommand command) {
    RemoteProcess process = new RemoteProcess(command.rank(), this);
    ranks.put(command.rank(), process);
    if (gone) {
      process.abandon();
    }
    String secret = requireNonNull(command.variables().get(LaunchProtocol.SECRET_VARIABLE));
    send(
        new Start(
            command.rank(),
            secret,
            command.input() != RankCommand.Input.NONE,
            command.mergesErrors()));
    return process;
  }

  String stacks(RemoteProcess rank) {
    send(new AskStacks(rank.rank));
    return rank.stacks
        .completeOnTimeout("gave no stack in time.", STACKS_LIMIT.toSeconds(), TimeUnit.SECONDS)
        .join();
  }

  boolean isAnyAlive() {
    return !allEnded && !gone;
  }

  List<Integer> ranks() {
    return List.copyOf(ranks.keySet());
  }

  void kill() {
    send(new Kill());
    cutOffUnlessEnded(ranks.values(), PATIENCE);
  }

  /** If that has no effect, the whole host is out of reach. */
  void kill(RemoteProcess rank) {
    send(new HelperMessage.KillRank(rank.rank));
    cutOffUnlessEnded(List.of(rank), SILENCE_OF_LOST_HOST);
  }

  private void cutOffUnlessEnded(Collection<RemoteProcess> killed, Duration patience) {
    CompletableFuture.delayedExecutor(patience.toSeconds(), TimeUnit.SECONDS)
        .execute(
            () -> {
              if (!killed.stream().allMatch(rank -> rank.status.isDone())) {
                fail(1, "its helper does not answer");
                cutOff();
              }
            });
  }

  /** Asks it to clear its host and end. */
  void dismiss() throws InterruptedException {
    send(new Finish());
    channel.close(Duration.ZERO);
    if (!ready.isDone()) {
      cutOff();
    }
  }

  void awaitDismissed(Duration limit) throws InterruptedException {
    if (!agent.waitFor(limit)) {
      cutOff();
    }
  }

  /** Its input then ends, at which it ends its ranks. */
  void cutOff() {
    // Not Process.destroy, which closes the pipes and waits for their users.
    agent.toHandle().destroyForcibly();
  }

  private void read(String release) {
    try {
      String theirs = channel.awaitGreeting();
      if (!theirs.equals(release)) {
        throw new ProtocolException(
            theirs.endsWith("\r")
                ? "its login has a terminal, which changes bytes"
                : "it has jmca " + theirs + ", and this host has " + release);
      }
      channel.receive(this::handle);
    } catch (EOFException _) {
      // The agent ends too, and tells why.
    } catch (IOException | UncheckedIOException e) {
      fail(1, String.valueOf(e.getMessage()));
    }
    try {
      awaitDismissed(LAST_WORDS);
    } catch (InterruptedException _) {
      cutOff();
    }
  }

  private void awaitEnd(Thread reader) {
    try {
      int status = agent.waitFor();
      reader.join(LAST_WORDS);
      String said = errors.await(LAST_WORDS);
      // Once the login has worked, the last line may be only its banner.
      String ended = "its helper or the connection to it ended with status " + status;
      fail(1, said.isEmpty() || (ready.isDone() && !errors.isNewerThanMark()) ? ended : said);
    } catch (InterruptedException _) {
      fail(1, "the launcher was interrupted");
    }
    gone = true;
    channel.streams().sever();
    ranks.values().forEach(RemoteProcess::abandon);
  }

  private void fail(int status, String reason) {
    String what = ranks.isEmpty() ? "cannot start ranks on " : "lost the host ";
    failure.complete(new CommandFailure(status, what + name + ": " + reason));
  }

  private void handle(HelperMessage message) {
    try {
      switch (message) {
        case Ready facts -> {
          errors.mark();
          ready.complete(facts);
        }
        case Prepared answer -> prepared.complete(answer);
        case Refused refusal ->
            failure.complete(
                new CommandFailure(
                    refusal.status(), "cannot start ranks on " + name + ": " + refusal.reason()));
        case Started started -> rank(started.rank()).pid.complete(started.pid());
        case Exited exit -> rank(exit.rank()).status.complete(exit.status());
        case Stacks stacks -> rank(stacks.rank()).stacks.complete(stacks.text());
        case AllEnded _ -> allEnded = true;
        case HelperMessage.Probe _ -> {}
        case MayLeave mark -> FinalizedExits.setAllowed(jobFolder, mark.rank(), mark.allowed());
        case Report report ->
            Files.write(
                jobFolder.resolve(LaunchProtocol.REPORT_PREFIX + report.rank()), report.content());
        case ToolSign sign -> relayTools(sign);
        case Connected link ->
            Tunnels.connect(
                link.tunnel(),
                () ->
                    SocketChannel.open(
                        new InetSocketAddress(
                            InetAddress.ofLiteral(LaunchProtocol.HOST), linkPort)),
                channel);
        default ->
            throw new ProtocolException("its helper sent " + message.getClass().getSimpleName());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Lets {@code jmca ctl} find the job on the launcher's host, which has no rank. */
  private void relayTools(ToolSign sign) throws IOException {
    ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    SocketPaths.at(ToolSocket.socketOf(jobFolder, sign.rank()), listener::bind);
    Tunnels.accept(listener, "tool", channel, () -> {});
    ToolSocket.putSign(jobFolder, sign.rank(), sign.content());
  }

  private RemoteProcess rank(int rank) throws ProtocolException {
    RemoteProcess process = ranks.get(rank);
    if (process == null) {
      throw new ProtocolException("its helper speaks of rank " + rank + ", which is not there");
    }
    return process;
  }
}
