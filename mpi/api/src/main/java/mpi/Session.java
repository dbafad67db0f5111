package mpi;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jmca.runtime.Rank;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.io.OpenFile;
import org.jmca.runtime.osc.Window;
import org.jmca.runtime.progress.Cancellation;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.request.Channels;
import org.jmca.runtime.request.Messages;
import org.jmca.runtime.request.ProgramObservers;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;
import org.jmca.spi.pml.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/**
 * A use of MPI with no {@link MPI#Init}, which can be closed and begun again.
 *
 * <p>Communicators, groups, requests and messages belong to the session that they came from.
 * Datatypes, operations, error handlers and Info belong to none, and work whenever one is open.
 *
 * <p>The sessions of one rank share its world, so their messages on {@link #world()} can match each
 * other. A library keeps its own apart with {@link Comm#dup()}.
 */
public final class Session implements AutoCloseable {
  private static final Set<Session> OPEN = ConcurrentHashMap.newKeySet();

  private record Lease(Rank rank, Runnable release) {}

  private final boolean isDefault;
  private final Intracomm world = new Intracomm(this);
  private final Intracomm self = new Intracomm(this);
  private final Intercomm parent = new Intercomm(this);
  private final Set<Comm> communicators = ConcurrentHashMap.newKeySet();
  private final Set<Window> windows = ConcurrentHashMap.newKeySet();
  private final Set<OpenFile> files = ConcurrentHashMap.newKeySet();
  private final Set<ReceiveRequest> receives = ConcurrentHashMap.newKeySet();
  private final Set<RequestFuture<?>> futures = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean closing = new AtomicBoolean();
  private volatile @Nullable Lease lease;

  // Set once, before any handle is bound, and used by every message.
  @SuppressWarnings("NullAway.Init")
  private Messages messages;

  @SuppressWarnings("NullAway.Init")
  private Channels channels;

  @SuppressWarnings("NullAway.Init")
  private ProgramObservers observation;

  // Null if no other session can use its rank, and so no call has to say whose it is.
  private @Nullable ProgressEngine shared;
  private @Nullable Cancellation cancellation;

  private @Nullable Thread opener;
  private volatile boolean hasOpened;
  private volatile boolean open;

  Session(boolean isDefault) {
    this.isDefault = isDefault;
  }

  /**
   * Opens a session on a running rank. It is for code that hosts ranks, such as a container or a
   * test runner; programs are given their session.
   *
   * @param release runs once, when the session has closed
   */
  public static Session over(Rank rank, Runnable release) {
    Session session = new Session(false);
    session.open(rank, release, MPI.THREAD_MULTIPLE);
    return session;
  }

  /** Every rank of the job. Its handler also gets the errors of groups and of freed handles. */
  public Intracomm world() {
    return world;
  }

  /** This rank alone. */
  public Intracomm self() {
    return self;
  }

  /** The group that spawned this job. It is null if none did, and once it has been freed. */
  public Intercomm parent() {
    return parent;
  }

  /** Whether it has not been closed. */
  public boolean isOpen() {
    return open;
  }

  /**
   * Gives this rank's buffered sends room. Each takes its packed size plus {@link
   * MPI#BSEND_OVERHEAD} bytes until it has been delivered.
   *
   * @throws MPIException {@code ERR_BUFFER} if a buffer is attached already
   */
  public void attachBuffer(byte[] buffer) throws MPIException {
    run(() -> rank().bufferedSends().attach(buffer, buffer.length));
  }

  /** Waits until the buffered sends have left, and returns the attached buffer, or null. */
  public byte @Nullable [] detachBuffer() throws MPIException {
    return this.<byte @Nullable []>call(() -> (byte[]) rank().bufferedSends().detach());
  }

  /**
   * Deletes the attributes of {@link #self()} and then of {@link #world()}, ends the calls that
   * threads are blocked in with an error, cancels its pending receives, and releases its
   * communicators, windows and files. It waits for no other rank's call. A second call does
   * nothing.
   *
   * @throws MPIException if an access to one of its files has failed unnoticed
   */
  @Override
  public void close() throws MPIException {
    if (closing.getAndSet(true)) {
      return;
    }
    try {
      self.deleteAttributes();
      world.deleteAttributes();
    } finally {
      leave();
    }
  }

  void open(Rank rank, Runnable release, int threadLevel) {
    opener = Thread.currentThread();
    messages = rank.messages();
    channels = rank.channels();
    observation = rank.observers();
    lease = new Lease(rank, release);
    shared = isDefault && rank.ownsJvm() ? null : rank.progress();
    cancellation = isDefault ? null : new Cancellation(rank.progress());
    world.bindWorld(rank.communicators().world());
    self.bind(rank.communicators().self());
    OpenCommunicator spawners = rank.dynamics().parent();
    if (spawners != null) {
      parent.bind(spawners);
    }
    if (isDefault || OPEN.isEmpty()) {
      MPI.INFO_ENV.fill(Environment.describe(rank, threadLevel));
    }
    open = true;
    hasOpened = true;
    OPEN.add(this);
  }

  static boolean isAnyOpen() {
    return !OPEN.isEmpty();
  }

  /** The preferred session if it is open, or else any that is. */
  static Session any(Session preferred) throws MPIException {
    Session found = preferred.open ? preferred : OPEN.stream().findAny().orElse(preferred);
    found.requireOpen();
    found.noteThread(); // The call may be another session's, which has asked about a datatype.
    return found;
  }

  boolean hasOpened() {
    return hasOpened;
  }

  /** Throws unless it is open. No handler sees this error. */
  void check() throws MPIException {
    requireOpen();
    noteCaller();
  }

  void requireOpen() throws MPIException {
    if (!open) {
      String early = hasOpened ? "MPI is finalized." : "MPI is not initialized.";
      throw new MPIException(isDefault ? early : "This handle's session is closed.");
    }
  }

  /** The thread's waits are this session's from here on. */
  void noteCaller() {
    if (shared != null && open) {
      shared.callFor(cancellation);
    }
    noteThread();
  }

  /** An uncaught exception ends the job if its thread has come by here. */
  void noteThread() {
    if (Thread.currentThread() != opener && open) {
      rank().callers().addCurrent();
    }
  }

  /** Its rank, for a caller that has seen it open. */
  Rank rank() {
    return Objects.requireNonNull(lease).rank();
  }

  Messages messages() {
    return messages;
  }

  Channels channels() {
    return channels;
  }

  int rankIn(Members members) {
    return members.rankOf(rank().self().index());
  }

  /** Runs a call that concerns this session and no live communicator. */
  <R extends @Nullable Object> R call(Local.Query<R> query) throws MPIException {
    return world.call(_ -> query.get());
  }

  void run(Local.Action action) throws MPIException {
    world.run(_ -> action.run());
  }

  /** Refuses a handle of another session, of a kind such as "group". */
  void requireSame(Session owner, ErrorClass errorClass, String kind) {
    if (owner != this) {
      throw new MpiError(
          errorClass,
          "the %s belongs to a %s session".formatted(kind, owner.open ? "different" : "closed"));
    }
  }

  void add(Comm comm) {
    communicators.add(comm);
  }

  void remove(Comm comm) {
    communicators.remove(comm);
  }

  void add(Window window) {
    windows.add(window);
    if (!open && windows.remove(window)) {
      release(window);
    }
  }

  OpenFile add(OpenFile file) {
    if (!isDefault) {
      files.removeIf(other -> !other.isOpen());
      files.add(file);
      if (!open && files.remove(file)) {
        rank().files().leave(file);
      }
    }
    return file;
  }

  void remove(Window window) {
    windows.remove(window);
  }

  /** Those of the default session go on into Finalize, which delivers what it can. */
  void add(RequestFuture<?> future) {
    if (!isDefault) {
      futures.add(future);
    }
  }

  void remove(RequestFuture<?> future) {
    futures.remove(future);
  }

  ProgramObservers observer() {
    return observation;
  }

  /** Notes a handle that Finalize should find freed. Other sessions free theirs when they close. */
  <H> H made(H handle, String kind) {
    if (isDefault && open) {
      observer().made(handle, kind);
    }
    return handle;
  }

  void freed(Object handle) {
    if (isDefault && open) {
      observer().freed(handle);
    }
  }

  /** Also notes a receive, which must not outlive the session and take the next one's message. */
  void began(org.jmca.spi.Request request) {
    observer().began(request);
    if (!isDefault && request instanceof ReceiveRequest receive) {
      receives.add(receive);
    }
  }

  void ended(org.jmca.spi.Request request) {
    observer().ended(request, true);
    if (!isDefault && request instanceof ReceiveRequest receive) {
      receives.remove(receive);
    }
  }

  /** Ends the job for a fatal error, unless the JVM is somebody else's. */
  void endJobIfOwned(MPIException error) {
    if (open && rank().ownsJvm()) {
      MPIException cause =
          error.getStatuses().length > 0 && error.getCause() instanceof MPIException first
              ? first
              : error;
      StringWriter stack = new StringWriter();
      cause.printStackTrace(new PrintWriter(stack));
      rank().abort(cause.getErrorCode(), "had a fatal error: " + stack.toString().strip());
    }
  }

  private void leave() throws MPIException {
    open = false;
    OPEN.remove(this);
    world.unbind();
    self.unbind();
    parent.unbind();
    List<Runnable> steps = new ArrayList<>();
    steps.add(this::endCalls);
    steps.add(() -> List.copyOf(communicators).forEach(Comm::release));
    for (var window : List.copyOf(windows)) {
      steps.add(
          () -> {
            if (windows.remove(window)) {
              release(window);
            }
          });
    }
    for (var file : List.copyOf(files)) {
      steps.add(
          () -> {
            if (files.remove(file)) {
              rank().files().leave(file);
            }
          });
    }
    steps.add(Objects.requireNonNull(lease).release());
    try {
      runAll(steps);
    } catch (MpiError e) {
      throw new MPIException(e);
    }
  }

  /** Throws the first failure once all have run, with the later ones suppressed. */
  private static void runAll(List<Runnable> steps) {
    Throwable first = null;
    for (Runnable step : steps) {
      try {
        step.run();
      } catch (RuntimeException | Error failure) {
        if (first == null) {
          first = failure;
        } else if (first != failure) {
          first.addSuppressed(failure);
        }
      }
    }
    if (first instanceof Error error) {
      throw error;
    } else if (first != null) {
      throw (RuntimeException) first;
    }
  }

  private void endCalls() {
    if (cancellation != null) {
      rank().progress().callFor(null);
      MpiError closed = new MpiError(ErrorClass.OTHER, "this call's session is closed");
      cancellation.cancel(closed);
      futures.forEach(future -> future.giveUp(closed));
    }
    receives.forEach(messages()::cancel);
    receives.clear();
  }

  /** After MPI.Finalize a window still serves the ranks that have yet to get there. */
  private void release(Window window) {
    if (isDefault) {
      window.releaseLocks();
    } else {
      rank().windows().leave(window);
    }
  }
}
