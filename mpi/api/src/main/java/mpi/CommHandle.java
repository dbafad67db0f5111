package mpi;

import org.jmca.runtime.comm.Duplication;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.Collective;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Comm} stands for, and where its errors go. {@code Comm} has too many methods for
 * one file, so it inherits them, a concept at a time, from a chain of classes that starts here.
 */
abstract class CommHandle {
  @FunctionalInterface
  interface Query<R extends @Nullable Object> {
    R on(OpenCommunicator comm) throws MPIException;
  }

  @FunctionalInterface
  interface Action {
    void on(OpenCommunicator comm) throws MPIException;
  }

  final Session session;

  // Null whenever the handle cannot be used as it is, so that a call checks one field.
  private volatile @Nullable OpenCommunicator bound;
  private volatile @Nullable Duplication coming;
  private volatile boolean freed;
  private volatile Errhandler errhandler = Errhandler.FATAL;

  // Unguarded: a thread that finds another's makes its own.
  private @Nullable Invocation invocation;

  CommHandle(Session session) {
    this.session = session;
  }

  /** Whether it has been freed, or is what a rank gets that joins no communicator. */
  public boolean isNull() {
    return bound == null && coming == null;
  }

  /** Sets what its errors do. Communicators that are made from it afterwards start the same. */
  public void setErrhandler(Errhandler errhandler) throws MPIException {
    open();
    if (errhandler == null) {
      throw fail(new MpiError(ErrorClass.ARG, "the error handler is null"));
    }
    this.errhandler = errhandler;
  }

  /** Its error handler. */
  public Errhandler getErrhandler() throws MPIException {
    open();
    return errhandler;
  }

  /** Runs its handler as if a call had failed. Under {@code MPI.ERRORS_RETURN} nothing happens. */
  public void callErrhandler(int errorCode) throws MPIException {
    String message = "the program raised error code " + errorCode + " on " + open().view();
    errhandler.handle(session, this, new MPIException(errorCode, message, null));
  }

  @Override
  public String toString() {
    OpenCommunicator comm = bound;
    return comm == null ? "a communicator that is not in use" : comm.view().toString();
  }

  /** The communicator behind a usable handle. */
  final OpenCommunicator open() throws MPIException {
    session.noteCaller();
    OpenCommunicator comm = bound;
    return comm != null ? comm : openUnbound();
  }

  final <R extends @Nullable Object> R call(Query<R> query) throws MPIException {
    OpenCommunicator comm = open();
    try {
      return query.on(comm);
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  final void run(Action action) throws MPIException {
    OpenCommunicator comm = open();
    try {
      action.on(comm);
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  /** Hands an error to the handler, and returns it for the caller to throw. */
  final MPIException fail(MpiError error) throws MPIException {
    return fail(new MPIException(error));
  }

  final MPIException fail(MPIException error) throws MPIException {
    if (session.isOpen()) {
      errhandler.handle(session, this, error);
    }
    return error;
  }

  final Invocation collective(Collective collective) throws MPIException {
    return invocation().begin(collective, 0, false);
  }

  final Invocation inPlace(Collective collective) throws MPIException {
    return invocation().begin(collective, 0, true);
  }

  final Invocation rooted(Collective collective, int root) throws MPIException {
    return invocation().begin(collective, root, false);
  }

  /** On an intercommunicator no rank both sends and receives, so one buffer is not in place. */
  final Invocation rootedInPlace(Collective collective, int root) throws MPIException {
    return invocation().begin(collective, root, !open().view().isInter());
  }

  /** A reduction, which is in place if it has no send buffer. */
  final Invocation reduction(Collective collective, int root, @Nullable Object sendbuf)
      throws MPIException {
    return invocation().begin(collective, root, sendbuf == null && !open().view().isInter());
  }

  final void bind(OpenCommunicator comm) {
    bound = comm;
  }

  final void bindLater(Duplication duplication) {
    coming = duplication;
  }

  final void inheritErrhandler(CommHandle parent) {
    errhandler = parent.errhandler;
  }

  /** Makes the handle null, and returns what it stood for to one caller only. */
  final synchronized @Nullable OpenCommunicator unbind() {
    OpenCommunicator comm = bound;
    freed = true;
    bound = null;
    coming = null;
    return comm;
  }

  /** The communicator behind a handle that is an argument of another handle's call. */
  final OpenCommunicator openFor(Session user) {
    user.requireSame(session, ErrorClass.COMM, "communicator");
    OpenCommunicator comm = bound;
    return comm != null ? comm : awaitDuplicate();
  }

  private Invocation invocation() {
    Invocation last = invocation;
    if (last == null || last.threadId != Thread.currentThread().threadId()) {
      last = new Invocation(this);
      invocation = last;
    }
    return last;
  }

  private OpenCommunicator openUnbound() throws MPIException {
    session.check();
    try {
      return awaitDuplicate();
    } catch (MpiError e) {
      throw e.errorClass().isFault() ? fail(e) : session.world().fail(e);
    }
  }

  private synchronized OpenCommunicator awaitDuplicate() {
    if (coming != null) {
      Duplication duplication = coming;
      try {
        bound = duplication.result();
      } finally {
        coming = null; // If a fault has ended the call, there is nothing to free.
      }
    }
    OpenCommunicator comm = bound;
    if (comm == null) {
      String why = freed ? "has been freed" : "is null, as this rank is no member of it";
      throw new MpiError(ErrorClass.COMM, "the communicator " + why);
    }
    return comm;
  }
}
