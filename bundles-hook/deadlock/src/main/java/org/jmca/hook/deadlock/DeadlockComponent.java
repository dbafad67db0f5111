package org.jmca.hook.deadlock;

import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.spi.hook.HookComponent;
import org.jmca.spi.hook.HookContext;
import org.jmca.spi.hook.HookModule;

/** Ends a job that can no longer move, with a report of who waits for whom. */
@McaComponent(framework = "hook", name = "deadlock", priority = 30, onDemand = true)
public final class DeadlockComponent implements HookComponent {
  @Override
  public Offer<HookModule> query(HookContext context) {
    return Offer.of(new DeadlockModule(context));
  }
}
