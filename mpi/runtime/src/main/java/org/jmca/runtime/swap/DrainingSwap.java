package org.jmca.runtime.swap;

import org.jmca.base.Framework;
import org.jmca.base.container.Change;
import org.jmca.runtime.control.Handlers;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Topic;

/** For a write, and for a framework whose objects keep their modules, as windows and files do. */
public record DrainingSwap(Change change) implements JobSwap {
  private static final Topic<Nothing, Nothing> WRITE = JobSwap.step("write", Nothing.class);

  /** The rule of such a framework. */
  public record Rule(Framework<?> framework) implements JobSwapRule {
    @Override
    public JobSwap begin(JobChange change) {
      return new DrainingSwap(change.local());
    }
  }

  @Override
  public void lead(Rounds rounds) {
    rounds.run(WRITE);
  }

  @Override
  public Handlers steps() {
    return new Handlers().run(WRITE, _ -> change.write());
  }
}
