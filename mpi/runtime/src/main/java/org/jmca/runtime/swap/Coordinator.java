package org.jmca.runtime.swap;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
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
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Reply;
import org.jmca.runtime.control.Topic;
import org.jmca.support.launch.RankSet;
import org.jmca.support.thread.LibraryGroup;

/**
 * Runs one change at a time, on the first living rank. Each has a thread of its own and runs to its
 * end, whatever becomes of whoever asked for it.
 */
final class Coordinator implements AutoCloseable {
  /** The ranks of the job. */
  interface Participants {
    /** Has some take a step, and returns their replies in the same order. */
    List<Reply<byte[]>> ask(
        List<Integer> ranks, IntFunction<Participant.Step> stepFor, Duration limit);

    List<Integer> living();
  }

  static final Topic<Order, String> TOPIC = new Topic<>("swap.order", Order.class, String.class);
  private static final int MOST_REASONS = 5;
  private static final long RETRY_NANOS = 200_000_000;

  /** An order gets its answer within this many time limits of one step. */
  static final int LIMITS_PER_ORDER = 5;

  private final Semaphore turn = new Semaphore(1, true);
  private final Participants participants;
  private final int rank;
  private final Participant own;
  private final Supplier<Duration> limit;
  private volatile long number;
  private volatile boolean closed;

  // For the holder of the turn.
  private boolean isInOffice;
  private List<Integer> ranks = List.of();

  Coordinator(Participants participants, int rank, Participant own, Supplier<Duration> limit) {
    this.participants = participants;
    this.rank = rank;
    this.isInOffice = rank == 0;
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
      Thread thread =
          new Thread(LibraryGroup.current(), () -> run(order, result), "jmca-swap", 0, false);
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

  /** Once every rank before this one has died: returns when no change is under way. */
  void settle() {
    turn.acquireUninterruptibly();
    try {
      takeOffice();
    } finally {
      turn.release();
    }
  }

  @Override
  public void close() {
    closed = true;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the holder of the turn writes it.
  private void run(Order order, CompletableFuture<String> result) {
    try {
      takeOffice();
      ranks = participants.living();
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

  /** Ends the change that a predecessor may have left. If one rank has committed it, all must. */
  private void takeOffice() {
    if (isInOffice) {
      return;
    }
    ranks = participants.living();
    Participant.Standing latest =
        repeat(Participant.STANDING, Nothing.NOTHING, _ -> {}).stream()
            .max(
                Comparator.comparingLong(Participant.Standing::number)
                    .thenComparing(Participant.Standing::committed))
            .orElse(new Participant.Standing(0, false, ""));
    number = latest.number();
    isInOffice = true;
    if (number > 0) {
      String verdict = latest.committed() ? latest.outcome() : "refused: its coordinator has died";
      var _ = repeat(latest.committed() ? Participant.COMMIT : Participant.ABORT, verdict, _ -> {});
      var _ = repeat(Participant.FINISH, verdict, _ -> {});
    }
  }

  private <I, O> SortedMap<Integer, O> round(Topic<I, O> step, IntFunction<I> inputFor) {
    List<Reply<O>> replies = ask(ranks, step, inputFor);
    if (replies.stream().anyMatch(reply -> reply.refusal() != null)) {
      throw new ControlException(refusals(replies));
    }
    SortedMap<Integer, O> answers = new TreeMap<>();
    replies.forEach(reply -> answers.put(reply.rank(), reply.orThrow()));
    return answers;
  }

  /** Repeats until every living rank has it, since one that is only suspended will come back. */
  private <I, O> List<O> repeat(Topic<I, O> step, I input, Consumer<String> onSilence) {
    List<O> answers = new ArrayList<>();
    List<Integer> left = ranks;
    while (!closed) {
      List<Reply<O>> silent = new ArrayList<>(ask(left, step, _ -> input));
      silent.stream()
          .filter(reply -> reply.refusal() == null)
          .map(Reply::orThrow)
          .forEach(answers::add);
      Set<Integer> living = Set.copyOf(participants.living());
      silent.removeIf(reply -> reply.refusal() == null || !living.contains(reply.rank()));
      if (silent.isEmpty()) {
        break;
      }
      left = silent.stream().map(Reply::rank).toList();
      onSilence.accept(refusals(silent));
      LockSupport.parkNanos(RETRY_NANOS);
    }
    return answers;
  }

  private <I, O> List<Reply<O>> ask(List<Integer> whom, Topic<I, O> step, IntFunction<I> inputFor) {
    IntFunction<Participant.Step> stepFor =
        asked ->
            new Participant.Step(rank, number, step.name(), step.encode(inputFor.apply(asked)));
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
    public <I, O> SortedMap<Integer, O> runEach(Topic<I, O> step, IntFunction<I> inputFor) {
      return round(step, inputFor);
    }

    @Override
    public <I> void deliver(Topic<I, Nothing> step, I input) {
      repeat(step, input, _ -> {});
    }
  }
}
