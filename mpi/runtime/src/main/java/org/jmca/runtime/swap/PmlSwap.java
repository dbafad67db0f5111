package org.jmca.runtime.swap;

import java.util.List;
import org.jmca.base.Components;
import org.jmca.base.Instance;
import org.jmca.base.McaException;
import org.jmca.base.Selected;
import org.jmca.base.Selection;
import org.jmca.runtime.RankCore;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Message;
import org.jmca.runtime.progress.Absence;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.spi.pml.PmlComponent;
import org.jmca.spi.pml.PmlModule;
import org.jspecify.annotations.Nullable;

/** Chooses the pml and its wrappers afresh, and has them take over the queues and transfers. */
final class PmlSwap implements Swap {
  private static final String OPEN = "open";
  private static final String SWITCH = "switch";

  private final Change change;
  private final RankCore core;
  private final ProgressEngine progress;
  private final Components<PmlComponent> pmls;
  private final Quiet quiet;
  private final @Nullable Absence absence;
  private final boolean forced;
  private @Nullable Selection<PmlModule> next;

  // A module that has handed over takes no more calls, so going back needs a new one.
  private @Nullable Selection<PmlModule> fallback;
  private boolean switched;

  PmlSwap(
      Change change,
      RankCore core,
      Components<PmlComponent> pmls,
      Quiet quiet,
      @Nullable Absence absence) {
    this.change = change;
    this.core = core;
    this.progress = core.progress();
    this.pmls = pmls;
    this.quiet = quiet;
    this.absence = absence;
    this.forced = change.order().isForced();
  }

  @Override
  public void lead(Rounds rounds) {
    List<Message> protocols = rounds.run(OPEN, Message.EMPTY);
    for (int rank = 1; rank < protocols.size(); rank++) {
      String first = protocols.getFirst().text(0);
      String other = protocols.get(rank).text(0);
      if (!other.equals(first)) {
        throw new ControlException(
            "rank %d would use %s, but rank 0 %s".formatted(rank, other, first));
      }
    }
    // A container's command leaves the protocol as it is, so fragments may stay in flight.
    if (!forced) {
      Quiet.lead(rounds);
    }
    rounds.run(SWITCH, Message.EMPTY);
  }

  @Override
  public Message step(String name, Message input) {
    return switch (name) {
      case OPEN -> Message.of(forced ? openAlone() : open());
      case PAUSE -> quiet.pause();
      case Quiet.DRAIN -> quiet.drain(input);
      case SWITCH -> {
        if (!forced || change.order().origin() == core.job().rank()) {
          switched = true;
          BtlSwap.underLock(progress, () -> switchTo(next));
        }
        yield Message.EMPTY;
      }
      default -> throw Swap.unknownStep(name);
    };
  }

  @Override
  public void commit() {
    quiet.resume();
  }

  @Override
  public void abort() {
    if (switched) {
      BtlSwap.underLock(progress, () -> switchTo(fallback));
    }
    quiet.resume();
  }

  @Override
  public void finish() {
    for (Selection<?> selection : pmls.selections()) {
      if (!selection.equals(core.pmlSelection())) {
        selection.close();
      }
    }
  }

  private String open() {
    fallback = selectOpen();
    change.write();
    try {
      next = select(change.roster(pmls));
    } catch (McaException none) {
      // Wrappers alone may be left, and they serve nothing.
      boolean stop = change.order().verb() == Order.Verb.STOP;
      throw stop
          ? new ControlException(change.component() + " is the last provider: " + none.getMessage())
          : none;
    }
    change.requireSound(next);
    String protocol = RankCore.protocolOf(next);
    if (!protocol.equals(core.pmlProtocol()) && core.joins().any()) {
      throw new ControlException("a connected job goes on speaking " + core.pmlProtocol());
    }
    if (fallback == null && !protocol.equals(core.pmlProtocol())) {
      throw new ControlException("it holds fragments of " + core.pmlProtocol() + " still");
    }
    quiet.rehearse();
    BtlSwap.underLock(progress, () -> core.pml().pending()); // rehearses the hand-over
    return protocol;
  }

  private String openAlone() {
    if (change.order().origin() == core.job().rank()) {
      fallback = selectOpen();
      try {
        Selection<PmlModule> chosen = select(change.roster(pmls));
        // The other ranks go on speaking the old protocol.
        next = RankCore.protocolOf(chosen).equals(core.pmlProtocol()) ? chosen : null;
      } catch (McaException none) {
        pmls.context().log().info(ControlException.reasonOf(none));
      }
      if (next == null && change.order().verb() == Order.Verb.BUNDLE_STARTED) {
        throw new ControlException("the other ranks speak " + core.pmlProtocol());
      }
    }
    return core.pmlProtocol();
  }

  /** New modules of the components that are in use. */
  private @Nullable Selection<PmlModule> selectOpen() {
    Selection<PmlModule> now = core.pmlSelection();
    if (now == null) {
      return null;
    }
    List<Instance<?>> used = now.modules().stream().<Instance<?>>map(Selected::instance).toList();
    return select(pmls.instances().stream().filter(used::contains).toList());
  }

  private Selection<PmlModule> select(List<Instance<PmlComponent>> among) {
    return pmls.selectOne("messages", among, (pml, base) -> pml.query(core.context(base)));
  }

  /** Under the lock. With null, or if the successor throws, the rank is left parked. */
  private void switchTo(@Nullable Selection<PmlModule> successor) {
    ParkedPml parked =
        core.pml() instanceof ParkedPml already
            ? already
            : new ParkedPml(core.pml().handOver(), progress);
    core.usePml(null, parked);
    if (successor == null) {
      parked.dropMemos();
      if (absence != null) {
        parked.expect(absence);
      }
      return;
    }
    PmlModule module = successor.module();
    core.usePml(successor, module); // first, as a request that completes may start another
    try {
      parked.passTo(module);
    } catch (RuntimeException | Error refusal) {
      core.usePml(null, parked);
      throw stopPolling(module, refusal);
    }
  }

  private static ControlException stopPolling(PmlModule module, Throwable refusal) {
    try {
      var _ = module.handOver();
    } catch (RuntimeException again) {
      refusal.addSuppressed(again);
    }
    return new ControlException("the new pml failed to take over: " + refusal);
  }
}
