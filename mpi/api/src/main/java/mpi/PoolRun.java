package mpi;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jmca.runtime.objects.ObjectCodec;
import org.jmca.spi.MpiError;

/**
 * One rank's part in {@link RankPool#run}, from the pool's communicator to the end of its threads.
 */
final class PoolRun {
  private PoolRun() {}

  static <E extends Exception> void run(Intracomm comm, int threads, RankPool.Body<E> body)
      throws MPIException, E {
    List<ClassLoader> loaders = new ArrayList<>(ObjectCodec.callersLoaders());
    Optional.ofNullable(body.getClass().getClassLoader()).ifPresent(loaders::addFirst);
    try (PoolMembers members = PoolMembers.meet(comm, threads)) {
      PoolLink link = new PoolLink(comm, members.own(), loaders);
      if (link.rank() == 0) {
        lead(comm, link, members.threads(), body);
      } else {
        serve(comm.session, new PoolWorker(link, threads));
      }
    } catch (MpiError e) {
      throw comm.fail(e);
    }
  }

  private static void serve(Session session, PoolWorker worker) {
    Runnable withdraw = session.rank().otherCallers().announce(worker);
    try {
      worker.serve();
    } finally {
      withdraw.run();
    }
  }

  private static <E extends Exception> void lead(
      Intracomm comm, PoolLink link, int[] threads, RankPool.Body<E> body) throws MPIException, E {
    Session session = comm.session;
    PoolScheduler scheduler = new PoolScheduler(link, threads);
    PoolWork work = new PoolWork();
    RankPool pool = new RankPool(link, scheduler, work, session.rank().futures().forCaller());
    Runnable withdraw = session.rank().otherCallers().announce(scheduler);
    CompletableFuture<?> listening = start(session, scheduler::listen);
    CompletableFuture<?> serving =
        threads[0] == 0
            ? listening
            : start(session, () -> serve(session, new PoolWorker(link, threads[0])));
    boolean returned = false;
    try {
      body.run(pool);
      returned = true;
    } finally {
      if (!returned) {
        var _ = pool.shutdownNow();
      }
      // A callback may still be reading its own.
      work.pieces().stream()
          .filter(
              piece ->
                  piece instanceof PoolMap<?, ?> map
                      && map.isStream
                      && !session.rank().futures().owns(map.beginner))
          .forEach(PoolWork.Piece::abandon);
      scheduler.awaiting.incrementAndGet();
      work.shutOnceIdle();
      work.pieces().forEach(PoolWork.Piece::abandon);
      work.shutOnceIdle(); // A reader may have sent a batch in between.
      scheduler.stop();
      CompletableFuture.allOf(listening, serving).exceptionally(_ -> null).join();
      withdraw.run();
    }
    Throwable broken = scheduler.failure();
    if (broken != null) {
      throw comm.fail(broken instanceof MPIException known ? known : new MPIException(broken));
    }
    Throwable unseen = work.unseenFailure();
    if (unseen != null) {
      throw new CompletionException("a task of execute has failed: " + unseen, unseen);
    }
  }

  /** On a thread whose waits end with the session, and which the deadlock finder leaves out. */
  private static CompletableFuture<?> start(Session session, Runnable loop) {
    return CompletableFuture.runAsync(
        () -> {
          session.noteCaller();
          loop.run();
        },
        Thread.ofPlatform().name("jmca-pool").daemon()::start);
  }
}
