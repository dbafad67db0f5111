package org.jmca.runtime.swap;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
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
import org.jmca.runtime.joined.Joins;
import org.jmca.runtime.progress.MissingComponent;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.request.PmlSlot;
import org.jmca.spi.pml.PmlComponent;
import org.jmca.spi.pml.PmlModule;
import org.jspecify.annotations.Nullable;

/** Chooses the pml and its wrappers afresh, and has them take over the queues and transfers. */
public final class PmlSwap implements JobSwap {
  /** The rule of the pml framework. */
  public record Rule(
      Components<PmlComponent> pmls,
      Query<PmlComponent, PmlModule> query,
      PmlSlot slot,
      Joins joins,
      Quiescence quiescence)
      implements JobSwapRule {
    @Override
    public Framework<?> framework() {
      return PmlComponent.FRAMEWORK;
    }

    @Override
    public JobSwap begin(JobChange change) {
      return new PmlSwap(this, change);
    }

    @Override
    public boolean swapsOnWrite() {
      return true;
    }
  }

  /** The answer is the protocol that the rank would speak. */
  private static final Topic<Nothing, String> OPEN = JobSwap.step("open", String.class);

  private static final Topic<Nothing, Nothing> SWITCH = JobSwap.step("switch", Nothing.class);

  private final Rule rule;
  private final JobChange job;
  private final Change change;
  private final PmlSlot slot;
  private final ProgressEngine progress;
  private final Components<PmlComponent> pmls;
  private final Quiescence quiescence;
  private final @Nullable MissingComponent missing;
  private final boolean forced;
  private @Nullable Selection<PmlModule> next;

  // A module that has handed over takes no more calls, so going back needs a new one.
  private @Nullable Selection<PmlModule> fallback;
  private boolean switched;

  private PmlSwap(Rule rule, JobChange job) {
    this.rule = rule;
    this.job = job;
    this.change = job.local();
    this.slot = rule.slot();
    this.pmls = rule.pmls();
    this.quiescence = rule.quiescence();
    this.progress = quiescence.progress();
    this.missing = job.missing();
    this.forced = change.isForced();
  }

  @Override
  public void lead(Rounds rounds) {
    SortedMap<Integer, String> protocols = rounds.run(OPEN);
    Map.Entry<Integer, String> first = protocols.firstEntry();
    protocols.forEach(
        (rank, other) -> {
          if (!other.equals(first.getValue())) {
            throw new ControlException(
                "rank %d would use %s, but rank %d %s"
                    .formatted(rank, other, first.getKey(), first.getValue()));
          }
        });
    // A container's command leaves the protocol as it is, so fragments may stay in flight.
    if (!forced) {
      Quiescence.lead(rounds);
    }
    rounds.run(SWITCH);
  }

  @Override
  public Handlers steps() {
    return new Handlers()
        .on(OPEN, _ -> forced ? openAlone() : open())
        .on(Quiescence.PAUSE, _ -> quiescence.pause())
        .run(Quiescence.DRAIN, counts -> quiescence.drain(counts, job.limit()))
        .run(SWITCH, _ -> switchOver());
  }

  @Override
  public void commit() {
    quiescence.resume();
  }

  @Override
  public void abort() {
    if (switched) {
      progress.runFirst(() -> switchTo(fallback));
    }
    quiescence.resume();
  }

  @Override
  public void finish() {
    for (Selection<?> selection : pmls.selections()) {
      if (!selection.equals(slot.selection())) {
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
      boolean stop = change.isStop();
      throw stop
          ? new ControlException(change.component() + " is the last provider: " + none.getMessage())
          : none;
    }
    change.requireSound(next);
    String protocol = PmlSlot.protocolOf(next);
    if (!protocol.equals(slot.protocol()) && rule.joins().any()) {
      throw new ControlException("a connected job goes on speaking " + slot.protocol());
    }
    if (fallback == null && !protocol.equals(slot.protocol())) {
      throw new ControlException("it holds fragments of " + slot.protocol() + " still");
    }
    quiescence.rehearse();
    progress.runFirst(() -> slot.module().pending()); // rehearses the hand-over
    return protocol;
  }

  private void switchOver() {
    if (!job.bystander()) {
      switched = true;
      progress.runFirst(() -> switchTo(next));
    }
  }

  private String openAlone() {
    if (!job.bystander()) {
      fallback = selectOpen();
      try {
        Selection<PmlModule> chosen = select(change.roster(pmls));
        // The other ranks go on speaking the old protocol.
        next = PmlSlot.protocolOf(chosen).equals(slot.protocol()) ? chosen : null;
      } catch (McaException none) {
        pmls.context().log().info(ControlException.reasonOf(none));
        // A wrapper may start before what it wraps, and then waits with the rank.
        if (slot.selection() == null) {
          return slot.protocol();
        }
      }
      if (next == null && job.bundleStarted()) {
        throw new ControlException("the other ranks speak " + slot.protocol());
      }
    }
    return slot.protocol();
  }

  /** New modules of the components that are in use. */
  private @Nullable Selection<PmlModule> selectOpen() {
    Selection<PmlModule> now = slot.selection();
    if (now == null) {
      return null;
    }
    List<Instance<?>> used = now.modules().stream().<Instance<?>>map(Selected::instance).toList();
    return select(pmls.instances().stream().filter(used::contains).toList());
  }

  private Selection<PmlModule> select(List<Instance<PmlComponent>> among) {
    return pmls.selectOne("messages", among, rule.query());
  }

  /** Under the lock. With null, or if the successor throws, the rank is left parked. */
  private void switchTo(@Nullable Selection<PmlModule> successor) {
    ParkedPml parked =
        slot.unguarded() instanceof ParkedPml already
            ? already
            : new ParkedPml(slot.module().handOver(), progress);
    slot.use(null, parked);
    if (successor == null) {
      parked.dropMemos();
      if (missing != null) {
        parked.expect(missing);
      }
      return;
    }
    PmlModule module = successor.module();
    slot.use(successor, module); // first, as a request that completes may start another
    try {
      parked.passTo(module);
    } catch (RuntimeException | Error refusal) {
      slot.use(null, parked);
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
