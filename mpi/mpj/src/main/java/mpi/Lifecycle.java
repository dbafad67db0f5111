package mpi;

import org.jmca.base.util.ClassLoaders;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankLease;
import org.jmca.runtime.RankSource;
import org.jmca.runtime.comm.Communicators;
import org.jmca.runtime.comm.Duplication;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.ending.DeferredClose;
import org.jmca.runtime.facade.FacadeRanks;
import org.jmca.support.linux.Hosts;
import org.jspecify.annotations.Nullable;

/**
 * Init and Finalize. In MPJ Express a program may go on calling after Finalize, call Init again, or
 * leave Finalize out, and a launcher lets a process join only once. So the rank stays open until
 * its program ends, and Finalize is a barrier. In an OSGi container it gives the rank back instead.
 */
final class Lifecycle {
  private enum State {
    NEW,
    /** By {@code initThread}, which does nothing in MPJ Express, so that Init may follow. */
    PREPARED,
    INITIALIZED,
    FINALIZED
  }

  // A program may assign another communicator to the field.
  private static final Intracomm WORLD = MPI.COMM_WORLD;

  private static final boolean IN_CONTAINER =
      ClassLoaders.isOfBundle(Lifecycle.class.getClassLoader());

  private static volatile State state = State.NEW;
  private static volatile @Nullable Rank host;
  private static volatile @Nullable Thread mainThread;
  private static volatile @Nullable String processorName;
  private static @Nullable Runnable release;
  private static volatile boolean programEnded;

  private Lifecycle() {}

  static Rank host() {
    Rank rank = host;
    if (rank == null) {
      throw notInitialized();
    }
    noteCaller();
    return rank;
  }

  /** An uncaught exception ends the job if its thread has called MPI. */
  static void noteCaller() {
    Rank rank = isMainThread() && !IN_CONTAINER ? null : host;
    if (rank != null) {
      rank.progress().callFor(null); // The thread's last call may have been a session's.
      rank.callers().addCurrent();
    }
  }

  static boolean isInitialized() {
    return state == State.PREPARED || state == State.INITIALIZED;
  }

  static boolean isMainThread() {
    return Thread.currentThread() == mainThread;
  }

  static boolean isPredefined(Comm comm) {
    return comm == WORLD || comm == MPI.COMM_SELF;
  }

  static String processorName() {
    Rank rank = host;
    if (rank != null) {
      return MPIException.guard(rank.self()::host);
    }
    String last = processorName;
    return last == null ? Hosts.localName() : last;
  }

  static synchronized void init() {
    if (state == State.INITIALIZED) {
      throw new MPIException("MPI is already initialized.");
    }
    initUnlessDone();
    state = State.INITIALIZED;
  }

  static synchronized void initUnlessDone() {
    if (isInitialized()) {
      return;
    }
    Rank rank = host;
    if (rank == null) {
      open();
    } else {
      rank.forbidLeaving();
      renew(rank.communicators());
    }
    MPI.COMM_WORLD = WORLD;
    mainThread = Thread.currentThread();
    state = State.PREPARED;
  }

  static synchronized void finish() {
    if (programEnded) {
      return; // A shutdown hook of the program's has come second.
    }
    if (!isInitialized()) {
      throw notInitialized();
    }
    Outbox.BUFFERED.attach(0);
    Runnable givesBack = release;
    if (givesBack == null) {
      meet();
      return;
    }
    FreedReceives.deliver();
    processorName = processorName();
    state = State.FINALIZED;
    host = null;
    try {
      givesBack.run();
    } finally {
      Outbox.BUFFERED.clear();
      Outbox.EAGER.clear();
    }
  }

  private static synchronized void meet() {
    if (isInitialized()) {
      if (!host().survivesFailures()) {
        WORLD.Barrier();
      }
      host().allowLeaving();
      state = State.FINALIZED;
    }
  }

  private static MPIException notInitialized() {
    return new MPIException(state == State.NEW ? "MPI is not initialized." : "MPI is finalized.");
  }

  private static void open() {
    RankLease lease = FacadeRanks.leaseFor(MPI.class);
    Rank rank = lease.rank();
    WORLD.bind(rank.communicators().world());
    MPI.COMM_SELF.bind(rank.communicators().self());
    host = rank;
    if (rank.ownsJvm() || MPI.class.getClassLoader() instanceof RankSource) {
      rank.deferredClose().defer(new ProgramEnd());
    } else {
      release = lease.release();
    }
  }

  /** New communicators keep the messages of the last round apart. All of its others are freed. */
  private static void renew(Communicators all) {
    for (OpenCommunicator comm : all.live()) {
      if (comm != all.world() && comm != all.self()) {
        comm.free();
      }
    }
    WORLD.bind(duplicate(all.world()));
    MPI.COMM_SELF.bind(duplicate(all.self()));
  }

  private static OpenCommunicator duplicate(OpenCommunicator original) {
    OpenCommunicator duplicate = new Duplication(original).result();
    duplicate.view().rename(original.view().name());
    return duplicate;
  }

  private static final class ProgramEnd implements DeferredClose.Facade {
    @Override
    public boolean isFinalized() {
      return state == State.FINALIZED;
    }

    @Override
    public void endWithoutFinalize() {
      takeOver();
      meet();
    }

    @Override
    public void endOfProgram(Runnable close) {
      takeOver();
      close.run();
    }

    /** This may be a shutdown hook, whose waits the deadlock finder must take for the program's. */
    private static void takeOver() {
      programEnded = true;
      host().progress().waits().setFirstCaller(Thread.currentThread());
      host().otherCallers().declareThreads(false);
    }
  }
}
