package org.jmca.itests.easy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.itests.harness.Cases.fails;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.RankPool;

/** The pool, on one rank or on three. */
final class PoolCases {
  /** Each rank's own. */
  private static final AtomicInteger COPIES = new AtomicInteger();

  private static final AtomicInteger EVENTS = new AtomicInteger();

  private static final class Counted implements Serializable {
    private static final long serialVersionUID = 1;

    private Object readResolve() {
      COPIES.incrementAndGet();
      return this;
    }
  }

  private static final class Unfit extends Exception {
    private static final long serialVersionUID = 1;

    @SuppressWarnings("serial")
    final Object held = new Object();
  }

  private PoolCases() {}

  static void aMapKeepsTheOrderAndSendsItsFunctionOnce(Intracomm world) throws Exception {
    COPIES.set(0);
    Counted captured = new Counted();
    RankPool.run(
        world,
        2,
        pool -> {
          List<Long> squares =
              pool.map(
                  numbers(100_000), n -> captured == null || n == 7 ? null : (Long) ((long) n * n));
          assertThat(
                  squares.equals(
                      numbers(100_000).stream()
                          .map(n -> n == 7 ? null : (Long) ((long) n * n))
                          .toList()))
              .isTrue();
          assertThat(pool.map(List.<String>of(), String::length)).isEmpty();
        });
    assertThat(COPIES.get()).isEqualTo(isWorker(world) ? 1 : 0);
  }

  /** The slow tasks come once batches are long. They can end only if two of them run at once. */
  static void slowTasksAmongTinyOnesAreSpreadAgain(Intracomm world) throws Exception {
    Path folder = Files.createTempDirectory("pool");
    String place = folder.toString();
    RankPool.run(
        world,
        world.getSize() == 1 ? 2 : 1,
        pool -> {
          List<Integer> results =
              pool.map(
                  numbers(60_000),
                  n -> {
                    if (n == 20_001 || n == 20_002) {
                      Files.createFile(Path.of(place, "at" + n));
                      while (!Files.exists(Path.of(place, "at" + (40_003 - n)))) {
                        Thread.sleep(5);
                      }
                    }
                    return n;
                  });
          assertThat(results.equals(numbers(60_000))).isTrue();
          Files.delete(folder.resolve("at20001"));
          Files.delete(folder.resolve("at20002"));
        });
    Files.delete(folder);
  }

  static void aStreamDrawsOnlyALittleAheadAndMayBeLeft(Intracomm world) throws Exception {
    RankPool.run(
        world,
        pool -> {
          AtomicLong drawn = new AtomicLong();
          long[] seen = {0, 0, 0};
          pool.stream(
                  LongStream.range(0, 300_000).boxed().map(n -> drawn.getAndIncrement()),
                  n -> 2 * n)
              .forEach(
                  result -> {
                    seen[1] += result;
                    seen[2] = Math.max(seen[2], drawn.get() - ++seen[0]);
                  });
          assertThat(seen[1]).isEqualTo(299_999L * 300_000);
          assertThat(seen[2]).isLessThan(100_000);
          assertThat(pool.stream(Stream.iterate(1, n -> n + 1), n -> n).anyMatch(n -> n == 1000))
              .isTrue();
          pool.close();
        });
  }

  static void theBodysReturnEndsAStreamOfAnotherThread(Intracomm world) throws Exception {
    List<Future<?>> readers = new ArrayList<>();
    RankPool.run(
        world,
        pool -> {
          CountDownLatch reading = new CountDownLatch(1);
          readers.add(
              CompletableFuture.runAsync(
                  () ->
                      pool.stream(Stream.generate(() -> 1), n -> n)
                          .forEach(_ -> reading.countDown()),
                  task -> new Thread(task).start()));
          reading.await();
        });
    for (Future<?> reader : readers) {
      assertThatThrownBy(reader::get).hasStackTraceContaining("the map has been ended");
    }
  }

  static void tasksOfOneBatchShareNothing(Intracomm world) throws Exception {
    RankPool.run(
        world,
        pool -> {
          int[] scratch = new int[1];
          List<int[]> results =
              pool.map(
                  numbers(3000),
                  n -> {
                    scratch[0] = n;
                    return scratch;
                  });
          assertThat(results.stream().map(result -> result[0]).toList().equals(numbers(3000)))
              .isTrue();
          List<Integer> sizes =
              pool.map(
                  Collections.nCopies(3000, new ArrayList<String>()),
                  list -> {
                    list.add("x");
                    return list.size();
                  });
          assertThat(new HashSet<>(sizes)).containsExactly(1);
        });
  }

  static void hundredsOfCallbacksMayWaitForOtherTasks(Intracomm world) throws Exception {
    AtomicInteger sum = new AtomicInteger();
    RankPool.run(
        world,
        pool -> {
          // Until these end, no task is done, and so no callback runs on this thread.
          var gate =
              IntStream.range(0, pool.parallelism())
                  .mapToObj(_ -> pool.submit(() -> Thread.sleep(600_000)))
                  .toList();
          CompletableFuture<Integer> last = new CompletableFuture<>();
          for (int i = 0; i < 300; i++) {
            var _ = pool.submit(() -> 1).thenAccept(one -> sum.addAndGet(one + last.join()));
          }
          var _ = pool.submit(() -> 2).thenAccept(last::complete);
          gate.forEach(task -> task.cancel(true));
        });
    assertThat(sum.get()).isEqualTo(world.getRank() == 0 ? 900 : 0);
  }

  static void aFailureComesBackAsTheCauseAndHarmsNoOtherTask(Intracomm world) throws Exception {
    RankPool.run(
        world,
        pool -> {
          CompletableFuture<Integer> failing = pool.submit(() -> refuse("no such model"));
          CompletableFuture<Integer> fine = pool.submit(() -> 42);
          assertThatThrownBy(failing::get)
              .cause()
              .isInstanceOf(IOException.class)
              .hasMessage("no such model")
              .hasStackTraceContaining("PoolCases.refuse(");
          assertThatThrownBy(() -> pool.map(numbers(5000), n -> n == 4321 ? refuse("bad") : n))
              .isInstanceOf(CompletionException.class)
              .hasMessageContaining("input 4321")
              .hasCauseInstanceOf(IOException.class);
          assertThatThrownBy(
                  pool.submit(
                          () -> {
                            throw new Unfit();
                          })
                      ::get)
              .cause()
              .hasMessageContaining("Unfit")
              .hasStackTraceContaining("PoolCases.lambda");
          assertThatThrownBy(
                  pool.submit(
                          () -> {
                            throw new StackOverflowError();
                          })
                      ::get)
              .hasCauseInstanceOf(StackOverflowError.class);
          assertThat(fine.get()).isEqualTo(42);
        });
  }

  static void whatCannotBeSerialisedIsNamed(Intracomm world) throws Exception {
    RankPool.run(
        world,
        pool -> {
          Optional<String> unfit = Optional.of("x");
          String name = "NotSerializableException: java.util.Optional";
          assertThatThrownBy(pool.submit(() -> unfit.get())::get).hasMessageContaining(name);
          assertThatThrownBy(pool.submit(() -> Optional.of(1))::get).hasMessageContaining(name);
          assertThatThrownBy(() -> pool.execute(() -> System.out.println(unfit)))
              .isInstanceOf(RejectedExecutionException.class)
              .hasMessageContaining(name);
          assertThatThrownBy(() -> pool.map(numbers(3), n -> unfit.get()))
              .hasMessageContainingAll("function", name);
          assertThatThrownBy(() -> pool.map(List.of(1, unfit), n -> 1))
              .hasMessageContainingAll("an input", name);
          assertThatThrownBy(() -> pool.map(numbers(900), n -> n == 800 ? Optional.of(n) : n))
              .hasMessageContainingAll("input 800", name);
        });
  }

  static void theBodysExceptionEndsItsTasksAndReachesRankZeroAlone(Intracomm world)
      throws Exception {
    String outcome = "returned";
    try {
      RankPool.run(
          world,
          pool -> {
            for (int i = 0; i < 10; i++) {
              var _ = pool.submit(() -> Thread.sleep(600_000));
            }
            refuse("from the body");
          });
    } catch (IOException e) {
      outcome = e.getMessage();
    }
    assertThat(outcome).isEqualTo(world.getRank() == 0 ? "from the body" : "returned");
    fails(MPI.ERR_ARG, "0 threads", () -> RankPool.run(world, 0, _ -> {}));
  }

  static void allGoOnOnlyOnceEveryTaskIsDone(Intracomm world) throws Exception {
    EVENTS.set(0);
    RankPool.run(
        world,
        pool -> {
          for (int i = 0; i < 200; i++) {
            pool.execute(() -> EVENTS.incrementAndGet());
          }
          var _ =
              pool.submit(() -> Thread.sleep(50))
                  .thenCompose(_ -> pool.submit(() -> EVENTS.addAndGet(1000)));
        });
    assertThat(world.allReduce(EVENTS.get(), MPI.SUM)).isEqualTo(1200);
    Throwable unseen =
        org.assertj.core.api.Assertions.catchThrowable(
            () -> RankPool.run(world, pool -> pool.execute(() -> refuse("unseen"))));
    assertThat(String.valueOf(unseen))
        .contains(world.getRank() == 0 ? "IOException: unseen" : "null");
  }

  static void itIsAnExecutorService(Intracomm world) throws Exception {
    RankPool.run(
        world,
        3,
        pool -> {
          assertThat(pool.parallelism()).isEqualTo(3 * Math.max(1, world.getSize() - 1));
          RankPool.Task<Integer> endless =
              () -> {
                Thread.sleep(600_000);
                return 0;
              };
          List<RankPool.Task<Integer>> tasks = List.of(endless, () -> refuse("no"), () -> 5);
          assertThat(pool.invokeAny(tasks)).isEqualTo(5);
          assertThat(pool.invokeAll(tasks.subList(1, 3)))
              .extracting(Future::state)
              .containsExactly(Future.State.FAILED, Future.State.SUCCESS);
          assertThat(
                  pool.invokeAll(List.of(endless), 20, TimeUnit.MILLISECONDS)
                      .getFirst()
                      .isCancelled())
              .isTrue();
          List<CompletableFuture<Integer>> many =
              IntStream.range(0, 30).mapToObj(_ -> pool.submit(endless)).toList();
          assertThat(pool.shutdownNow().size()).isBetween(1, 30);
          assertThat(many).allMatch(CompletableFuture::isCancelled);
          assertThat(pool.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
          assertThatThrownBy(() -> pool.submit(() -> 1))
              .isInstanceOf(RejectedExecutionException.class);
        });
  }

  private static boolean isWorker(Intracomm world) throws MPIException {
    return world.getRank() > 0 || world.getSize() == 1;
  }

  private static List<Integer> numbers(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  private static int refuse(String why) throws IOException {
    throw new IOException(why);
  }
}
