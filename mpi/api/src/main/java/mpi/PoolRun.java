package mpi;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jmca.runtime.objects.ObjectCodec;
import org.jmca.spi.ErrorClass;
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
    Intracomm own = comm.create(comm.getGroup());
    try {
      int[] all = threadsByRank(own, threads);
      PoolLink link = new PoolLink(own, loaders);
      if (link.rank() == 0) {
        lead(comm, link, all, body);
      } else {
        serve(comm.session, new PoolWorker(link, threads));
      }
    } catch (MpiError e) {
      throw comm.fail(e);
    } finally {
      own.close();
    }
  }

  private static int[] threadsByRank(Intracomm own, int threads) throws MPIException {
    int[] all = new int[own.getSize()];
    own.allGather(new int[] {threads}, all);
    for (int rank = Math.min(1, all.length - 1); rank < all.length; rank++) {
      if (all[rank] < 1) {
        throw new MpiError(
            ErrorClass.ARG, "rank %d offers the pool %d threads".formatted(rank, all[rank]));
      }
    }
    all[0] = all.length == 1 ? threads : 0;
    return all;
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
