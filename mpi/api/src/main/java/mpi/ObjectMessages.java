package mpi;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.objects.ObjectCodec;
import org.jmca.runtime.objects.ObjectCollectives;
import org.jmca.runtime.objects.PlainObject;
import org.jmca.runtime.request.Messages;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.pml.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/**
 * Serializable objects, or null, as messages. One that cannot be serialised is {@code ERR_ARG}. One
 * whose class is missing, or which the JVM's deserialisation filter rejects, is {@code ERR_TYPE}.
 */
abstract class ObjectMessages extends ShortForms {
  ObjectMessages(Session session) {
    super(session);
  }

  /**
   * Sends an object of any size as one message.
   *
   * @throws MPIException {@code ERR_ARG} if it cannot be serialised
   */
  public void sendObject(@Nullable Object value, int dest, int tag) throws MPIException {
    PlainObject plain = PlainObject.of(value);
    if (plain != null) {
      run(
          comm ->
              session
                  .messages()
                  .sendSigned(comm.view(), dest, tag, plain.signature(), plain.elements()));
      return;
    }
    MemorySegment bytes = call(_ -> ObjectCodec.encode(value));
    send(bytes, bytes.byteSize(), MPI.BYTE, dest, tag);
  }

  /** Begins {@link #sendObject}. The object is copied first, so it may be changed at once. */
  public Request iSendObject(@Nullable Object value, int dest, int tag) throws MPIException {
    PlainObject plain = PlainObject.of(value);
    if (plain != null) {
      Object copy = plain.copy().elements();
      return new Request(
          this,
          call(
              comm ->
                  session.messages().startSigned(comm.view(), dest, tag, plain.signature(), copy)));
    }
    MemorySegment bytes = call(_ -> ObjectCodec.encode(value));
    return iSend(bytes, bytes.byteSize(), MPI.BYTE, dest, tag);
  }

  /**
   * Receives an object; from {@code MPI.PROC_NULL}, null.
   *
   * @throws MPIException {@code ERR_TYPE} if it is not of that class
   */
  public <T> @Nullable T recvObject(Class<T> type, int source, int tag) throws MPIException {
    return recvObjectWithStatus(type, source, tag).value();
  }

  /** As {@link #recvObject(Class, int, int)}, for a generic type, which cannot be checked. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public <T> @Nullable T recvObject(int source, int tag) throws MPIException {
    return (T) recvObject(Object.class, source, tag);
  }

  /** As {@link #recvObject(Class, int, int)}, and tells who sent it with which tag. */
  public <T> Comm.Received<@Nullable T> recvObjectWithStatus(Class<T> type, int source, int tag)
      throws MPIException {
    ReceiveRequest request = call(comm -> receiveWhole(comm, source, tag));
    T value = this.<@Nullable T>call(_ -> decode(request, type, null));
    return new Comm.Received<@Nullable T>(value, Status.of(request));
  }

  /**
   * Returns the root's object: the argument at the root, and a copy on the other ranks.
   *
   * @throws MPIException {@code ERR_ROOT} for a root outside the group
   */
  public <T> @Nullable T bcastObject(@Nullable T value, int root) throws MPIException {
    return this.<@Nullable T>call(comm -> this.<T>objects(comm).bcast(value, root).get());
  }

  /**
   * Returns copies of all ranks' objects, in rank order, at the root; elsewhere null.
   *
   * @throws MPIException {@code ERR_ROOT} for a root outside the group
   */
  public <T extends @Nullable Object> @Nullable List<T> gatherObject(T value, int root)
      throws MPIException {
    return this.<@Nullable List<T>>call(comm -> this.<T>objects(comm).gather(value, root).get());
  }

  /**
   * Returns a copy of the caller's element of the root's list.
   *
   * @param values at the root one for each rank, or it is {@code ERR_COUNT}; elsewhere ignored
   * @throws MPIException {@code ERR_ROOT} for a root outside the group
   */
  public <T> @Nullable T scatterObject(@Nullable List<? extends T> values, int root)
      throws MPIException {
    return this.<@Nullable T>call(comm -> this.<T>objects(comm).scatter(values, root).get());
  }

  /** Returns copies of all ranks' objects, in rank order. */
  public <T extends @Nullable Object> List<T> allGatherObject(T value) throws MPIException {
    return call(comm -> this.<T>objects(comm).allGather(value).get());
  }

  /**
   * Sends element {@code i} to rank {@code i}, and returns what each rank sent to the caller.
   *
   * @throws MPIException {@code ERR_COUNT} unless there is one element for each rank
   */
  public <T extends @Nullable Object> List<T> allToAllObject(List<? extends T> values)
      throws MPIException {
    return call(comm -> this.<T>objects(comm).allToAll(values).get());
  }

  /**
   * Returns the combination of all ranks' objects at the root; elsewhere null.
   *
   * @param op is associative. It gets copies, the lower ranks' first, and may change them
   * @throws MPIException {@code ERR_ROOT} for a root outside the group
   */
  public <T> @Nullable T reduceObject(T value, BinaryOperator<T> op, int root) throws MPIException {
    return this.<@Nullable T>call(comm -> this.<T>objects(comm).reduce(value, op, root).get());
  }

  /** As {@link #reduceObject}, and every rank gets the result. */
  public <T> T allReduceObject(T value, BinaryOperator<T> op) throws MPIException {
    return call(comm -> this.<T>objects(comm).allReduce(value, op).get());
  }

  private <T extends @Nullable Object> ObjectCollectives<T> objects(OpenCommunicator comm) {
    return session.rank().objectCollectives(comm, null);
  }

  final ReceiveRequest startReceive(OpenCommunicator comm, int source, int tag) {
    ReceiveRequest request = new ReceiveRequest();
    request.prepareAllocating(comm.view(), source, tag, PlainObject::allocate);
    session.messages().start(request);
    return request;
  }

  private ReceiveRequest receiveWhole(OpenCommunicator comm, int source, int tag) {
    ReceiveRequest request = startReceive(comm, source, tag);
    session.messages().await(request);
    Messages.checkOutcome(request);
    return request;
  }

  static <T> @Nullable T decode(
      ReceiveRequest request, Class<T> type, @Nullable List<ClassLoader> loaders) {
    Object value = request.rank() == MPI.PROC_NULL ? null : ObjectCodec.decode(request, loaders);
    if (value != null && !type.isInstance(value)) {
      throw new MpiError(
          ErrorClass.TYPE,
          "rank %d sent a %s, not a %s"
              .formatted(
                  request.matchedSource(), value.getClass().getTypeName(), type.getTypeName()));
    }
    return type.cast(value);
  }
}
