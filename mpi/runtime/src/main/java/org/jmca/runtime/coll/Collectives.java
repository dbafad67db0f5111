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
import java.util.stream.IntStream;
import org.jmca.runtime.progress.Absence;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.Request;
import org.jmca.spi.coll.BoundCollective;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.CallSignature;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;
import org.jmca.spi.coll.Team;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jspecify.annotations.Nullable;

/**
 * One communicator's collectives on one rank. It numbers them, and gives each to the table of
 * modules that is in force at its number.
 *
 * <p>To change modules, every member calls {@link #hold}; then each calls {@link #switchAt} with
 * the {@linkplain Position#max maximum} of their positions, or else {@link #release}.
 */
public final class Collectives implements AutoCloseable {
  final Engine engine;
  final Progress progress;
  private final CollSelector selector;
  private final Communicator comm;
  private volatile boolean selected;

  // Made in the middle of a swap, so that its first choice of modules has to wait.
  private volatile boolean unborn;

  // Unguarded: a thread that finds another's makes its own.
  private @Nullable CollCall reusable;
  // Unguarded: only one thread at a time makes a collective call.
  private long objectCalls;

  // The rest is under the rank's lock. All tables but the last are draining.
  private final List<Table> tables = new ArrayList<>(1);
  private final Set<PersistentCollective> persistent = new HashSet<>();
  private final Queue<CollRequest> queued = new ArrayDeque<>(0);
  private final List<Long> blocked = new ArrayList<>(0);
  private long count;
  private long persistentCount;
  // The only table, from a call that finds no change under way until the next hold.
  private @Nullable Table settled;
  private @Nullable Position held;
  private Progress.@Nullable Source vigil;
  private boolean closed;

  Collectives(CollSelector selector, Communicator comm, boolean unborn) {
    this.unborn = unborn;
    this.held = unborn ? Position.START : null;
    this.selector = selector;
    this.comm = comm;
    this.engine = selector.engine;
    this.progress = selector.rank.progress();
  }

  public Communicator comm() {
    return comm;
  }

  /**
   * Begins to describe a call. A function without a root ignores that argument.
   *
   * @throws MpiError for a bad root, or a function or form that this communicator does not have
   */
  public CollCall call(Collective collective, int root, boolean inPlace) {
    CollCall call = reusable;
    if (call == null || call.threadId != Thread.currentThread().threadId()) {
      call = new CollCall(this, comm);
      reusable = call;
    }
    call.begin(collective, root, inPlace);
    return call;
  }

  /**
   * Runs a blocking call the short way, and returns whether that worked. If not, it has not been
   * counted, and must be made with {@link #call}. See {@link BoundCollective} for the arguments.
   *
   * @param op {@code NO_OP} unless the function reduces
   */
  public boolean tryBound(
      Collective function,
      int root,
      Object input,
      Object output,
      int bytes,
      TypeMap type,
      Predefined op) {
    progress.lock();
    try {
      Table table = settled;
      BoundCollective entry = table == null ? null : table.bound(function);
      if (entry == null || bytes > entry.longest()) {
        return false;
      }
      long signature = CallSignature.ofBound(function, root, Tags.ofCall(count), bytes, type, op);
      for (int polls = 0, looks; (looks = progress.looks(polls)) > 0 && settled == table; polls++) {
        if (entry.tryCall(signature, root, input, output, bytes, type, op, looks)) {
          count++;
          engine.countBoundCall();
          progress.shortCallEnded();
          return true;
        }
      }
      return false;
    } finally {
      progress.unlock();
    }
  }

  /** The tag of the next collective on objects. */
  public int nextObjectTag() {
    return Tags.ofObjects(objectCalls++);
  }

  /**
   * Copies the first one's values to the others of some ranks, which alone call this, with the same
   * tag. It uses no module and does not count as a collective.
   */
  public void shareAmong(int[] ranks, int tag, long[] values) {
    Call call = new Call(Team.subset(comm, "groups", IntStream.range(0, comm.size()).toArray()));
    progress.lock();
    try {
      engine.run((_, schedule) -> planSharing(ranks, values, schedule), call, tag);
    } finally {
      progress.unlock();
    }
  }

  private void planSharing(int[] ranks, long[] values, Schedule schedule) {
    Data data = schedule.data(values, 0, values.length, TypeMap.LONG);
    if (comm.rank() != ranks[0]) {
      schedule.receive(ranks[0], data);
      return;
    }
    for (int i = 1; i < ranks.length; i++) {
      schedule.send(ranks[i], data);
    }
  }

  /**
   * Chooses the modules now, if that has not happened yet.
   *
   * @throws MpiError if a function is left without a provider, or a parameter is bad
   */
  public void selectNow() {
    if (!selected && !unborn) {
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

  private void select(@Nullable Absence missing) {
    Table table = null;
    try {
      table = selector.chooseAmongOpen(comm);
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

  /** Whether it has waited for a successor from the start, so that no member has begun a call. */
  public boolean hasNeverBeenServed() {
    progress.lock();
    try {
      return vigil != null && Position.START.equals(held);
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
  public void vacateAt(Position agreed, Absence missing) {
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
      endVigil();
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
      if (vigil == null) {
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
  @Override
  public void close() {
    progress.lock();
    try {
      closed = true;
      settled = null;
      selected |= !unborn;
      retireDrained();
    } finally {
      progress.unlock();
    }
    selector.closeDrained();
  }

  void run(Call call) {
    selectNow();
    progress.lock();
    try {
      long number = nextNumber();
      call.setNumber(number);
      if (held != null) {
        awaitRelease(number);
      }
      Table table = tableAt(number);
      settled = held == null && tables.size() == 1 && !comm.isInter() ? table : null;
      table.running++;
      try {
        engine.run(table, call, Tags.ofCall(number));
      } finally {
        ended(table);
      }
    } finally {
      progress.unlock();
    }
  }

  private void awaitRelease(long number) {
    blocked.add(number);
    try {
      progress.await(() -> held == null || number < held.count());
    } finally {
      blocked.remove((Long) number);
    }
  }

  Request start(Call call) {
    selectNow();
    progress.lock();
    try {
      CollRequest request = new CollRequest(this, call, nextNumber());
      if (held != null) {
        reusable = null;
      }
      submit(request);
      return request;
    } finally {
      progress.unlock();
    }
  }

  PersistentCollective persist(Call call) {
    selectNow();
    reusable = null;
    progress.lock();
    try {
      var request =
          new PersistentCollective(this, call, nextNumber(), Tags.ofPersistent(persistentCount++));
      persistent.add(request);
      return request;
    } finally {
      progress.unlock();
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
    if ((closed || tables.size() > 1 || vigil != null) && retireDrained()) {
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
      select(new Absence(unprovided.detail(), Duration.ZERO));
    }
    unborn = false;
  }

  private void awaitSuccessor(Position from, Absence missing) {
    endVigil();
    held = from;
    vigil = missing.watch(progress, "a collective on " + comm, this::hasWaiters);
  }

  private void endLastTableAt(Position agreed) {
    settled = null;
    if (!tables.isEmpty() && tables.getLast().until == null) {
      tables.getLast().until = agreed;
    }
  }

  private boolean hasWaiters() {
    return !blocked.isEmpty() || !queued.isEmpty();
  }

  private void endVigil() {
    if (vigil != null) {
      progress.deactivate(vigil);
      vigil = null;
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

  private long nextNumber() {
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
      endVigil();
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
