package org.jmca.runtime.coll;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jmca.base.Context;
import org.jmca.base.Counter;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.RankView;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Execution;
import org.jmca.spi.coll.Planner;
import org.jspecify.annotations.Nullable;

/** Drives one rank's schedules. All but {@link #stop} runs under the lock. */
final class Engine implements Progress.Source {
  private static final int MOST_IDLE = 16;

  private final RankView rank;
  private final Progress progress;
  private final Counter calls;
  private final Counter betweenHosts;
  private final Counter scratchPeak;
  private final ArrayDeque<Execution> idle = new ArrayDeque<>();
  private final List<CollRequest> active = new ArrayList<>();

  Engine(RankView rank, Context context) {
    this.rank = rank;
    this.progress = rank.progress();
    this.calls = context.counter("calls", "Collectives begun, with persistent starts.");
    this.betweenHosts =
        context.counter(
            "messages_between_hosts", "Messages that collectives have sent to other hosts.");
    this.scratchPeak =
        context.counter("scratch_peak", "The most bytes of scratch memory that one call has used.");
  }

  Execution plan(Planner planner, Call call, int tag) {
    Execution execution = idle.isEmpty() ? new Execution(rank, betweenHosts) : idle.pop();
    execution.plan(planner, call, tag);
    calls.increment();
    scratchPeak.raiseTo(execution.scratchBytes());
    return execution;
  }

  /** Runs a call on the caller's thread alone, which may be the only one allowed at its buffers. */
  void run(Planner planner, Call call, int tag) {
    Execution execution = plan(planner, call, tag);
    for (Execution.State state = execution.advance();
        state != Execution.State.DONE;
        state = execution.advance()) {
      if (state == Execution.State.WAITING) {
        progress.await(execution);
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

  @Nullable MpiError recycle(Execution execution) {
    if (idle.size() < MOST_IDLE) {
      idle.push(execution);
    }
    return execution.finish();
  }

  /** Advances a request now, and in every poll until it needs no more. */
  void drive(CollRequest request) {
    if (request.advance()) {
      if (active.isEmpty()) {
        progress.activate(this);
      }
      active.add(request);
    }
  }

  @Override
  public int poll() {
    int events = 0;
    int kept = 0;
    // A listener of a completed request may start another, which joins the end of the list.
    for (int i = 0; i < active.size(); i++) {
      CollRequest request = active.get(i);
      boolean ready = request.canAdvance();
      events += ready ? 1 : 0;
      if (!ready || request.advance()) {
        active.set(kept++, request);
      }
    }
    while (active.size() > kept) {
      active.removeLast();
    }
    if (kept == 0) {
      progress.deactivate(this);
    }
    return events;
  }

  List<CollRequest> active() {
    return List.copyOf(active);
  }

  void stop() {
    progress.lock();
    try {
      active.clear();
      idle.clear();
      progress.deactivate(this);
    } finally {
      progress.unlock();
    }
  }
}
