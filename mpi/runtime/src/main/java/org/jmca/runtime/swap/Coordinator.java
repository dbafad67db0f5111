package org.jmca.runtime.swap;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Reply;
import org.jmca.runtime.control.Topic;
import org.jmca.support.launch.RankSet;

/**
 * Runs one change at a time, on rank 0. Each has a thread of its own and runs to its end, whatever
 * becomes of whoever asked for it.
 */
final class Coordinator implements AutoCloseable {
  /** Has some ranks take a step, and returns their replies in the same order. */
  interface Participants {
    List<Reply<byte[]>> ask(
        List<Integer> ranks, IntFunction<Participant.Step> stepFor, Duration limit);
  }

  static final Topic<Order, String> TOPIC = new Topic<>("swap.order", Order.class, String.class);
  private static final int MOST_REASONS = 5;
  private static final long RETRY_NANOS = 200_000_000;

  /** An order gets its answer within this many time limits of one step. */
  static final int LIMITS_PER_ORDER = 5;

  private final Semaphore turn = new Semaphore(1, true);
  private final Participants participants;
  private final List<Integer> ranks;
  private final Participant own;
  private final Supplier<Duration> limit;
  private volatile long number;
  private volatile boolean closed;

  Coordinator(Participants participants, int size, Participant own, Supplier<Duration> limit) {
    this.participants = participants;
    this.ranks = IntStream.range(0, size).boxed().toList();
    this.own = own;
    this.limit = limit;
  }

  /** Returns what was done once every rank has committed, or throws the refusal. */
  String answer(Order order) {
    Duration step = limit.get();
    CompletableFuture<String> result = new CompletableFuture<>();
    try {
      if (!turn.tryAcquire(2 * step.toSeconds(), TimeUnit.SECONDS)) {
        throw new ControlException("refused: change " + number + " is still waiting for a rank");
      }
      Thread thread = new Thread(null, () -> run(order, result), "jmca-swap", 0, false);
      thread.setDaemon(true);
      thread.setContextClassLoader(null);
      thread.start();
      return result.get((LIMITS_PER_ORDER - 2) * step.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException refused) {
      throw new ControlException(ControlException.reasonOf(requireNonNull(refused.getCause())));
    } catch (TimeoutException _) {
      throw new ControlException("the change is still under way; jmca ctl list will show its end");
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new ControlException("the wait for the change was interrupted");
    }
  }

  @Override
  public void close() {
    closed = true;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the holder of the turn writes it.
  private void run(Order order, CompletableFuture<String> result) {
    try {
      number++;
      String refusal = null;
      String outcome = "";
      try {
        round(Participant.PREPARE, _ -> order);
        Participant.Part part = requireNonNull(own.part(), "the job has ended");
        part.swap().lead(new ChangeRounds());
        outcome = part.outcome();
      } catch (RuntimeException | Error failure) {
        refusal = "refused: " + ControlException.reasonOf(failure);
      }
      String verdict = refusal == null ? outcome : refusal;
      for (Topic<String, Nothing> step :
          List.of(refusal == null ? Participant.COMMIT : Participant.ABORT, Participant.FINISH)) {
        repeat(
            step,
            verdict,
            silent ->
                result.completeExceptionally(
                    new ControlException(verdict + "; not yet confirmed by " + silent)));
      }
      if (refusal == null) {
        result.complete(outcome);
      } else {
        result.completeExceptionally(new ControlException(refusal));
      }
    } finally {
      result.completeExceptionally(new ControlException("the change has broken off"));
      turn.release();
    }
  }

  private <I, O> List<O> round(Topic<I, O> step, IntFunction<I> inputFor) {
    List<Reply<O>> replies = ask(ranks, step, inputFor);
    if (replies.stream().anyMatch(reply -> reply.refusal() != null)) {
      throw new ControlException(refusals(replies));
    }
    return replies.stream().map(Reply::orThrow).toList();
  }

  /** Repeats until every rank has it, since one that is only suspended will come back. */
  private <I> void repeat(Topic<I, Nothing> step, I input, Consumer<String> onSilence) {
    List<Integer> left = ranks;
    while (!closed) {
      List<Reply<Nothing>> silent = new ArrayList<>(ask(left, step, _ -> input));
      silent.removeIf(reply -> reply.refusal() == null);
      if (silent.isEmpty()) {
        return;
      }
      left = silent.stream().map(Reply::rank).toList();
      onSilence.accept(refusals(silent));
      LockSupport.parkNanos(RETRY_NANOS);
    }
  }

  private <I, O> List<Reply<O>> ask(List<Integer> whom, Topic<I, O> step, IntFunction<I> inputFor) {
    IntFunction<Participant.Step> stepFor =
        rank -> new Participant.Step(number, step.name(), step.encode(inputFor.apply(rank)));
    return participants.ask(whom, stepFor, limit.get()).stream().map(step::decode).toList();
  }

  /** Each reason once, with its ranks unless it is everybody's. */
  private String refusals(List<? extends Reply<?>> replies) {
    Map<String, RankSet> byReason = new LinkedHashMap<>();
    for (Reply<?> reply : replies) {
      String reason = reply.refusal();
      if (reason != null) {
        byReason.computeIfAbsent(reason, _ -> new RankSet()).add(reply.rank());
      }
    }
    return byReason.entrySet().stream()
        .limit(MOST_REASONS)
        .map(
            said ->
                said.getValue().size() == ranks.size()
                    ? said.getKey()
                    : said.getValue() + ": " + said.getKey())
        .collect(Collectors.joining("\n"));
  }

  private final class ChangeRounds implements JobSwap.Rounds {
    @Override
    public <I, O> List<O> runEach(Topic<I, O> step, IntFunction<I> inputFor) {
      return round(step, inputFor);
    }

    @Override
    public <I> void deliver(Topic<I, Nothing> step, I input) {
      repeat(step, input, _ -> {});
    }
  }
}
