package org.jmca.runtime.osgi;

import java.util.List;
import java.util.function.Function;
import org.jmca.base.Framework;
import org.jmca.base.Mca;
import org.jmca.base.ParamInfo;
import org.jmca.base.container.ComponentTable;
import org.jmca.base.shell.ShellTarget;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankParams;

/** Shows the container's rank to the {@code mca:} commands, or else what the next would find. */
record RankShellTarget(SharedRank shared, ContainerParams next) implements ShellTarget {
  @Override
  public List<Framework<?>> frameworks() {
    return RankParams.FRAMEWORKS;
  }

  @Override
  public String list() {
    Rank rank = shared.running();
    return rank == null ? inspectNext(RankShellTarget::components) : rank.swaps().list();
  }

  @Override
  public String status() {
    Rank rank = shared.running();
    String obstacle = shared.obstacle();
    if (obstacle != null) {
      return "No session can be opened: " + obstacle;
    }
    return rank == null ? "No session is open. One can be opened." : rank.status();
  }

  @Override
  public List<ParamInfo> params() {
    Rank rank = shared.running();
    return rank == null ? inspectNext(Mca::params) : ContainerParams.params(rank);
  }

  /** It writes on every rank of a running job, and on this one's successors. */
  @Override
  public String set(String name, String value) {
    Rank rank = shared.running();
    String outcome = "";
    if (rank == null) {
      inspectNext(mca -> mca.prepareWrite(name, value)); // It throws if the write is bad.
    } else {
      outcome = rank.swaps().set(name, value);
    }
    next.remember(name, value);
    return outcome;
  }

  private <T> T inspectNext(Function<Mca, T> question) {
    try (Mca mca = next.probe()) {
      RankParams.register(mca.context("mpi"));
      RankParams.FRAMEWORKS.forEach(mca::register);
      return question.apply(mca);
    }
  }

  private static String components(Mca mca) {
    StringBuilder text = new StringBuilder("No session is open. The next would find:\n");
    for (Framework<?> framework : RankParams.FRAMEWORKS) {
      text.append(ComponentTable.of(mca.register(framework), "ready"));
    }
    return text.toString();
  }
}
