package org.jmca.runtime.swap;

import java.io.IOException;
import java.util.List;
import java.util.function.IntFunction;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Message;

/** One framework's rule for changing modules: one rank's part in one change. */
interface Swap {
  /** The step from which the program may have to wait. */
  String PAUSE = "pause";

  /** How the coordinator has every rank take a step. */
  interface Rounds {
    /**
     * Returns the ranks' answers, in order.
     *
     * @throws ControlException if any rank refuses
     */
    List<Message> run(String step, IntFunction<Message> inputFor);

    default List<Message> run(String step, Message input) {
      return run(step, _ -> input);
    }
  }

  /** On the coordinator only: takes all ranks through the steps, or throws the refusal. */
  void lead(Rounds rounds);

  /** Takes one step on this rank, or throws the refusal. */
  Message step(String name, Message input) throws IOException;

  /** Goes on with the new modules. To end the pause sooner, this precedes {@link Change#commit}. */
  default void commit() {}

  /** Lets go what has waited for the {@link Change} to be committed. */
  default void committed() {}

  /** Goes on as before, after any number of steps. The {@link Change} has been aborted. */
  default void abort() {}

  /** Closes the modules that are left over, once every rank has committed or aborted. */
  default void finish() {}

  static ControlException unknownStep(String name) {
    return new ControlException("this version of jmca has no step '" + name + "'");
  }
}
