package org.jmca.cli.remote;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.job.OtherHosts;
import org.jmca.cli.remote.HelperMessage.Setup;
import org.jmca.spi.plm.RankProcesses;
import org.jmca.spi.plm.RemoteHost;
import org.jmca.support.launch.JobFolders;

/** The helpers of one job. They start, and get ready, all at once. */
public final class Helpers implements OtherHosts, AutoCloseable {
  /** Starts the helper's command on a host. */
  public interface Agent {
    Process startOn(RemoteHost host) throws IOException;
  }

  private final Agent agent;
  private final String release;
  private final Path jobFolder;
  private final Setup setup;
  private final Duration limit;
  private final Map<RemoteHost, Helper> byHost = new ConcurrentHashMap<>();
  private final Map<Integer, Helper> byRank = new HashMap<>();
  private final Set<Helper> withRanks = new LinkedHashSet<>();
  private boolean abandoned;

  /** {@code limit} is the time for a login and for the helper's start. */
  public Helpers(Agent agent, String release, Path jobFolder, Setup setup, Duration limit) {
    this.agent = agent;
    this.release = release;
    this.jobFolder = jobFolder;
    this.setup = setup;
    this.limit = limit;
    // An agent that is still logging in would not notice that Ctrl-C has ended the launcher.
    Runtime.getRuntime().addShutdownHook(new Thread(this::abandon));
  }

  /** Under the monitor, so that {@link #abandon} misses no agent. */
  private synchronized Helper start(RemoteHost host) throws IOException {
    if (abandoned) {
      throw new IOException("the launcher is ending");
    }
    Helper helper = new Helper(host.name(), agent.startOn(host), release, jobFolder);
    byHost.put(host, helper);
    return helper;
  }

  private synchronized void abandon() {
    abandoned = true;
    byHost.values().forEach(Helper::cutOff);
    try {
      JobFolders.remove(jobFolder);
    } catch (IOException _) {
      // The next job clears the folder away.
    }
  }

  public Path jobFolder() {
    return jobFolder;
  }

  /** Starts those that are not there yet, and waits for them. */
  public void reach(Collection<RemoteHost> hosts) throws InterruptedException {
    for (RemoteHost host : hosts) {
      if (!byHost.containsKey(host)) {
        try {
          Helper helper = start(host);
          // Hosts may share a temporary folder.
          helper.send(
              new Setup(
                  setup.folderName() + "-" + byHost.size(),
                  setup.variables(),
                  setup.placement(),
                  setup.termGrace()));
        } catch (IOException e) {
          throw new CommandFailure(
              1, "cannot start ranks on " + host.name() + ": " + e.getMessage());
        }
      }
    }
    await(hosts.stream().map(this::of).toList(), helper -> helper.ready);
  }

  /** After {@link #reach}. */
  public Helper of(RemoteHost host) {
    return requireNonNull(byHost.get(host));
  }

  public void prepare(RemoteHost host, List<Integer> ranks, HelperMessage.Prepare order) {
    ranks.forEach(rank -> byRank.put(rank, of(host)));
    withRanks.add(of(host));
    of(host).send(order);
  }

  /** Returns what the helpers have to tell the user. Those with no ranks are dismissed. */
  public List<String> awaitPrepared() throws InterruptedException {
    for (Helper helper : byHost.values()) {
      if (!withRanks.contains(helper)) {
        helper.dismiss();
      }
    }
    await(List.copyOf(withRanks), helper -> helper.prepared);
    return withRanks.stream().flatMap(helper -> helper.prepared.join().notes().stream()).toList();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The action only posts an event.
  public RankProcesses beside(RankProcesses local, int linkPort, Losses losses) {
    for (Helper helper : withRanks) {
      helper.relayLinksTo(linkPort);
      helper.failure.thenAccept(
          failure ->
              losses.lost(helper.ranks(), failure.status(), String.valueOf(failure.getMessage())));
    }
    return new SpreadProcesses(local, byRank, List.copyOf(withRanks));
  }

  @Override
  public void hasLeft(int rank) {
    withRanks.forEach(helper -> helper.send(new HelperMessage.HasLeft(rank)));
  }

  @Override
  public void goOn() {
    withRanks.forEach(helper -> helper.send(new HelperMessage.GoOn()));
  }

  @Override
  public void close() {
    try {
      for (Helper helper : byHost.values()) {
        helper.dismiss();
      }
      long deadline = System.nanoTime() + Helper.PATIENCE.toNanos();
      for (Helper helper : byHost.values()) {
        helper.awaitDismissed(Duration.ofNanos(deadline - System.nanoTime()));
      }
    } catch (InterruptedException _) {
      byHost.values().forEach(Helper::cutOff);
      Thread.currentThread().interrupt();
    }
  }

  /** Returns when all have answered, and throws as soon as one has failed. */
  private void await(List<Helper> helpers, Function<Helper, CompletableFuture<?>> answer)
      throws InterruptedException {
    CompletableFuture<?> all =
        CompletableFuture.allOf(helpers.stream().map(answer).toArray(CompletableFuture<?>[]::new));
    CompletableFuture<?> failed =
        CompletableFuture.anyOf(
            helpers.stream().map(helper -> helper.failure).toArray(CompletableFuture<?>[]::new));
    try {
      if (CompletableFuture.anyOf(failed, all).get(limit.toSeconds(), TimeUnit.SECONDS)
          instanceof CommandFailure failure) {
        throw failure;
      }
    } catch (TimeoutException | ExecutionException _) {
      List<String> silent =
          helpers.stream()
              .filter(helper -> !answer.apply(helper).isDone())
              .map(helper -> helper.name)
              .toList();
      throw new CommandFailure(
          1,
          "cannot start ranks on "
              + String.join(", ", silent)
              + ": no answer in "
              + limit.toSeconds()
              + " s");
    }
  }
}
