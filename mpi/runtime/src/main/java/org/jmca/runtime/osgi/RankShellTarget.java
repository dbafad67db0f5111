package org.jmca.runtime.osgi;

import java.util.List;
import org.jmca.base.Framework;
import org.jmca.base.Mca;
import org.jmca.base.ParamInfo;
import org.jmca.base.container.ComponentTable;
import org.jmca.base.shell.ShellTarget;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankParams;

/** Shows the container's rank to the {@code mca:} commands, or else what the next would find. */
record RankShellTarget(SharedRank shared) implements ShellTarget {
  @Override
  public List<Framework<?>> frameworks() {
    return RankParams.FRAMEWORKS;
  }

  @Override
  public String list() {
    Rank rank = shared.running();
    return rank == null ? shared.inspect(RankShellTarget::components) : rank.swaps().list();
  }

  @Override
  public List<ParamInfo> params() {
    return shared.inspect(Mca::params);
  }

  /** It writes on every rank of a running job, and on this one's successors. */
  @Override
  public String set(String name, String value) {
    Rank rank = shared.running();
    String outcome = "";
    if (rank == null) {
      shared.inspect(mca -> mca.prepareWrite(name, value)); // It throws if the write is bad.
    } else {
      outcome = rank.swaps().set(name, value);
    }
    shared.remember(name, value);
    return outcome;
  }

  private static String components(Mca mca) {
    StringBuilder text = new StringBuilder("No session is open. The next would find:\n");
    for (Framework<?> framework : RankParams.FRAMEWORKS) {
      text.append(ComponentTable.of(mca.open(framework).instances(), "ready"));
    }
    return text.toString();
  }
}
