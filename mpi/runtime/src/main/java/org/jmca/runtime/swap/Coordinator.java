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
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Message;
import org.jmca.runtime.control.RankSet;
import org.jmca.runtime.control.Reply;

/**
 * Runs one change at a time, on rank 0. Each has a thread of its own and runs to its end, whatever
 * becomes of whoever asked for it.
 */
final class Coordinator implements AutoCloseable {
  static final String TOPIC = "swap.order";
  private static final int MOST_REASONS = 5;
  private static final long RETRY_NANOS = 200_000_000;

  /** An order gets its answer within this many time limits of one step. */
  static final int LIMITS_PER_ORDER = 5;

  private final Semaphore turn = new Semaphore(1, true);
  private final ControlChannel control;
  private final List<Integer> ranks;
  private final Participant own;
  private final Supplier<Duration> limit;
  private volatile long number;
  private volatile boolean closed;

  Coordinator(ControlChannel control, int size, Participant own, Supplier<Duration> limit) {
    this.control = control;
    this.ranks = IntStream.range(0, size).boxed().toList();
    this.own = own;
    this.limit = limit;
  }

  /** Returns what was done once every rank has committed, or throws the refusal. */
  Message answer(Message order) {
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
      return Message.of(result.get((LIMITS_PER_ORDER - 2) * step.toSeconds(), TimeUnit.SECONDS));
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
  private void run(Message order, CompletableFuture<String> result) {
    try {
      number++;
      String refusal = null;
      String outcome = "";
      try {
        round(Participant.PREPARE, _ -> order);
        Participant.Part part = requireNonNull(own.part(), "the job has ended");
        part.swap().lead(this::round);
        outcome = part.change().outcome();
      } catch (RuntimeException | Error failure) {
        refusal = "refused: " + ControlException.reasonOf(failure);
      }
      String verdict = refusal == null ? outcome : refusal;
      for (String step :
          List.of(refusal == null ? Participant.COMMIT : Participant.ABORT, Participant.FINISH)) {
        deliver(step, verdict, result);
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

  private List<Message> round(String step, IntFunction<Message> inputFor) {
    List<Reply> replies = ask(ranks, step, inputFor);
    if (replies.stream().anyMatch(reply -> reply.refusal() != null)) {
      throw new ControlException(refusals(replies));
    }
    return replies.stream().map(Reply::answer).toList();
  }

  /** Repeats until every rank has it, since one that is only suspended will come back. */
  private void deliver(String step, String verdict, CompletableFuture<String> result) {
    List<Integer> left = ranks;
    while (!closed) {
      List<Reply> silent = new ArrayList<>(ask(left, step, _ -> Message.of(verdict)));
      silent.removeIf(reply -> reply.refusal() == null);
      if (silent.isEmpty()) {
        return;
      }
      left = silent.stream().map(Reply::rank).toList();
      result.completeExceptionally(
          new ControlException(verdict + "; not yet confirmed by " + refusals(silent)));
      LockSupport.parkNanos(RETRY_NANOS);
    }
  }

  private List<Reply> ask(List<Integer> whom, String step, IntFunction<Message> inputFor) {
    return control.ask(
        whom,
        Participant.TOPIC,
        rank -> Message.of(number, step, inputFor.apply(rank)),
        limit.get());
  }

  /** Each reason once, with its ranks unless it is everybody's. */
  private String refusals(List<Reply> replies) {
    Map<String, RankSet> byReason = new LinkedHashMap<>();
    for (Reply reply : replies) {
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
}
