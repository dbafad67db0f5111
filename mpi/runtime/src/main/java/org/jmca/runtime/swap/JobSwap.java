package org.jmca.runtime.swap;

import java.util.SortedMap;
import java.util.function.IntFunction;
import org.jmca.base.container.Change;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Handlers;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Topic;

/** One rank's part in one change, as its framework's {@link JobSwapRule} makes it. */
public interface JobSwap {
  /** The name of the step from which the program may have to wait. */
  String PAUSE = "pause";

  /** How the coordinator has every rank take a step. */
  interface Rounds {
    /**
     * Returns the answers of the living ranks, by rank.
     *
     * @throws ControlException if any rank refuses
     */
    <I, O> SortedMap<Integer, O> runEach(Topic<I, O> step, IntFunction<I> inputFor);

    /** Repeats a step until every rank has taken it. It is for one that no abort takes back. */
    <I> void deliver(Topic<I, Nothing> step, I input);

    default <I, O> SortedMap<Integer, O> run(Topic<I, O> step, I input) {
      return runEach(step, _ -> input);
    }

    default <O> SortedMap<Integer, O> run(Topic<Nothing, O> step) {
      return run(step, Nothing.NOTHING);
    }
  }

  /** A step with no input. */
  static <O> Topic<Nothing, O> step(String name, Class<O> answer) {
    return new Topic<>(name, Nothing.class, answer);
  }

  /** On the coordinator only: takes all ranks through the steps, or throws the refusal. */
  void lead(Rounds rounds);

  /** How this rank takes each step. A step that throws refuses the change. */
  Handlers steps();

  /** Goes on with the new modules. To end the pause sooner, this precedes {@link Change#commit}. */
  default void commit() {}

  /** Lets go what has waited for the {@link Change} to be committed. */
  default void committed() {}

  /** Goes on as before, after any number of steps. The {@link Change} has been aborted. */
  default void abort() {}

  /** Closes the modules that are left over, once every rank has committed or aborted. */
  default void finish() {}
}
