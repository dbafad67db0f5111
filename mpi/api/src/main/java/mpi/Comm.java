package mpi;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jmca.base.Query;
import org.jmca.runtime.comm.DistributedGraph;
import org.jmca.runtime.comm.Duplication;
import org.jmca.runtime.comm.Graph;
import org.jmca.runtime.comm.Grid;
import org.jmca.runtime.comm.Intercommunicators;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.comm.Recovery;
import org.jspecify.annotations.Nullable;

/**
 * A group of processes, with a context in which their messages match no other communicator's.
 *
 * <p>Errors go to the communicator's {@linkplain #setErrhandler handler}. Using one that is null or
 * freed is {@code ERR_COMM}, which goes to the handler of its session's world.
 *
 * <p>A count is a number of elements of the datatype that goes with it. In every call that moves
 * data, a negative count is {@code ERR_COUNT}, a datatype that is freed or not committed is {@code
 * ERR_TYPE}, and a null buffer where data must be is {@code ERR_BUFFER}. A count past the buffer
 * throws an {@link ArrayIndexOutOfBoundsException}. The non-blocking and persistent forms have the
 * units and errors of the blocking one.
 *
 * <p>In a collective, what only the root needs may be anything on the other ranks. A reduction with
 * a null send buffer works in place. On a grid, the neighbourhood collectives have two blocks per
 * dimension, the lower neighbour's first, and leave that of a missing neighbour untouched.
 *
 * <p>An object that cannot be serialised is {@code ERR_ARG}. One whose class is missing, or which
 * the JVM's deserialisation filter rejects, is {@code ERR_TYPE}.
 */
public class Comm extends FailureMitigation implements Freeable, Cloneable {
  /**
   * For {@link Intracomm#splitType}: the ranks that can share memory, which are those of a host.
   */
  public static final int TYPE_SHARED = 0;

  private static final Keyvals<Comm> KEYVALS = new Keyvals<>("communicator");

  /** An object that was received, with the sender, the tag and the length of its message. */
  public record Received<T extends @Nullable Object>(T value, Status status) {}

  private final Attributes<Comm> attributes = new Attributes<>(KEYVALS);
  private volatile Map<String, String> hints = Map.of();
  private volatile boolean hasEnvironment;
  private volatile @Nullable Request creation;

  Comm(Session session) {
    super(session);
  }

  /** The calling process's rank, in the local group of an intercommunicator. */
  public int getRank() throws MPIException {
    return open().view().rank();
  }

  /** The number of ranks, in the local group of an intercommunicator. */
  public int getSize() throws MPIException {
    return open().view().size();
  }

  /** Its group; the local one of an intercommunicator. */
  public Group getGroup() throws MPIException {
    return new Group(session, open().view().local());
  }

  /** Whether it is an intercommunicator. */
  public boolean isInter() throws MPIException {
    return open().view().isInter();
  }

  /** {@code MPI.CART}, {@code MPI.GRAPH}, {@code MPI.DIST_GRAPH} or {@code MPI.UNDEFINED}. */
  public int getTopology() throws MPIException {
    return switch (open().topology()) {
      case Grid _ -> MPI.CART;
      case Graph _ -> MPI.GRAPH;
      case DistributedGraph _ -> MPI.DIST_GRAPH;
      case null -> MPI.UNDEFINED;
    };
  }

  /** {@code MPI.IDENT}, {@code MPI.CONGRUENT}, {@code MPI.SIMILAR} or {@code MPI.UNEQUAL}. */
  public static int compare(Comm comm1, Comm comm2) throws MPIException {
    return comm1.call(first -> first.compare(comm2.openFor(comm1.session)).ordinal());
  }

  /**
   * Collective: a new context with the same groups, topology, hints and attributes, and no name.
   */
  public Comm dup() throws MPIException {
    return duplicate(new Comm(session), hints());
  }

  /** As {@link #dup()}, with other hints. */
  public Comm dupWithInfo(@Nullable Info info) throws MPIException {
    return duplicate(new Comm(session), hintsOf(info));
  }

  /** Begins a {@link #dup()}. The result is ready once its {@link #getRequest()} has completed. */
  public Comm iDup() throws MPIException {
    return startDuplicate(new Comm(session));
  }

  /**
   * Collective over the survivors: a new communicator of them, in their order, with this one's
   * error handler and no topology. It works on a revoked communicator, and whoever dies meanwhile;
   * a member that dies during the call may still be in the result.
   */
  public Comm shrink() throws MPIException {
    return derive(new Comm(session), Recovery::shrink);
  }

  /** The request of the {@link #iDup()} that made it; null for any other communicator. */
  public @Nullable Request getRequest() {
    return creation;
  }

  /**
   * A {@link #dup()}, and so collective, that wraps an {@link MPIException} in an unchecked one.
   */
  @Override
  public Comm clone() {
    try {
      return dup();
    } catch (MPIException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  /**
   * Collective over two groups that do not overlap: joins them. This communicator is the bridge
   * that holds both leaders, and matters only at those.
   *
   * @param localComm the caller's group
   * @param localLeader its leader's rank in {@code localComm}
   * @param remoteLeader the other leader's rank in this communicator
   * @param tag keeps apart calls that the same leaders make at once
   */
  public Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
      throws MPIException {
    Session owner = localComm.session;
    return localComm.derive(
        new Intercomm(owner),
        local ->
            Intercommunicators.create(local, localLeader, () -> openFor(owner), remoteLeader, tag));
  }

  /**
   * Deletes its attributes and frees it. Operations that have begun still complete.
   *
   * @throws MPIException {@code ERR_COMM} if it is predefined or null
   */
  @Override
  public void free() throws MPIException {
    run(OpenCommunicator::requireFreeable);
    deleteAttributes();
    session.freed(this);
    release();
  }

  /** Frees it, unless it is null. */
  @Override
  public void close() throws MPIException {
    if (!isNull()) {
      free();
    }
  }

  /**
   * Collective: waits until every member has called it and its messages have been delivered, and
   * then frees the communicator. Jobs that share no other communicator are independent afterwards.
   */
  public void disconnect() throws MPIException {
    run(OpenCommunicator::requireFreeable);
    try {
      run(OpenCommunicator::settle);
    } catch (MPIException failure) {
      if (failure.getErrorClass() == MPI.ERR_PROC_FAILED
          || failure.getErrorClass() == MPI.ERR_REVOKED) {
        free();
      }
      throw failure;
    }
    free();
  }

  /**
   * Ends the whole job, with the code as its exit status. Where ranks are threads or live in a
   * container, the JVM stays and this throws.
   */
  public void abort(int errorcode) throws MPIException {
    session.check();
    String report = "called abort with code " + errorcode;
    session.rank().abort(errorcode, report);
    throw new MPIException(errorcode, "this rank " + report, null);
  }

  /** The name that error messages show; empty if it has none. */
  public String getName() throws MPIException {
    return open().view().name();
  }

  /** Names it, on this rank. A name is cut to fewer than {@code MPI.MAX_OBJECT_NAME} characters. */
  public void setName(String name) throws MPIException {
    open().view().rename(name.substring(0, Math.min(name.length(), MPI.MAX_OBJECT_NAME - 1)));
  }

  /** A copy of its hints. */
  public Info getInfo() throws MPIException {
    return call(_ -> Info.of(hints));
  }

  /** Adds hints, or replaces those with the same keys. */
  public void setInfo(Info info) throws MPIException {
    Map<String, String> merged = new LinkedHashMap<>(hints);
    merged.putAll(hintsOf(info));
    hints = merged;
  }

  /** A handler for communicators that runs a lambda. */
  public static Errhandler createErrhandler(Errhandler.Callback<? super Comm> callback) {
    return Errhandler.of(Comm.class, Objects.requireNonNull(callback));
  }

  /**
   * A new attribute key. Its values must be serializable, and are copied when set and when read.
   */
  public static int createKeyval() throws MPIException {
    return Local.get(KEYVALS::create);
  }

  /**
   * A new attribute key whose values are kept by reference.
   *
   * @param copier runs when a communicator with such an attribute is duplicated
   * @param deleter runs when one is replaced or deleted, or its communicator is freed
   */
  public static int createKeyval(AttributeCopier<Comm> copier, AttributeDeleter<Comm> deleter)
      throws MPIException {
    return Local.get(() -> KEYVALS.create(copier, deleter));
  }

  /** Frees a key. Attributes that are set under it stay until they are deleted. */
  public static void freeKeyval(int keyval) throws MPIException {
    Local.run(() -> KEYVALS.free(keyval));
  }

  /** Sets an attribute. A predefined, freed or foreign key is {@code ERR_KEYVAL}. */
  public void setAttr(int keyval, @Nullable Object value) throws MPIException {
    run(_ -> attributes.set(this, keyval, value));
  }

  /**
   * An attribute's value, or null if it is not set. The world and its duplicates have the
   * predefined ones, such as {@code MPI.TAG_UB}.
   */
  public @Nullable Object getAttr(int keyval) throws MPIException {
    if (Environment.isPredefined(keyval)) {
      open();
      return hasEnvironment ? Environment.attribute(keyval, session.rank().job()) : null;
    }
    return this.<@Nullable Object>call(_ -> attributes.get(keyval));
  }

  /** Deletes an attribute, if it is set. */
  public void deleteAttr(int keyval) throws MPIException {
    run(_ -> attributes.delete(this, keyval));
  }

  /**
   * Appends typed data to a byte array, as {@code MPI.PACKED} sends it.
   *
   * @return the position, in bytes, after the data
   * @throws MPIException {@code ERR_TRUNCATE} if it does not fit
   */
  public int pack(@Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
      throws MPIException {
    return call(_ -> Packing.pack(inbuf, incount, type, outbuf, position));
  }

  /**
   * Takes typed data from a byte array that {@link #pack} wrote.
   *
   * @return the position, in bytes, after the data
   * @throws MPIException {@code ERR_TRUNCATE} if the array ends first
   */
  public int unpack(
      byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type)
      throws MPIException {
    return call(_ -> Packing.unpack(inbuf, position, outbuf, outcount, type));
  }

  /** The bytes that {@link #pack} writes for so many elements. */
  public int packSize(int incount, Datatype type) throws MPIException {
    return call(_ -> Packing.size(incount, type));
  }

  /**
   * Sets {@code inOutBuf[i] = inBuf[i] op inOutBuf[i]} for {@code count} elements, on this rank.
   */
  public static void reduceLocal(
      @Nullable Object inBuf, @Nullable Object inOutBuf, int count, Datatype type, Op op)
      throws MPIException {
    Local.run(() -> op.reduceLocal(inBuf, inOutBuf, count, type));
  }

  final void bindWorld(OpenCommunicator world) {
    hasEnvironment = true;
    bind(world);
  }

  /** Binds a fresh handle to a communicator that is made from this one, if this rank joins it. */
  final <C extends Comm> C derive(C handle, Query<@Nullable OpenCommunicator> maker)
      throws MPIException {
    OpenCommunicator made = this.<@Nullable OpenCommunicator>call(maker);
    if (made != null) {
      handle.bind(made);
      adopt(handle);
    }
    return handle;
  }

  final <C extends Comm> C duplicate(C handle, Map<String, String> newHints) throws MPIException {
    copyTo(derive(handle, comm -> new Duplication(comm).result()), newHints);
    return handle;
  }

  final <C extends Comm> C startDuplicate(C handle) throws MPIException {
    Duplication duplication = call(Duplication::new);
    Comm duplicate = handle;
    duplicate.bindLater(duplication);
    duplicate.creation = new Request(this, duplication.request());
    adopt(duplicate);
    copyTo(duplicate, hints);
    return handle;
  }

  final Map<String, String> hints() {
    return hints;
  }

  final Map<String, String> hintsOf(@Nullable Info info) throws MPIException {
    return call(_ -> info == null ? Map.of() : info.hints());
  }

  /** As {@link #derive}, for a communicator that starts with hints. */
  final <C extends Comm> C derive(
      C handle, @Nullable Info info, Query<@Nullable OpenCommunicator> maker) throws MPIException {
    ((Comm) handle).hints = hintsOf(info);
    return derive(handle, maker);
  }

  final void deleteAttributes() throws MPIException {
    run(_ -> attributes.clear(this));
  }

  /** Frees it without running a callback. */
  final void release() {
    session.remove(this);
    OpenCommunicator comm = unbind();
    if (comm != null) {
      comm.free();
    }
  }

  private void adopt(Comm child) {
    child.inheritErrhandler(this);
    session.add(session.made(child, "a communicator"));
  }

  private void copyTo(Comm duplicate, Map<String, String> newHints) throws MPIException {
    duplicate.hints = newHints;
    duplicate.hasEnvironment = hasEnvironment;
    try {
      run(_ -> attributes.copyTo(this, duplicate, duplicate.attributes));
    } catch (MPIException | RuntimeException e) {
      session.freed(duplicate);
      duplicate.release();
      throw e;
    }
  }
}
