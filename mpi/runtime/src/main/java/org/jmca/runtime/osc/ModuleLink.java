package org.jmca.runtime.osc;

import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jmca.runtime.osc.WindowWait.Need;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.Request;
import org.jmca.spi.osc.OscModule;
import org.jmca.support.thread.Deadline;
import org.jspecify.annotations.Nullable;

/** A window's way to its module, which can break, and the waiting on it. */
final class ModuleLink {
  private static final int POLL_AFTER = 1024;

  final Communicator comm;
  final ProgressEngine progress;
  final String key;

  /** Those that are pending; guarded by the lock. */
  final Set<AccessRequest> requests = new HashSet<>();

  final UnreportedErrors unreported = new UnreportedErrors();

  /** The members that have left the window without freeing it; guarded by the lock. */
  private final BitSet leavers = new BitSet();

  private final String description;
  private Consumer<Boolean> tellOthers = _ -> {};
  private volatile @Nullable OscModule module;
  private volatile String whyBroken = "is not open";
  private volatile ErrorClass breach = ErrorClass.WIN;
  private volatile String name = "";
  // Unguarded: a lost update only delays a poll.
  private int effort;

  ModuleLink(Communicator comm, ProgressEngine progress, String key, String description) {
    this.comm = comm;
    this.progress = progress;
    this.key = key;
    this.description = description;
  }

  OscModule module() {
    OscModule open = module;
    if (open == null) {
      throw failure();
    }
    return open;
  }

  /** Once it is broken. */
  MpiError failure() {
    return new MpiError(breach, this + " " + whyBroken);
  }

  boolean hasDeadMember() {
    return breach == ErrorClass.PROC_FAILED;
  }

  @Nullable OscModule moduleIfOpen() {
    return module;
  }

  boolean isBroken() {
    return module == null;
  }

  void open(OscModule chosen) {
    module = chosen;
  }

  /** Under the lock: ends every wait and later call. Returns false if that has happened before. */
  boolean sever(String why) {
    return sever(ErrorClass.WIN, why);
  }

  /** Under the lock. Locks and memory may be in any state, so nothing of the window goes on. */
  void memberDied(int member) {
    boolean _ = sever(ErrorClass.PROC_FAILED, "has failed, as its rank " + member + " has died");
  }

  private boolean sever(ErrorClass errorClass, String why) {
    OscModule open = module;
    if (open == null) {
      return false;
    }
    whyBroken = why;
    breach = errorClass;
    module = null;
    open.stop();
    requests.forEach(request -> request.fail(failure()));
    requests.clear();
    progress.wake();
    return true;
  }

  /**
   * The action tells the other members, under the lock, that this one has left, and whether they
   * can go on.
   */
  void onLeaving(Consumer<Boolean> action) {
    tellOthers = action;
  }

  /** Under the lock: severs the link. The others go on, until they need this member. */
  void leave(String why) {
    OscModule open = module;
    boolean inOrder = open == null || open.canLeave();
    if (sever(why)) {
      tellOthers.accept(inOrder);
    }
  }

  /** Under the lock. All that the member had sent has arrived. */
  void memberLeft(int member) {
    leavers.set(member);
    OscModule open = module;
    if (open != null) {
      open.memberLeft(member);
    }
    List.copyOf(requests).forEach(this::failIfTargetLeft);
    progress.wake();
  }

  /** Under the lock. */
  void failIfTargetLeft(AccessRequest request) {
    if (leavers.get(request.target()) && requests.remove(request)) {
      request.abandon(hasLost(request.target()));
    }
  }

  /** Under the lock: the first of the awaited members that has left, or -1. */
  int leaverAmong(WindowWait.Awaited awaited) {
    return leavers.isEmpty()
        ? -1
        : Arrays.stream(awaited.ranks()).filter(leavers::get).findFirst().orElse(-1);
  }

  /** Under the lock: a wait for a member that has left fails the window here too. */
  void requirePresent(WindowWait.Awaited awaited) {
    int leaver = leaverAmong(awaited);
    if (leaver >= 0) {
      leave(hasLost(leaver));
    }
    module();
  }

  boolean hasLeavers() {
    progress.lock();
    try {
      return !leavers.isEmpty();
    } finally {
      progress.unlock();
    }
  }

  private static String hasLost(int member) {
    return "has failed, as its rank " + member + " has left it without freeing it";
  }

  void locked(Runnable action) {
    progress.lock();
    try {
      module();
      action.run();
    } finally {
      progress.unlock();
    }
  }

  /** Under the lock. */
  void await(String call, Need need, Progress.Condition condition, WindowWait.Awaited awaited) {
    progress.await(new WindowWait(this, call, need, condition, awaited));
    if (!isBroken() && !leavers.isEmpty() && !condition.isMet()) {
      requirePresent(awaited);
    }
    module();
  }

  /** Under the lock. */
  void await(String call, Need need, Progress.Condition condition, int rank) {
    if (!condition.isMet()) {
      await(call, need, condition, () -> new int[] {rank});
    }
  }

  /** Outside the lock: waits for a module's flush, and returns the error of an access, if any. */
  @Nullable MpiError finish(String call, @Nullable Request flush, int target) {
    MpiError error = null;
    if (flush != null) {
      awaitService(call, flush, target);
      error = errorOf(flush);
    }
    return orOfFreed(error);
  }

  /** Outside the lock, after an access: waits until the target has caught up enough. */
  void keepPace(String call, int target) {
    Progress.Condition room = module().congestion(target);
    if (room != null) {
      awaitService(call, room, target);
    }
  }

  private void awaitService(String call, Progress.Condition condition, int target) {
    progress.lock();
    try {
      await(call, Need.SERVICE, condition, target);
    } finally {
      progress.unlock();
    }
  }

  private @Nullable MpiError orOfFreed(@Nullable MpiError error) {
    MpiError ofFreed = unreported.takeFreed();
    return ofFreed == null ? error : ofFreed;
  }

  @Nullable MpiError errorOf(Request flush) {
    MpiError error = flush.error();
    return error == null
        ? null
        : new MpiError(error.errorClass(), "an access to " + this + " failed: " + error.detail());
  }

  /** Outside the lock: flushes several targets at once, and returns the first error. */
  @Nullable MpiError flush(String call, int[] targets, boolean local) {
    OscModule open = module();
    @Nullable Request @Nullable [] flushes = null;
    for (int i = 0; i < targets.length; i++) {
      Request flush = open.flush(targets[i], local);
      if (flush != null) {
        flushes = flushes == null ? new Request[targets.length] : flushes;
        flushes[i] = flush;
      }
    }
    MpiError first = null;
    for (int i = 0; flushes != null && i < targets.length; i++) {
      MpiError error = finish(call, flushes[i], targets[i]);
      first = first == null ? error : first;
    }
    return orOfFreed(first);
  }

  /**
   * Outside the lock: completes the accesses to members that have not left. Returns the first
   * error.
   */
  @Nullable MpiError flushPresent(Duration limit) {
    Deadline deadline = Deadline.after(limit);
    MpiError first = null;
    for (int member = 0; member < comm.size(); member++) {
      OscModule open = module;
      Request flush = open == null ? null : open.flush(member, false);
      MpiError error = flush == null ? null : awaitUnlessGone(flush, member, deadline);
      first = first == null ? error : first;
    }
    return first;
  }

  private @Nullable MpiError awaitUnlessGone(Request flush, int member, Deadline deadline) {
    progress.lock();
    try {
      BooleanSupplier isGone = () -> isBroken() || leavers.get(member);
      progress.await(() -> flush.isMet() || isGone.getAsBoolean() || deadline.hasPassed());
      if (flush.isMet() || isGone.getAsBoolean()) {
        return errorOf(flush);
      }
      return new MpiError(
          ErrorClass.WIN,
          "accesses to rank %d of %s did not complete within %s".formatted(member, this, deadline));
    } finally {
      progress.unlock();
    }
  }

  /**
   * Outside the lock. A loop of calls that never wait is a wait too, so now and then it moves
   * messages and gives up a shared core.
   */
  void breathe(int weight) {
    effort += weight;
    if (effort >= POLL_AFTER) {
      effort = 0;
      locked(() -> progress.test(() -> false));
    }
  }

  MpiError misuse(String call, String problem) {
    return new MpiError(ErrorClass.RMA_SYNC, "%s on %s %s".formatted(call, this, problem));
  }

  void checkRank(int rank) {
    if (rank < 0 || rank >= comm.size()) {
      throw new MpiError(
          ErrorClass.RANK, "rank %d is outside the %d of %s".formatted(rank, comm.size(), this));
    }
  }

  String name() {
    return name;
  }

  void rename(String newName) {
    name = newName;
  }

  @Override
  public String toString() {
    return name.isEmpty() ? description : "the window '" + name + "'";
  }
}
