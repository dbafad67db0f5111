package org.jmca.cli.remote;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jmca.spi.plm.RankCommand;
import org.jmca.spi.plm.RankProcesses;

/** The processes of a job on several hosts: the launcher's own children, and its helpers'. */
record SpreadProcesses(RankProcesses local, Map<Integer, Helper> helperOfRank, List<Helper> helpers)
    implements RankProcesses {
  @Override
  public Process start(RankCommand command) throws IOException {
    Helper helper = helperOfRank.get(command.rank());
    return helper == null ? local.start(command) : helper.start(command);
  }

  @Override
  public void exited(Process rank) {
    if (!(rank instanceof RemoteProcess)) {
      local.exited(rank);
    }
  }

  @Override
  public void signal(String name) {
    tellAll(new HelperMessage.Signal(name));
    local.signal(name);
  }

  @Override
  public void suspend() {
    tellAll(new HelperMessage.Signal("STOP"));
    helpers.forEach(Helper::awaitSent);
    local.suspend();
  }

  @Override
  public void terminate() {
    tellAll(new HelperMessage.Terminate());
    local.terminate();
  }

  @Override
  public boolean isAnyAlive() {
    return local.isAnyAlive() || helpers.stream().anyMatch(Helper::isAnyAlive);
  }

  @Override
  public void kill() {
    helpers.forEach(Helper::kill);
    local.kill();
  }

  @Override
  public String stacks(Process rank) {
    return rank instanceof RemoteProcess remote ? remote.helper.stacks(remote) : local.stacks(rank);
  }

  @Override
  public void finish() throws InterruptedException {
    local.finish();
  }

  private void tellAll(HelperMessage message) {
    helpers.forEach(helper -> helper.send(message));
  }
}
