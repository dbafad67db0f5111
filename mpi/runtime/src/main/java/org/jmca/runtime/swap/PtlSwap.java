package org.jmca.runtime.swap;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import org.jmca.base.Components;
import org.jmca.base.Framework;
import org.jmca.base.Instance;
import org.jmca.base.McaException;
import org.jmca.base.Query;
import org.jmca.base.Selected;
import org.jmca.base.Selection;
import org.jmca.base.container.Change;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Handlers;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.progress.MissingComponent;
import org.jmca.runtime.route.LauncherConnection;
import org.jmca.runtime.route.LostPeers;
import org.jmca.runtime.route.Peers;
import org.jmca.spi.ptl.PtlComponent;
import org.jmca.spi.ptl.PtlModule;
import org.jspecify.annotations.Nullable;

/** Passes the open link to the launcher on to another module. Messages do not pause for it. */
public final class PtlSwap implements JobSwap {
  /** The rule of the ptl framework. */
  public record Rule(
      Components<PtlComponent> ptls,
      Query<PtlComponent, PtlModule> query,
      LauncherConnection launcher,
      Peers peers,
      LostPeers lost)
      implements JobSwapRule {
    @Override
    public Framework<?> framework() {
      return PtlComponent.FRAMEWORK;
    }

    @Override
    public JobSwap begin(JobChange change) {
      return new PtlSwap(this, change);
    }
  }

  private static final Topic<Nothing, Nothing> OPEN = JobSwap.step("open", Nothing.class);
  private static final Topic<Nothing, Nothing> SWITCH = JobSwap.step("switch", Nothing.class);
  private static final String NO_PROVIDER =
      "no provider would be left for the link to the launcher: ";
  private static final Duration CALLS_TO_END = Duration.ofSeconds(3);

  private final Change change;
  private final boolean bystander;
  private final Peers peers;
  private final LostPeers lost;
  private final LauncherConnection launcher;
  private final Components<PtlComponent> ptls;
  private final Query<PtlComponent, PtlModule> query;
  private final @Nullable MissingComponent missing;
  private final Selection<PtlModule> before;
  private final @Nullable MissingComponent absenceBefore;
  private @Nullable Selection<PtlModule> next;
  private boolean reserved;

  private PtlSwap(Rule rule, JobChange job) {
    this.change = job.local();
    this.bystander = job.bystander();
    this.launcher = rule.launcher();
    this.peers = rule.peers();
    this.lost = rule.lost();
    this.ptls = rule.ptls();
    this.query = rule.query();
    this.missing = change.isForced() ? job.missing() : null;
    this.before = launcher.selection();
    this.absenceBefore = launcher.absence();
  }

  @Override
  public void lead(Rounds rounds) {
    rounds.run(OPEN);
    rounds.run(SWITCH);
  }

  @Override
  public Handlers steps() {
    return new Handlers().run(OPEN, _ -> open()).run(SWITCH, _ -> switchOver());
  }

  @Override
  public void commit() {
    launcher.release();
  }

  @Override
  public void abort() {
    try {
      if (reserved && absenceBefore != null) {
        launcher.vacate(absenceBefore);
      } else if (reserved) {
        launcher.serveWith(before);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } finally {
      launcher.release();
    }
  }

  @Override
  public void finish() {
    for (Selection<?> selection : ptls.selections()) {
      if (!selection.equals(launcher.selection()) || launcher.absence() != null) {
        selection.close();
      }
    }
  }

  private void open() {
    if (bystander) {
      return;
    }
    if (lost.areSurvived()) {
      // Whoever takes over from a dead coordinator must reach all, with no launcher to ask.
      lost.living().stream().map(peers::get).forEach(peers::card);
    }
    change.write();
    try {
      next = ptls.selectOne("the launcher", change.roster(ptls), query);
    } catch (McaException none) {
      if (missing == null) {
        throw new ControlException(NO_PROVIDER + none.getMessage(), none);
      }
      return;
    }
    change.requireSound(next);
  }

  private void switchOver() {
    if (bystander || (next != null && instances(next).equals(instances(before)))) {
      return;
    }
    reserved = launcher.reserve(CALLS_TO_END);
    if (!reserved) {
      throw new ControlException("it is waiting for its launcher, as in MPI.Finalize");
    }
    try {
      if (next == null) {
        launcher.vacate(requireNonNull(missing));
      } else {
        launcher.serveWith(next);
      }
    } catch (IOException | RuntimeException refusal) {
      if (missing == null) {
        throw new ControlException(
            NO_PROVIDER
                + "%s cannot take it over: %s"
                    .formatted(
                        instances(requireNonNull(next)).getLast().identity(),
                        ControlException.reasonOf(refusal)));
      }
      launcher.vacate(missing);
    }
  }

  private static List<Instance<?>> instances(Selection<PtlModule> selection) {
    return selection.modules().stream().<Instance<?>>map(Selected::instance).toList();
  }
}
