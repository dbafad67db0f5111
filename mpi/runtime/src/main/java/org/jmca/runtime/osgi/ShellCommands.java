package org.jmca.runtime.osgi;

import java.util.Comparator;
import java.util.List;
import org.jmca.base.ComponentState;
import org.jmca.base.Framework;
import org.jmca.base.Instance;
import org.jmca.base.Mca;
import org.jmca.base.ParamInfo;
import org.jmca.runtime.Rank;

/** Gogo's {@code mca:} commands. The shell finds them by reflection, and shows what they throw. */
public final class ShellCommands {
  private final SharedRank shared;

  ShellCommands(SharedRank shared) {
    this.shared = shared;
  }

  /** Prints what {@code jmca ctl list} does, or with no rank running what the next would find. */
  public void list() {
    Rank rank = shared.running();
    String text = rank == null ? shared.inspect(ShellCommands::components) : rank.swaps().list();
    System.out.println(text.stripTrailing());
  }

  /** Prints every parameter with its value and its source. */
  public void params() {
    params("");
  }

  /** Prints the parameters whose names begin so. */
  public void params(String prefix) {
    List<ParamInfo> found =
        shared.inspect(Mca::params).stream()
            .filter(param -> param.name().startsWith(prefix))
            .sorted(Comparator.comparing(ParamInfo::name))
            .toList();
    if (found.isEmpty()) {
      throw new IllegalArgumentException("no parameter's name begins with " + prefix);
    }
    for (ParamInfo param : found) {
      System.out.printf(
          "%s = %s (%s%s)%n",
          param.name(), param.value(), param.source(), param.settable() ? ", settable" : "");
    }
  }

  /** Writes a settable parameter, on every rank of a running job and on this one's successors. */
  public void set(String name, String value) {
    Rank rank = shared.running();
    if (rank == null) {
      shared.inspect(mca -> mca.prepareWrite(name, value)); // It throws if the write is bad.
    } else {
      System.out.println(rank.swaps().set(name, value).stripTrailing());
    }
    shared.remember(name, value);
  }

  private static String components(Mca mca) {
    StringBuilder text = new StringBuilder("No session is open. The next would find:\n");
    for (Framework<?> framework : Rank.FRAMEWORKS) {
      for (Instance<?> each : mca.open(framework).instances()) {
        String state = each.state() == ComponentState.OPEN ? "ready" : each.reason();
        text.append("%-16s %-8s %s%n".formatted(each.identity(), each.identity().version(), state));
      }
    }
    return text.toString();
  }
}
