package org.jmca.cli.helper;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jmca.base.util.ResourceShortages;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.job.JobPlan;
import org.jmca.cli.job.ProcessExit;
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
import org.jmca.cli.remote.Tunnels;
import org.jmca.spi.plm.RankCommand;
import org.jmca.spi.plm.RankProcesses;
import org.jmca.support.launch.FinalizedExits;
import org.jmca.support.launch.LaunchProtocol;
import org.jmca.support.net.PortRange;
import org.jmca.support.net.Sockets;

/** Runs one host's ranks as the launcher orders. One thread does all deciding. */
final class HostRanks {
  private static final long TICK_MILLIS = 200;
  private static final long ENDING_TICK_MILLIS = 10;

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
  private final RelayedStreams streams;
  private final ToolRelay tools;
  private final Set<Integer> mayLeave = new HashSet<>();
  private int running;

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
    streams = new RelayedStreams(channel);
    tools = new ToolRelay(channel, folder, Collections.min(plans.keySet()));
    links = PortRange.ANY.listen(InetAddress.ofLiteral(LaunchProtocol.HOST), 0);
  }

  /** Has it tell the launcher when {@code jmca ctl} can enter the job here. */
  void relayTools() {
    tools.enable();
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
      tools.announceIfOpen();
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
        relayTools(); // The host that has done so until now may be lost.
      }
      case AskStacks(int rank) -> {
        Process process = started.get(rank);
        Tunnels.inBackground(
            () ->
                channel.send(
                    new Stacks(rank, process == null ? "has ended." : processes.stacks(process))));
      }
      case HasLeft(int rank) -> FinalizedExits.markLeft(folder, rank);
      case Connected(String tunnel) -> tools.connect(tunnel);
      default ->
          throw new ProtocolException("the launcher sent " + message.getClass().getSimpleName());
    }
  }

  private void start(Start order) throws IOException {
    int rank = order.rank();
    JobPlan.Rank plan = requireNonNull(plans.get(rank));
    Map<String, String> variables = new HashMap<>(forwarded);
    variables.keySet().removeAll(plan.variables().keySet());
    variables.putAll(
        new JobPlan.Link(links.socket().getLocalPort(), order.secret(), folder).variablesOf(rank));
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
          ProcessExit.CANNOT_START,
          "rank " + rank + " could not start: " + (shortage == null ? e : shortage));
    }
    started.put(rank, process);
    running++;
    channel.send(new Started(rank, process.pid()));
    streams.connect(order, process);
    ProcessExit.watch(process, () -> events.add(new Ended(rank, process)));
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

  private void endOutputOnceIdle() {
    if (running == 0) {
      streams.endOnceDrained();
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
