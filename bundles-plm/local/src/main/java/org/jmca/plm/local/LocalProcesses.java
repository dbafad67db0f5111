package org.jmca.plm.local;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jmca.spi.plm.RankCommand;
import org.jmca.spi.plm.RankProcesses;

/** The launcher's own ranks, and their descendants. */
final class LocalProcesses implements RankProcesses {
  private final ProcessSetup setup;
  private final Path jobFolder;
  private final Reaper reaper;
  private final Set<ProcessHandle> ranks = new HashSet<>();
  private final List<ProcessHandle> ending = new ArrayList<>();

  LocalProcesses(Path installation, Path jobFolder) throws IOException {
    this.setup = new ProcessSetup(installation, jobFolder);
    this.jobFolder = jobFolder;
    this.reaper = new Reaper(jobFolder);
  }

  @Override
  public Process start(RankCommand command) throws IOException {
    Process process =
        setup
            .builder(command)
            .redirectInput(
                command.input() == RankCommand.Input.INHERITED ? Redirect.INHERIT : Redirect.PIPE)
            .redirectErrorStream(command.mergesErrors())
            .start();
    reaper.add(process);
    ranks.add(process.toHandle());
    if (command.input() != RankCommand.Input.PIPED) {
      process.getOutputStream().close();
    }
    return process;
  }

  @Override
  public void exited(Process rank) {
    reaper.drop(rank);
  }

  @Override
  public void signal(String name) {
    reaper.signalRanks(name);
  }

  @Override
  public void suspend() {
    reaper.suspendJob();
  }

  @Override
  public void terminate() {
    ending.addAll(all());
    reaper.signalRanks("CONT");
    ending.forEach(ProcessHandle::destroy);
  }

  @Override
  public boolean isAnyAlive() {
    return ending.stream().anyMatch(ProcessHandle::isAlive);
  }

  @Override
  public void kill() {
    ending.addAll(all());
    ending.forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  public String stacks(Process rank) {
    return StackTraces.of(rank, jobFolder.resolve("stack." + rank.pid()));
  }

  @Override
  public void finish() throws InterruptedException {
    reaper.dismiss();
  }

  /**
   * Parents come before their children, so that a script does not go on to its next command. The
   * launcher's other children, such as ssh and the reaper, are left out.
   */
  private List<ProcessHandle> all() {
    Set<ProcessHandle> all = new LinkedHashSet<>();
    for (ProcessHandle process : ProcessHandle.current().descendants().toList()) {
      if (ranks.contains(process) || process.parent().filter(all::contains).isPresent()) {
        all.add(process);
      }
    }
    return List.copyOf(all);
  }
}
