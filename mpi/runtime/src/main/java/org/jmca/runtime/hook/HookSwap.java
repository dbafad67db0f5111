package org.jmca.runtime.hook;

import org.jmca.base.Framework;
import org.jmca.base.container.Change;
import org.jmca.runtime.control.Handlers;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.swap.JobChange;
import org.jmca.runtime.swap.JobSwap;
import org.jmca.runtime.swap.JobSwapRule;
import org.jmca.spi.hook.HookComponent;
import org.jspecify.annotations.Nullable;

/** Gives every rank new modules of all hooks. They start once no rank has its old ones. */
public final class HookSwap implements JobSwap {
  /** The rule of the hook framework. */
  public record Rule(Hooks hooks) implements JobSwapRule {
    @Override
    public Framework<?> framework() {
      return HookComponent.FRAMEWORK;
    }

    @Override
    public JobSwap begin(JobChange change) {
      return new HookSwap(hooks, change.local());
    }

    @Override
    public boolean swapsOnWrite() {
      return true;
    }
  }

  private static final Topic<Nothing, Nothing> OPEN = JobSwap.step("open", Nothing.class);

  private final Hooks hooks;
  private final Change change;
  private @Nullable HookSet next;

  private HookSwap(Hooks hooks, Change change) {
    this.hooks = hooks;
    this.change = change;
  }

  @Override
  public void lead(Rounds rounds) {
    rounds.run(OPEN);
  }

  @Override
  public Handlers steps() {
    return new Handlers().run(OPEN, _ -> open());
  }

  @Override
  public void commit() {
    hooks.use(next);
  }

  @Override
  public void abort() {
    if (next != null) {
      next.close();
    }
  }

  @Override
  public void finish() {
    hooks.start();
  }

  private void open() {
    change.write();
    next = hooks.prepare(change);
    change.requireSound(next.selection());
  }
}
