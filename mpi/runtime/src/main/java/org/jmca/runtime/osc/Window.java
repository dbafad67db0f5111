package org.jmca.runtime.osc;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jmca.base.Scope;
import org.jmca.runtime.osc.Epoch.Kind;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.ElementKind;
import org.jmca.spi.osc.Flavor;
import org.jmca.spi.osc.Region;
import org.jspecify.annotations.Nullable;

/** One member's side of a window, from its creation until it is freed. */
public final class Window {
  static final int NOCHECK = 1;
  static final int NOPRECEDE = 2;
  static final int NOPUT = 4;
  static final int NOSTORE = 8;
  static final int NOSUCCEED = 16;

  /** A route may be missing, and the thread that leaves may be a container's. */
  private static final Duration DEPARTURE = Duration.ofSeconds(10);

  final ModuleLink link;
  final WindowShape shape;
  final Scope scope;
  final Regions regions = new Regions();

  private final Epoch epoch;
  private final ActiveTarget active;
  private final PassiveTarget passive;
  private final Accesses accesses;
  private volatile String component = "";

  Window(ModuleLink link, WindowShape shape, Scope scope) {
    this.link = link;
    this.shape = shape;
    this.scope = scope;
    this.epoch = new Epoch(link);
    this.active = new ActiveTarget(link, epoch);
    this.passive = new PassiveTarget(link, epoch);
    this.accesses = new Accesses(link, epoch, active, shape);
  }

  public Accesses accesses() {
    return accesses;
  }

  public ActiveTarget active() {
    return active;
  }

  public PassiveTarget passive() {
    return passive;
  }

  /** The communicator that it was made on, which may have been freed since. */
  public Communicator comm() {
    return link.comm;
  }

  /** The same on every member, and different for every other window. */
  public String key() {
    return link.key;
  }

  public Flavor flavor() {
    return shape.flavor();
  }

  /** The name of the component that serves it, such as {@code sm}. */
  public String component() {
    return component;
  }

  public long bytes(int rank) {
    link.checkRank(rank);
    return shape.sizes()[rank];
  }

  /** The bytes in a member's unit of displacement. */
  public long unit(int rank) {
    link.checkRank(rank);
    return shape.units()[rank];
  }

  public String name() {
    return link.name();
  }

  public void rename(String name) {
    link.rename(name);
  }

  /** The machine's address of this member's part; 0 if it has none, as on the heap. */
  public long baseAddress() {
    Region own = regions.only();
    return own != null && own.base() instanceof MemorySegment memory && memory.isNative()
        ? memory.address() + own.offset()
        : 0;
  }

  /** This member's part of an allocated or shared window. */
  public MemorySegment memory() {
    requireFlavor(flavor().allocates(), "only an allocated or shared window has memory of its own");
    return Objects.requireNonNull(link.module().memory(link.comm.rank()));
  }

  /** A member's part of a shared window; for {@code PROC_NULL}, the first that is not empty. */
  public MemorySegment sharedMemory(int rank) {
    requireFlavor(flavor() == Flavor.SHARED, "only a shared window can be queried");
    int member = rank;
    if (rank == Communicator.PROC_NULL) {
      member = 0;
      while (member + 1 < link.comm.size() && bytes(member) == 0) {
        member++;
      }
    }
    link.checkRank(member);
    return Objects.requireNonNull(link.module().memory(member));
  }

  /** Exposes user memory in a dynamic window, and returns its address. */
  public long attach(Object base, long offset, long bytes, ElementKind kind) {
    long[] address = {0};
    changeRegions(() -> address[0] = regions.attach(base, offset, bytes, kind, link));
    return address[0];
  }

  /** Withdraws the attached memory that starts here. */
  public void detach(Object base, long offset) {
    changeRegions(() -> regions.detach(base, offset, link));
  }

  /** The address of a place in attached memory. */
  public long addressOf(Object base, long offset) {
    long[] address = {0};
    changeRegions(() -> address[0] = regions.addressOf(base, offset, link));
    return address[0];
  }

  /** An access that has met the end of its module is told why that has come. */
  public MpiError explain(MpiError error) {
    return error.errorClass() == ErrorClass.WIN && link.hasDeadMember() ? link.failure() : error;
  }

  /** Throws if the program has yet to end an epoch. */
  public void requireFreeable() {
    link.progress.lock();
    try {
      if (!link.isBroken()) {
        active.requireOnlyFences("Win.free");
      }
    } finally {
      link.progress.unlock();
    }
  }

  /** Collective, unless the window has failed. It is closed when this returns or throws. */
  public void free() {
    try (Scope _ = scope) {
      MpiError refused = link.isBroken() ? null : part();
      refused = refused == null ? link.unreported.any() : refused;
      if (refused != null) {
        throw refused;
      }
    }
  }

  /** Gives back this rank's locks, for an owner that can no longer unlock them. */
  public void releaseLocks() {
    link.progress.lock();
    try {
      if (!link.isBroken() && link.progress.failure() == null) {
        passive.releaseAll();
      }
    } finally {
      link.progress.unlock();
    }
  }

  /** Releases this member's side alone, and returns an error that the program has not heard of. */
  @Nullable MpiError leave() {
    MpiError refused = null;
    try (Scope _ = scope) {
      try {
        if (!link.isBroken() && link.progress.failure() == null) {
          refused = link.flushPresent(DEPARTURE);
          releaseLocks();
          var _ = link.flushPresent(DEPARTURE); // The unlocks may still be queued.
        }
      } finally {
        link.progress.runFirst(() -> link.leave("has been released with its session"));
      }
    }
    return refused == null ? link.unreported.any() : refused;
  }

  /** What the others are told if it leaves now. A lock that it has asked for would stay taken. */
  LossNotices.Kind kindOfLeaving(boolean inOrder) {
    if (passive.isAsking()) {
      return LossNotices.Kind.LEFT_LOCKING;
    }
    return inOrder ? LossNotices.Kind.LEFT : LossNotices.Kind.LEFT_FOR_ALL;
  }

  /** A member that has left or died will never call free, and the rest need not hear of that. */
  private @Nullable MpiError part() {
    try {
      return active.part("Win.free");
    } catch (MpiError failure) {
      if (!link.isBroken() || !(link.hasLeavers() || link.hasDeadMember())) {
        throw failure;
      }
      return null;
    }
  }

  /**
   * For Finalize: completes this rank's accesses, and returns an error that it has not heard of.
   */
  @Nullable MpiError completeAccesses() {
    MpiError refused = null;
    try {
      refused = active.flushAll("MPI.Finalize");
    } catch (MpiError failure) {
      if (!link.isBroken()) {
        throw failure;
      }
    }
    return refused == null ? link.unreported.any() : refused;
  }

  void servedBy(String name) {
    component = name;
  }

  /** Under the lock: gives back this rank's locks, and says what was left open, if anything. */
  String abandonEpochs() {
    String open = epoch.isOpen() ? epoch.kind().unfinished : "";
    if (epoch.kind() == Kind.LOCK) {
      open =
          Arrays.stream(passive.lockedRanks())
              .mapToObj(rank -> "rank " + rank)
              .collect(Collectors.joining(", ", "", " still locked"));
    } else if (epoch.kind() == Kind.LOCK_ALL) {
      open = "every rank still locked, by " + open;
    }
    passive.releaseAll();
    return active.isExposed()
        ? open + (open.isEmpty() ? "" : ", and ") + "a post with no waitFor"
        : open;
  }

  private void changeRegions(Runnable change) {
    requireFlavor(flavor() == Flavor.DYNAMIC, "only a dynamic window has memory attached");
    link.locked(change);
  }

  private void requireFlavor(boolean suits, String rule) {
    if (!suits) {
      throw new MpiError(ErrorClass.RMA_FLAVOR, rule + ", and " + link + " is not one");
    }
  }

  @Override
  public String toString() {
    return link.toString();
  }
}
