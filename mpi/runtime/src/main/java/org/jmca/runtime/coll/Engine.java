package org.jmca.runtime.coll;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jmca.base.Context;
import org.jmca.base.Counter;
import org.jmca.runtime.fault.Faults;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.RankView;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Execution;
import org.jmca.spi.coll.Planner;
import org.jmca.spi.pml.ActivePml;
import org.jspecify.annotations.Nullable;

/** Drives one rank's schedules. All but {@link #stop} runs under the lock. */
final class Engine implements Progress.Source {
  private static final int MOST_IDLE = 16;
  private static final long SWEEP_NANOS = 100_000_000;
  private static final int REST_PER_SWEEP = 100;

  final ActivePml pml;
  final Faults faults;
  private final RankView rank;
  private final Progress progress;
  private final Counter calls;
  private final Counter betweenHosts;
  private final Counter scratchPeak;
  private final ArrayDeque<Execution> idle = new ArrayDeque<>();
  private final List<CollRequest> active = new ArrayList<>();
  // Those of which a transfer has completed, and those that wait for a task.
  private final Queue<CollRequest> due = new ArrayDeque<>();
  private boolean polled;
  private long nextSweep;

  Engine(RankView rank, ActivePml pml, Faults faults, Context context) {
    this.faults = faults;
    this.rank = rank;
    this.pml = pml;
    this.progress = rank.progress();
    this.calls = context.counter("calls", "Collectives begun, with persistent starts.");
    this.betweenHosts =
        context.counter(
            "messages_between_hosts", "Messages that collectives have sent to other hosts.");
    this.scratchPeak =
        context.counter("scratch_peak", "The most bytes of scratch memory that one call has used.");
  }

  Execution plan(Planner planner, Call call, int tag) {
    Execution execution =
        idle.isEmpty() ? new Execution(rank, pml, faults, betweenHosts) : idle.pop();
    execution.plan(planner, call, tag);
    calls.increment();
    scratchPeak.raiseTo(execution.scratchBytes());
    return execution;
  }

  /** Counts a call that needed no schedule. */
  void countBoundCall() {
    calls.increment();
  }

  /** Runs a call on the caller's thread alone, which may be the only one allowed at its buffers. */
  void run(Planner planner, Call call, int tag) {
    Execution execution = plan(planner, call, tag);
    for (Execution.State state = execution.advance();
        state != Execution.State.DONE;
        state = execution.advance()) {
      if (state == Execution.State.WAITING) {
        awaitOrAbandon(execution);
      } else {
        progress.unlock();
        try {
          execution.runUserCode();
        } finally {
          progress.lock();
        }
      }
    }
    MpiError failure = recycle(execution);
    if (failure != null) {
      throw failure;
    }
  }

  private void awaitOrAbandon(Execution execution) {
    try {
      progress.await(execution);
    } catch (MpiError cancelled) {
      if (progress instanceof ProgressEngine engine && engine.failure() == null) {
        execution.abandon(cancelled);
      }
      throw cancelled;
    }
  }

  @Nullable MpiError recycle(Execution execution) {
    if (execution.isInterrupted()) {
      faults.collectiveInterrupted();
    }
    if (idle.size() < MOST_IDLE) {
      idle.push(execution);
    }
    return execution.finish();
  }

  /** Advances a request now, and later whenever it can move. */
  void drive(CollRequest request) {
    if (request.advance()) {
      if (!polled) {
        polled = true;
        nextSweep = System.nanoTime() + SWEEP_NANOS;
        progress.activate(this);
      }
      request.place = active.size();
      active.add(request);
      visitIfAtTask(request);
    }
  }

  /** Has the next poll look at a request. */
  void visit(CollRequest request) {
    if (!request.isDue) {
      request.isDue = true;
      due.add(request);
    }
  }

  @Override
  public int poll() {
    if (due.isEmpty() && System.nanoTime() - nextSweep > 0) {
      sweep();
    }
    int events = 0;
    for (int left = due.size(); left > 0; left--) {
      CollRequest request = due.remove();
      request.isDue = false;
      if (request.place >= 0 && request.canAdvance()) {
        events++;
        retire(request);
        drive(request);
      } else if (request.place >= 0) {
        visitIfAtTask(request);
      }
    }
    if (active.isEmpty()) {
      polled = false;
      progress.deactivate(this);
    }
    return events;
  }

  /** A call that stands still may do so because ranks disagree. Many are looked at less often. */
  private void sweep() {
    long began = System.nanoTime();
    for (CollRequest request : active) {
      request.searchForStrays();
      visit(request);
    }
    long now = System.nanoTime();
    nextSweep = now + Math.max(SWEEP_NANOS, (now - began) * REST_PER_SWEEP);
  }

  private void visitIfAtTask(CollRequest request) {
    if (request.isAtTask()) {
      visit(request);
    }
  }

  private void retire(CollRequest request) {
    CollRequest last = active.removeLast();
    if (last != request) {
      last.place = request.place;
      active.set(last.place, last);
    }
    request.place = -1;
  }

  /** Those that are under way, oldest first on each communicator. */
  List<CollRequest> active() {
    List<CollRequest> all = new ArrayList<>(active);
    all.sort((one, other) -> Long.compare(one.number, other.number));
    return all;
  }

  void stop() {
    progress.lock();
    try {
      active.clear();
      due.clear();
      idle.clear();
      progress.deactivate(this);
    } finally {
      progress.unlock();
    }
  }
}
