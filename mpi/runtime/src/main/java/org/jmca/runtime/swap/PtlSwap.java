package org.jmca.runtime.swap;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import org.jmca.base.Components;
import org.jmca.base.Instance;
import org.jmca.base.McaException;
import org.jmca.base.Query;
import org.jmca.base.Selected;
import org.jmca.base.Selection;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Message;
import org.jmca.runtime.progress.Absence;
import org.jmca.runtime.route.Launcher;
import org.jmca.spi.ptl.PtlComponent;
import org.jmca.spi.ptl.PtlModule;
import org.jspecify.annotations.Nullable;

/** Passes the open link to the launcher on to another module. Messages do not pause for it. */
final class PtlSwap implements Swap {
  private static final String OPEN = "open";
  private static final String SWITCH = "switch";
  private static final Duration CALLS_TO_END = Duration.ofSeconds(3);

  private final Change change;
  private final Launcher launcher;
  private final Components<PtlComponent> ptls;
  private final Query<PtlComponent, PtlModule> query;
  private final @Nullable Absence absence;
  private final Selection<PtlModule> before;
  private final @Nullable Absence absenceBefore;
  private @Nullable Selection<PtlModule> next;
  private boolean reserved;

  PtlSwap(
      Change change,
      Launcher launcher,
      Components<PtlComponent> ptls,
      Query<PtlComponent, PtlModule> query,
      @Nullable Absence absence) {
    this.change = change;
    this.launcher = launcher;
    this.ptls = ptls;
    this.query = query;
    this.absence = change.order().isForced() ? absence : null;
    this.before = launcher.selection();
    this.absenceBefore = launcher.absence();
  }

  @Override
  public void lead(Rounds rounds) {
    rounds.run(OPEN, Message.EMPTY);
    rounds.run(SWITCH, Message.EMPTY);
  }

  @Override
  public Message step(String name, Message input) {
    if (change.order().isForced() && change.order().origin() != launcher.job().rank()) {
      return Message.EMPTY;
    }
    switch (name) {
      case OPEN -> open();
      case SWITCH -> switchOver();
      default -> throw Swap.unknownStep(name);
    }
    return Message.EMPTY;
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
    change.write();
    try {
      next = ptls.selectOne("the launcher", change.roster(ptls), query);
      change.requireSound(next);
    } catch (McaException none) {
      if (absence == null) {
        throw none;
      }
    }
  }

  private void switchOver() {
    if (next != null && instances(next).equals(instances(before))) {
      return;
    }
    reserved = launcher.reserve(CALLS_TO_END);
    if (!reserved) {
      throw new ControlException("it is waiting for its launcher, as in MPI.Finalize");
    }
    try {
      if (next == null) {
        launcher.vacate(requireNonNull(absence));
      } else {
        launcher.serveWith(next);
      }
    } catch (IOException | RuntimeException refusal) {
      if (absence == null) {
        throw new ControlException(
            "no provider would be left for the link to the launcher: %s cannot take it over: %s"
                .formatted(
                    instances(requireNonNull(next)).getLast().identity(),
                    ControlException.reasonOf(refusal)));
      }
      launcher.vacate(absence);
    }
  }

  private static List<Instance<?>> instances(Selection<PtlModule> selection) {
    return selection.modules().stream().<Instance<?>>map(Selected::instance).toList();
  }
}
