package org.jmca.runtime.coll;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import org.jmca.runtime.progress.MissingComponent;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jspecify.annotations.Nullable;

/**
 * Says which table of modules serves each of a communicator's collectives, by the call's number.
 *
 * <p>To change modules, every member calls {@link #hold}; then each calls {@link #switchAt} with
 * the {@linkplain Position#max maximum} of their positions, or else {@link #release}.
 */
public final class TableSwitch {
  private final CollSelector selector;
  private final Communicator comm;
  private final Progress progress;
  private volatile boolean selected;

  // Its first choice of modules then has to wait.
  private volatile boolean madeInSwap;

  // The rest is under the rank's lock. All tables but the last are draining.
  private final List<Table> tables = new ArrayList<>(1);
  private final Set<PersistentCollective> persistent = new HashSet<>();
  private final Queue<CollRequest> queued = new ArrayDeque<>(0);
  private final List<Long> blocked = new ArrayList<>(0);
  private @Nullable Position held;
  private Progress.@Nullable Source watchdog;
  private int agreeing;
  private boolean closed;

  /** Those that are under way. */
  final List<AgreementRequest> agreements = new ArrayList<>(0);

  /** The number of the next call. */
  long count;

  /** The only table, from a call that finds no change under way until the next hold. */
  @Nullable Table settled;

  TableSwitch(CollSelector selector, Communicator comm, boolean madeInSwap) {
    this.selector = selector;
    this.comm = comm;
    this.progress = selector.rank.progress();
    this.madeInSwap = madeInSwap;
    this.held = madeInSwap ? Position.START : null;
  }

  public Communicator comm() {
    return comm;
  }

  /**
   * Under the lock: the table of a blocking call, which may have to wait for it. See {@link
   * #ended}.
   */
  Table enter(long number) {
    if (held != null) {
      awaitRelease(number);
    }
    Table table = tableAt(number);
    settled = held == null && tables.size() == 1 && !comm.isInter() ? table : null;
    table.running++;
    return table;
  }

  /** Under the lock: the table of an agreement, which no hold delays once there is a table. */
  Table enterNewest() {
    agreeing++;
    try {
      progress.await(() -> !tables.isEmpty() || closed);
    } finally {
      agreeing--;
    }
    if (closed) {
      throw new MpiError(ErrorClass.COMM, comm + " has been freed");
    }
    tables.getLast().running++;
    return tables.getLast();
  }

  /** Under the lock: whether a request may be queued, and so keep its description. */
  boolean isHeld() {
    return held != null;
  }

  void keep(PersistentCollective request) {
    persistent.add(request);
  }

  /**
   * Chooses the modules now, if that has not happened yet.
   *
   * @throws MpiError if a function is left without a provider, or a parameter is bad
   */
  public void selectNow() {
    if (!selected && !madeInSwap) {
      select(selector.absence());
    }
  }

  /** As {@link #selectNow}, but leaves a lack of providers for the first call to report. */
  public void selectIfPossible() {
    try {
      selectNow();
    } catch (MpiError _) {
      // It stays unselected.
    }
  }

  private void select(@Nullable MissingComponent missing) {
    Table table = null;
    try {
      table =
          missing != null && selector.waitsWithWorld(comm) ? null : selector.chooseAmongOpen(comm);
    } catch (MpiError unprovided) {
      if (missing == null && !selected) {
        throw unprovided;
      }
    }
    progress.lock();
    try {
      if (!selected && table != null) {
        tables.add(table);
      } else if (table != null) {
        selector.retire(table);
      } else if (!selected && missing != null) {
        awaitSuccessor(Position.START, missing);
      }
      selected = true;
    } finally {
      progress.unlock();
    }
    selector.closeDrained();
  }

  /** The tables in use, oldest first: all but the last are draining. None before the first call. */
  public List<Table> tables() {
    progress.lock();
    try {
      return List.copyOf(tables);
    } finally {
      progress.unlock();
    }
  }

  /**
   * Lets no further collective begin, and returns how far this member has got. Call it before
   * components or parameters change: it makes the choice of modules that has been put off.
   */
  public Position hold() {
    selectBeforeSwitch();
    progress.lock();
    try {
      settled = null;
      if (held == null) {
        Map<Long, Long> starts = new HashMap<>();
        for (PersistentCollective request : persistent) {
          starts.put(request.number, request.starts);
        }
        held = new Position(count, starts);
      }
      return held;
    } finally {
      progress.unlock();
    }
  }

  /** Whether it has no modules for its next call, and waits for a successor. */
  public boolean isVacant() {
    progress.lock();
    try {
      return watchdog != null;
    } finally {
      progress.unlock();
    }
  }

  /** Whether it has waited for a successor from the start, so that no member has begun a call. */
  public boolean hasNeverBeenServed() {
    progress.lock();
    try {
      return watchdog != null && Position.START.equals(held);
    } finally {
      progress.unlock();
    }
  }

  /** While held: lets this member come as far as another has. */
  public void catchUp(Position furthest) {
    progress.lock();
    try {
      held = furthest;
      settled = null;
      beginQueued();
    } finally {
      progress.unlock();
    }
    progress.wake();
  }

  /** Turns a hold into a wait for a later {@link #switchAt}, as no modules can serve it now. */
  public void vacateAt(Position agreed, MissingComponent missing) {
    progress.lock();
    try {
      endLastTableAt(agreed);
      awaitSuccessor(agreed, missing);
      retireDrained();
    } finally {
      progress.unlock();
    }
    catchUp(agreed);
  }

  /** Ends a hold. From the agreed position on, calls use the table, which now belongs to this. */
  public void switchAt(Position agreed, Table next) {
    progress.lock();
    try {
      endWatchdog();
      endLastTableAt(agreed);
      tables.add(next);
    } finally {
      progress.unlock();
    }
    release();
  }

  /** Ends a hold with no change. A wait for a successor goes on. */
  public void release() {
    selectBeforeSwitch();
    progress.lock();
    try {
      if (watchdog == null) {
        held = null;
        beginQueued();
      }
      retireDrained();
    } finally {
      progress.unlock();
    }
    progress.wake();
    selector.closeDrained();
  }

  /** The modules close once no call or persistent request needs them. */
  void close() {
    progress.lock();
    try {
      closed = true;
      settled = null;
      selected |= !madeInSwap;
      retireDrained();
    } finally {
      progress.unlock();
    }
    selector.closeDrained();
  }

  private void awaitRelease(long number) {
    blocked.add(number);
    try {
      progress.await(() -> held == null || number < held.count());
    } finally {
      blocked.remove((Long) number);
    }
  }

  boolean isLive(PersistentCollective request) {
    return persistent.contains(request);
  }

  void free(PersistentCollective request) {
    progress.lock();
    try {
      persistent.remove(request);
      retireDrained();
    } finally {
      progress.unlock();
    }
    selector.closeDrained();
  }

  void submit(CollRequest request) {
    if (held == null || request.precedes(held)) {
      request.begin(tableFor(request));
    } else {
      queued.add(request);
    }
  }

  List<CollRequest> queued() {
    return List.copyOf(queued);
  }

  void ended(Table table) {
    table.running--;
    if ((closed || tables.size() > 1 || watchdog != null) && retireDrained()) {
      progress.defer(selector::closeDrained);
    }
  }

  /** Calls may be waiting for the choice, so a lack of providers is theirs to report. */
  private void selectBeforeSwitch() {
    try {
      if (!selected) {
        select(selector.absence());
      }
    } catch (MpiError unprovided) {
      select(new MissingComponent(unprovided.detail(), Duration.ZERO));
    }
    madeInSwap = false;
  }

  private void awaitSuccessor(Position from, MissingComponent missing) {
    endWatchdog();
    held = from;
    watchdog = missing.watch(progress, "a collective on " + comm, this::hasWaiters);
  }

  private void endLastTableAt(Position agreed) {
    settled = null;
    if (!tables.isEmpty() && tables.getLast().until == null) {
      tables.getLast().until = agreed;
    }
  }

  private boolean hasWaiters() {
    return !blocked.isEmpty() || !queued.isEmpty() || agreeing > 0;
  }

  private void endWatchdog() {
    if (watchdog != null) {
      progress.deactivate(watchdog);
      watchdog = null;
    }
  }

  private void beginQueued() {
    // They stay in the queue while they begin, so that no table drains before each has its own.
    Set<CollRequest> begun = new HashSet<>();
    List<CollRequest> waiting = List.copyOf(queued);
    for (CollRequest request : waiting) {
      if (held == null || request.precedes(held)) {
        begun.add(request);
        request.begin(tableFor(request));
      }
    }
    for (int left = waiting.size(); left > 0; left--) {
      CollRequest request = queued.remove();
      if (!begun.contains(request)) {
        queued.add(request);
      }
    }
  }

  long nextNumber() {
    if (closed) {
      throw new MpiError(ErrorClass.COMM, comm + " has been freed");
    }
    return count++;
  }

  private Table tableAt(long number) {
    int index = 0;
    while (index < tables.size() - 1 && number >= limit(index).count()) {
      index++;
    }
    return tables.get(index);
  }

  private Table tableFor(CollRequest request) {
    int index = 0;
    while (index < tables.size() - 1 && !request.precedes(limit(index))) {
      index++;
    }
    return tables.get(index);
  }

  private Position limit(int index) {
    return Objects.requireNonNull(tables.get(index).until);
  }

  /** Returns whether some table now waits to be closed. */
  private boolean retireDrained() {
    int before = tables.size();
    while (!tables.isEmpty() && !isNeeded(tables.getFirst())) {
      selector.retire(tables.removeFirst());
    }
    if (closed && tables.isEmpty() && persistent.isEmpty() && !hasWaiters()) {
      endWatchdog();
      selector.forget(this);
    }
    return tables.size() < before;
  }

  private boolean isNeeded(Table table) {
    Position until = table.until;
    if (table.running > 0) {
      return true;
    }
    if (until == null) {
      return !closed || !persistent.isEmpty() || hasWaiters();
    }
    boolean needed = !closed && count < until.count();
    for (long number : blocked) {
      needed |= number < until.count();
    }
    for (CollRequest request : queued) {
      needed |= request.precedes(until);
    }
    for (CollRequest request : persistent) {
      needed |= request.precedes(until);
    }
    return needed;
  }
}
