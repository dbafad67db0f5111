package mpi;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jmca.base.Query;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.objects.ObjectCodec;
import org.jmca.runtime.objects.ObjectCollectives;
import org.jmca.spi.MpiError;
import org.jmca.spi.pml.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/**
 * Calls on objects that return at once. They copy their arguments first. Their futures behave as
 * those of {@link Request#toFuture}, and a collective's goes on if it is cancelled.
 */
abstract class ObjectFutures extends ObjectMessages {
  ObjectFutures(Session session) {
    super(session);
  }

  /** Begins {@link #recvObject(Class, int, int)}. Cancelling the future withdraws the receive. */
  public <T> CompletableFuture<T> iRecvObject(Class<T> type, int source, int tag)
      throws MPIException {
    List<ClassLoader> loaders = ObjectCodec.callersLoaders();
    ReceiveRequest receive = call(comm -> startReceive(comm, source, tag));
    return new Request(this, receive)
        .<T>futureOf(receive, () -> decode(receive, type, loaders))
        .watch();
  }

  /** Begins {@link #recvObject(int, int)}. */
  @SuppressWarnings("unchecked")
  public <T> CompletableFuture<T> iRecvObject(int source, int tag) throws MPIException {
    return (CompletableFuture<T>) iRecvObject(Object.class, source, tag);
  }

  /** Begins {@link #bcastObject}. */
  public <T> CompletableFuture<@Nullable T> iBcastObject(@Nullable T value, int root)
      throws MPIException {
    return this.<@Nullable T>later(comm -> this.<T>objectsLater(comm).bcast(value, root));
  }

  /** Begins {@link #gatherObject}. */
  public <T extends @Nullable Object> CompletableFuture<@Nullable List<T>> iGatherObject(
      T value, int root) throws MPIException {
    return this.<@Nullable List<T>>later(comm -> this.<T>objectsLater(comm).gather(value, root));
  }

  /** Begins {@link #scatterObject}. */
  public <T> CompletableFuture<@Nullable T> iScatterObject(
      @Nullable List<? extends T> values, int root) throws MPIException {
    return this.<@Nullable T>later(comm -> this.<T>objectsLater(comm).scatter(values, root));
  }

  /** Begins {@link #allGatherObject}. */
  public <T extends @Nullable Object> CompletableFuture<List<T>> iAllGatherObject(T value)
      throws MPIException {
    return this.<List<T>>later(comm -> this.<T>objectsLater(comm).allGather(value));
  }

  /** Begins {@link #allToAllObject}. */
  public <T extends @Nullable Object> CompletableFuture<List<T>> iAllToAllObject(
      List<? extends T> values) throws MPIException {
    return this.<List<T>>later(comm -> this.<T>objectsLater(comm).allToAll(values));
  }

  /** Begins {@link #reduceObject}. */
  public <T> CompletableFuture<@Nullable T> iReduceObject(T value, BinaryOperator<T> op, int root)
      throws MPIException {
    return this.<@Nullable T>later(comm -> this.<T>objectsLater(comm).reduce(value, op, root));
  }

  /** Begins {@link #allReduceObject}. */
  public <T> CompletableFuture<T> iAllReduceObject(T value, BinaryOperator<T> op)
      throws MPIException {
    return this.<T>later(comm -> this.<T>objectsLater(comm).allReduce(value, op));
  }

  private <T extends @Nullable Object> ObjectCollectives<T> objectsLater(OpenCommunicator comm) {
    return session.rank().objectCollectives(comm, ObjectCodec.callersLoaders());
  }

  private <R extends @Nullable Object> CompletableFuture<R> later(Query<Supplier<R>> beginning)
      throws MPIException {
    Supplier<R> rest = call(beginning);
    CompletableFuture<R> future = new CompletableFuture<>();
    session
        .rank()
        .futures()
        .forCaller()
        .execute(
            () -> {
              try {
                future.complete(finish(rest));
              } catch (Throwable failure) {
                future.completeExceptionally(failure);
              }
            });
    return future;
  }

  private <R extends @Nullable Object> R finish(Supplier<R> rest) throws MPIException {
    try {
      return rest.get();
    } catch (MpiError e) {
      throw fail(e);
    }
  }
}
