package org.jmca.cli.helper;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jmca.base.util.ResourceShortages;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.job.JobPlan;
import org.jmca.cli.job.OutputPump;
import org.jmca.cli.job.Signals;
import org.jmca.cli.remote.HelperChannel;
import org.jmca.cli.remote.HelperMessage;
import org.jmca.cli.remote.HelperMessage.AllEnded;
import org.jmca.cli.remote.HelperMessage.AskStacks;
import org.jmca.cli.remote.HelperMessage.Connected;
import org.jmca.cli.remote.HelperMessage.Exited;
import org.jmca.cli.remote.HelperMessage.Finish;
import org.jmca.cli.remote.HelperMessage.HasLeft;
import org.jmca.cli.remote.HelperMessage.Kill;
import org.jmca.cli.remote.HelperMessage.MayLeave;
import org.jmca.cli.remote.HelperMessage.Report;
import org.jmca.cli.remote.HelperMessage.Signal;
import org.jmca.cli.remote.HelperMessage.Stacks;
import org.jmca.cli.remote.HelperMessage.Start;
import org.jmca.cli.remote.HelperMessage.Started;
import org.jmca.cli.remote.HelperMessage.Terminate;
import org.jmca.cli.remote.HelperMessage.ToolSign;
import org.jmca.cli.remote.Streams;
import org.jmca.cli.remote.Tunnels;
import org.jmca.runtime.control.ToolSocket;
import org.jmca.spi.plm.RankCommand;
import org.jmca.spi.plm.RankProcesses;
import org.jmca.support.launch.FinalizedExits;
import org.jmca.support.launch.LaunchProtocol;
import org.jmca.support.linux.SocketPaths;
import org.jmca.support.net.PortRange;
import org.jmca.support.net.Sockets;

/** Runs one host's ranks as the launcher orders. One thread does all deciding. */
final class HostRanks {
  private static final long TICK_MILLIS = 200;
  private static final long ENDING_TICK_MILLIS = 10;
  private static final int CANNOT_START = 126;
  private static final int KILLED = 137;

  /** A launcher answers a rank's failure within a second, unless the network has gone. */
  private static final int TICKS_WITH_NO_ANSWER = 150;

  sealed interface Event {}

  record Told(HelperMessage message) implements Event {}

  /** The launcher is out of reach, or the helper itself has been told to end. */
  record Orphaned() implements Event {}

  private record Ended(int rank, Process process) implements Event {}

  private final HelperChannel channel;
  private final BlockingQueue<Event> events;
  private final RankProcesses processes;
  private final Path folder;
  private final Map<Integer, JobPlan.Rank> plans;
  private final Map<String, String> forwarded;
  private final ServerSocketChannel links;
  private final Map<Integer, Process> started = new HashMap<>();
  private final Map<OutputPump, OutputStream> pumps = new HashMap<>();
  private final Set<Integer> mayLeave = new HashSet<>();
  private int running;
  private int toolRank = -1;
  private boolean announcesTools;
  private boolean terminating;
  private boolean hasFailedRank;
  private boolean survivesFailures;

  /** {@code forwarded} are the launcher's variables that all ranks get. */
  HostRanks(
      HelperChannel channel,
      BlockingQueue<Event> events,
      RankProcesses processes,
      Path folder,
      Map<Integer, JobPlan.Rank> plans,
      Map<String, String> forwarded)
      throws IOException {
    this.channel = channel;
    this.events = events;
    this.processes = processes;
    this.folder = folder;
    this.plans = plans;
    this.forwarded = forwarded;
    links = PortRange.ANY.listen(InetAddress.ofLiteral(LaunchProtocol.HOST), 0);
  }

  /** Has it tell the launcher when {@code jmca ctl} can enter the job here. */
  void relayTools() {
    toolRank = Collections.min(plans.keySet());
    announcesTools = true;
  }

  /** Returns when the job has ended, with no rank left. */
  void serve(Duration termGrace) throws IOException, InterruptedException {
    Tunnels.accept(links, "link", channel, this::tellWhoMayLeave);
    Signals.handle(
        name ->
            events.add(name.matches("INT|TERM|HUP") ? new Orphaned() : new Told(new Signal(name))));
    try {
      obeyLauncher();
    } finally {
      Sockets.close(links);
      if (running > 0) {
        endRanks(termGrace);
      }
    }
  }

  private void obeyLauncher() throws IOException, InterruptedException {
    for (int silentTicks = 0; silentTicks < TICKS_WITH_NO_ANSWER; ) {
      switch (events.poll(terminating ? ENDING_TICK_MILLIS : TICK_MILLIS, TimeUnit.MILLISECONDS)) {
        case null -> silentTicks += hasFailedRank && running > 0 && !terminating ? 1 : 0;
        case Ended(int rank, Process process) -> ended(rank, process);
        case Told(Finish _), Orphaned _ -> {
          return;
        }
        case Told(HelperMessage message) -> obey(message);
      }
      if (terminating && !processes.isAnyAlive()) {
        terminating = false;
        channel.send(new AllEnded());
      }
      if (announcesTools && Files.exists(ToolSocket.signOf(folder, toolRank))) {
        announceTools();
      }
    }
  }

  private void obey(HelperMessage message) throws IOException {
    switch (message) {
      case Start start -> start(start);
      case Signal(String name) -> processes.signal(name.equals("TSTP") ? "STOP" : name);
      case Terminate _ -> {
        processes.terminate();
        terminating = true;
        endOutputOnceIdle();
      }
      case Kill _ -> processes.kill();
      case HelperMessage.KillRank(int rank) -> {
        requireNonNull(started.get(rank)).toHandle().destroyForcibly();
        channel.send(new Exited(rank, KILLED));
      }
      case HelperMessage.GoOn _ -> {
        survivesFailures = true;
        hasFailedRank = false;
        if (toolRank < 0) {
          relayTools(); // The host that has done so until now may be lost.
        }
      }
      case AskStacks(int rank) -> {
        Process process = started.get(rank);
        Tunnels.inBackground(
            () ->
                channel.send(
                    new Stacks(rank, process == null ? "has ended." : processes.stacks(process))));
      }
      case HasLeft(int rank) -> FinalizedExits.markLeft(folder, rank);
      case Connected(String tunnel) -> Tunnels.connect(tunnel, this::connectToTools, channel);
      default ->
          throw new ProtocolException("the launcher sent " + message.getClass().getSimpleName());
    }
  }

  private void start(Start order) throws IOException {
    int rank = order.rank();
    JobPlan.Rank plan = requireNonNull(plans.get(rank));
    Map<String, String> variables = new HashMap<>(forwarded);
    variables.keySet().removeAll(plan.variables().keySet());
    variables.put(LaunchProtocol.PORT_VARIABLE, Integer.toString(links.socket().getLocalPort()));
    variables.put(LaunchProtocol.SECRET_VARIABLE, order.secret());
    variables.put(LaunchProtocol.FOLDER_VARIABLE, folder.toString());
    variables.put(LaunchProtocol.RANK_VARIABLE, Integer.toString(rank));
    Process process;
    try {
      process =
          processes.start(
              plan.toCommand(
                  rank,
                  variables,
                  order.readsInput() ? RankCommand.Input.PIPED : RankCommand.Input.NONE,
                  order.mergesErrors()));
    } catch (IOException e) {
      String shortage = ResourceShortages.ofDescriptors(e);
      throw new CommandFailure(
          CANNOT_START, "rank " + rank + " could not start: " + (shortage == null ? e : shortage));
    }
    started.put(rank, process);
    running++;
    channel.send(new Started(rank, process.pid()));
    pump(process.getInputStream(), Streams.stdout(rank));
    if (!order.mergesErrors()) {
      pump(process.getErrorStream(), Streams.stderr(rank));
    }
    if (order.readsInput()) {
      Tunnels.inBackground(() -> feed(process, channel.streams().from(Streams.stdin(rank))));
    }
    Tunnels.inBackground(() -> awaitExit(rank, process));
  }

  /** What a rank no longer takes is dropped, since other ranks may share that input. */
  private static void feed(Process process, InputStream input) {
    Tunnels.copy(input, process.getOutputStream());
    Tunnels.end(process.getOutputStream());
    Tunnels.copy(input, OutputStream.nullOutputStream());
  }

  private void pump(InputStream in, String stream) {
    OutputStream out = channel.streams().to(stream);
    OutputPump pump = new OutputPump(in, List.of(out), false, _ -> {});
    pumps.put(pump, out);
    pump.start();
  }

  /** Not Process.onExit, which can wait behind a pipe that the rank's children hold open. */
  private void awaitExit(int rank, Process process) {
    try {
      process.waitFor();
      events.add(new Ended(rank, process));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void ended(int rank, Process process) throws IOException {
    running--;
    processes.exited(process);
    hasFailedRank |= process.exitValue() != 0 && !survivesFailures;
    Path report = folder.resolve(LaunchProtocol.REPORT_PREFIX + rank);
    if (Files.exists(report)) {
      channel.send(new Report(rank, Files.readAllBytes(report)));
    }
    tellWhoMayLeave();
    channel.send(new Exited(rank, process.exitValue()));
    endOutputOnceIdle();
  }

  /** The launcher waits for the end of each stream, which a rank's orphan may hold open. */
  private void endOutputOnceIdle() {
    if (running == 0) {
      long ranksEnd = System.nanoTime();
      Map<OutputPump, OutputStream> open = Map.copyOf(pumps);
      pumps.clear();
      Tunnels.inBackground(
          () ->
              open.forEach(
                  (pump, out) -> {
                    while (!pump.isDrained(ranksEnd)) {
                      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(ENDING_TICK_MILLIS));
                    }
                    Tunnels.end(out);
                  }));
    }
  }

  /** From any thread. */
  private synchronized void tellWhoMayLeave() {
    for (int rank : plans.keySet()) {
      boolean allowed = FinalizedExits.isAllowed(folder, rank);
      if (allowed ? mayLeave.add(rank) : mayLeave.remove(rank)) {
        channel.send(new MayLeave(rank, allowed));
      }
    }
  }

  private void announceTools() throws IOException {
    announcesTools = false;
    try {
      channel.send(new ToolSign(toolRank, Files.readAllBytes(ToolSocket.signOf(folder, toolRank))));
    } catch (NoSuchFileException _) {
      // The rank has just finalized.
    }
  }

  /** In a job that survives failures, each rank that lives lets tools in. */
  private SocketChannel connectToTools() throws IOException {
    IOException refusal = new ConnectException("no rank of this host is left");
    for (ToolSocket entrance : ToolSocket.find(folder)) {
      SocketChannel socket = SocketChannel.open(StandardProtocolFamily.UNIX);
      try {
        SocketPaths.at(entrance.socket(), socket::connect);
        return socket;
      } catch (IOException refused) {
        socket.close();
        refusal = refused;
      }
    }
    throw refusal;
  }

  /** With nobody to say when. */
  private void endRanks(Duration grace) throws InterruptedException {
    processes.terminate();
    long polite = System.nanoTime() + grace.toNanos();
    while (polite - System.nanoTime() > 0 && processes.isAnyAlive()) {
      Thread.sleep(ENDING_TICK_MILLIS);
    }
    processes.kill();
    for (Process process : started.values()) {
      process.waitFor();
    }
  }
}
